// Gives a bulk kernel a version for each x86-64 instruction set.
#pragma once

namespace llvm {
class Function;
}

#include "compiler/backend/llvm/runtime_library.h"

namespace relc {

/// `kernel` becomes a choice among its SSE2, AVX2 and AVX-512 copies. Call it before optimising. In a large program it
/// has no copy for AVX-512, and that for SSE2 is not optimised.
void add_cpu_dispatch(llvm::Function& kernel, RuntimeLibrary& runtime, bool is_large);

}  // namespace relc
