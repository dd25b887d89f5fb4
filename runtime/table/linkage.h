// How the functions that generated code calls are declared in each form of the runtime.
//
//   -DREL_BITCODE  for the LLVM back end: C names, and a body for each inline function, used or not
//   -DREL_PASTED   inside emitted C++: internal, so that several games link into one program
//   neither        inside relc: C names
#pragma once

#if defined(__GNUC__) && !defined(REL_PORTABLE)
#define REL_EXTENSIONS 1
#ifdef __wasm__  // A download is better small.
#define REL_ALWAYS_INLINE inline
#else
#define REL_ALWAYS_INLINE __attribute__((always_inline)) inline
#endif
#define REL_NEVER_INLINE __attribute__((noinline))
#define REL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define REL_RESTRICT __restrict
#define REL_PREFETCH(address) __builtin_prefetch(address)
#else
#define REL_EXTENSIONS 0
#define REL_ALWAYS_INLINE inline
#define REL_NEVER_INLINE
#define REL_LIKELY(condition) (condition)
#define REL_RESTRICT
#define REL_PREFETCH(address) static_cast<void>(address)
#endif
#define REL_UNLIKELY(condition) (!REL_LIKELY(!(condition)))

#if defined(REL_PASTED)
#define REL_FUNCTION [[maybe_unused]] REL_NEVER_INLINE static
#define REL_INLINE_FUNCTION [[maybe_unused]] static REL_ALWAYS_INLINE
#elif defined(REL_BITCODE)
#define REL_FUNCTION extern "C" REL_NEVER_INLINE
#define REL_INLINE_FUNCTION extern "C" __attribute__((used)) REL_ALWAYS_INLINE
#else
#define REL_FUNCTION extern "C" REL_NEVER_INLINE
#define REL_INLINE_FUNCTION extern "C" REL_ALWAYS_INLINE
#endif
