// Which vector instructions this x86-64 machine has. It asks the CPU itself, where a compiler's built-in would need its
// support library.
#pragma once

#include <stdint.h>

#include "runtime/table/linkage.h"

namespace rel {

/// `Avx2` comes with POPCNT, BMI and BMI2, and `Avx512` with those and its F, VL, BW and DQ parts.
enum class VectorLevel : int32_t { Unknown, Sse2, Avx2, Avx512 };

#if REL_EXTENSIONS && defined(__x86_64__)
REL_FUNCTION int32_t rel_vector_level();
#endif

}  // namespace rel
