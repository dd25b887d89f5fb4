// The runtime's bitcode, from which a module takes what it calls.
#pragma once

#include <llvm/IR/Module.h>

#include <memory>
#include <string_view>

namespace relc {

class RuntimeLibrary {
 public:
  /// Reads the declarations alone. Bodies are read when they are linked.
  RuntimeLibrary(std::string_view bitcode, llvm::Module& user);

  llvm::Function* declare(std::string_view name);

  // Either of these may be called, once. What they bring in is internal.
  void link_inline_functions();
  void link_everything();

 private:
  llvm::Module& user_;
  std::unique_ptr<llvm::Module> library_;
};

}  // namespace relc
