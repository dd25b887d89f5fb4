#include "runtime/table/cpu.h"

#if REL_EXTENSIONS && defined(__x86_64__)

#include <cpuid.h>

namespace rel {
namespace {

bool has_all(uint32_t bits, uint32_t wanted) { return (bits & wanted) == wanted; }

VectorLevel ask_cpu() {
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t ecx = 0;
  uint32_t edx = 0;
  if (__get_cpuid(1, &eax, &ebx, &ecx, &edx) == 0 || !has_all(ecx, bit_OSXSAVE | bit_AVX | bit_POPCNT)) {
    return VectorLevel::Sse2;
  }
  // The registers that the operating system keeps for each thread.
  constexpr uint32_t kYmm = 0x06;
  constexpr uint32_t kZmm = 0xE6;
  uint32_t kept = 0;
  __asm__("xgetbv" : "=a"(kept), "=d"(edx) : "c"(0));
  if (!has_all(kept, kYmm) || __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) == 0 ||
      !has_all(ebx, bit_AVX2 | bit_BMI | bit_BMI2)) {
    return VectorLevel::Sse2;
  }
  const bool has_avx512 = has_all(kept, kZmm) && has_all(ebx, bit_AVX512F | bit_AVX512VL | bit_AVX512BW | bit_AVX512DQ);
  return has_avx512 ? VectorLevel::Avx512 : VectorLevel::Avx2;
}

}  // namespace

REL_FUNCTION int32_t rel_vector_level() {
  static int32_t known = 0;
  int32_t level = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (REL_UNLIKELY(level == 0)) __atomic_store_n(&known, level = static_cast<int32_t>(ask_cpu()), __ATOMIC_RELAXED);
  return level;
}

}  // namespace rel

#endif
