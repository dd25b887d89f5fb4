// Holds the compiler to one rounding for each float operation. This file is pasted first into emitted C++.
#pragma once

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "These rules need IEEE floats: compile this file without -ffast-math, -Ofast, /fp:fast and the like."
#endif
// 16 and 32 speak of narrower types alone.
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16 && FLT_EVAL_METHOD != 32
#error "These rules need each float operation rounded to binary32: on x86, compile with -msse2 -mfpmath=sse."
#endif

// Without these, `a * b + c` becomes one fused operation on most CPUs.
#if defined(_MSC_VER) && !defined(__clang__)
#pragma fp_contract(off)
#elif defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("fp-contract=off")
#else
#pragma STDC FP_CONTRACT OFF
#endif
