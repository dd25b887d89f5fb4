// Tells debuggers and profilers which line of the rules each instruction came from.
#pragma once

#include <llvm/IR/DIBuilder.h>

#include <vector>

#include "compiler/base/source.h"

namespace relc {

class LineTables {
 public:
  LineTables(llvm::Module& module, const SourceSet& sources);

  /// Gives the location of the function's start.
  llvm::DILocation* start(llvm::Function& function, llvm::StringRef name, Span span);

  /// A span in another file than the function's own is of code that was inlined from there.
  llvm::DILocation* at(const llvm::Function& function, Span span);

  void finish() { builder_.finalize(); }

 private:
  const SourceSet& sources_;
  llvm::DIBuilder builder_;
  std::vector<llvm::DIFile*> files_;
};

}  // namespace relc
