// Gives rules round-to-nearest, subnormals and no traps, whatever the host has set, and puts the host's modes back.
#pragma once

#include <stdint.h>

#include "runtime/table/linkage.h"

#if (REL_EXTENSIONS && (defined(__SSE2__) || defined(__aarch64__))) || defined(__wasm__)
#define REL_FLOAT_CONTROL 1
#else
#define REL_FLOAT_CONTROL 0
#include <fenv.h>
#endif

namespace rel {

struct World;

#if REL_FLOAT_CONTROL

#if defined(__SSE2__)
constexpr int64_t kDefaultFloatControl = 0x1F80;
constexpr int64_t kFloatStatusBits = 0x3F;
REL_ALWAYS_INLINE int64_t float_control() { return __builtin_ia32_stmxcsr(); }
REL_ALWAYS_INLINE void set_float_control(int64_t bits) { __builtin_ia32_ldmxcsr(static_cast<unsigned>(bits)); }
#else
constexpr int64_t kDefaultFloatControl = 0;
constexpr int64_t kFloatStatusBits = 0;
#if defined(__wasm__)  // It has one mode.
REL_ALWAYS_INLINE int64_t float_control() { return 0; }
REL_ALWAYS_INLINE void set_float_control(int64_t) {}
#elif defined(__clang__)
REL_ALWAYS_INLINE int64_t float_control() { return static_cast<int64_t>(__builtin_arm_rsr64("fpcr")); }
REL_ALWAYS_INLINE void set_float_control(int64_t bits) { __builtin_arm_wsr64("fpcr", static_cast<uint64_t>(bits)); }
#else
REL_ALWAYS_INLINE int64_t float_control() { return __builtin_aarch64_get_fpcr(); }
REL_ALWAYS_INLINE void set_float_control(int64_t bits) { __builtin_aarch64_set_fpcr(static_cast<unsigned>(bits)); }
#endif
#endif

/// Returns what `rel_leave_floats` takes. Compilers move arithmetic on registers across a change of mode, so the work
/// between the two belongs in a function that is not inlined, unless it goes from memory to memory.
REL_INLINE_FUNCTION int64_t rel_enter_floats(World* /*world*/) {
  const int64_t host = float_control();
  if (REL_LIKELY((host & ~kFloatStatusBits) == kDefaultFloatControl)) return -1;
  set_float_control(kDefaultFloatControl);
  return host;
}

REL_INLINE_FUNCTION void rel_leave_floats(World* /*world*/, int64_t host) {
  if (REL_UNLIKELY(host >= 0)) set_float_control(host);
}

#else

/// An `fenv_t` does not fit the result, so the outermost call keeps it here.
struct HostFloats {
  fenv_t environment;
  int64_t depth;
};
static thread_local HostFloats host_floats;

REL_INLINE_FUNCTION int64_t rel_enter_floats(World* /*world*/) {
  if (host_floats.depth == 0) {
    fegetenv(&host_floats.environment);
    fesetenv(FE_DFL_ENV);
  }
  return host_floats.depth++;
}

REL_INLINE_FUNCTION void rel_leave_floats(World* /*world*/, int64_t depth) {
  host_floats.depth = depth;
  if (depth == 0) fesetenv(&host_floats.environment);
}

#endif

}  // namespace rel
