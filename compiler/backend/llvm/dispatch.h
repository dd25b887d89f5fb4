// Gives a bulk kernel a version for each x86-64 instruction set.
#pragma once

namespace llvm {
class Function;
}

#include "compiler/backend/llvm/runtime_library.h"

namespace relc {

/// `kernel` becomes a choice among its SSE2, AVX2 and AVX-512 copies. Call it before optimising.
void add_cpu_dispatch(llvm::Function& kernel, RuntimeLibrary& runtime);

}  // namespace relc
