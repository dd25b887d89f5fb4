// LLVM's optimiser and code generator, set up for one target.
#pragma once

#include <memory>
#include <string>

#include "compiler/backend/target/target.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
}  // namespace llvm

namespace relc {

/// Whether `Target::cpu` names a CPU of its platform.
bool knows_cpu(const Target& target);

/// For one thread at a time.
class Machine {
 public:
  explicit Machine(const Target& target);
  ~Machine();

  std::unique_ptr<llvm::Module> make_module(const std::string& name, llvm::LLVMContext& context) const;
  /// Verifies the module too. Without `Target::optimise` it only inlines the runtime's hot paths.
  /// With `is_large` it runs the passes that matter most to our code, once each.
  void optimise(llvm::Module& module, bool is_large = false) const;
  std::string emit_object(llvm::Module& module) const { return emit(module, false); }
  std::string emit_assembly(llvm::Module& module) const { return emit(module, true); }

 private:
  std::string emit(llvm::Module& module, bool as_text) const;

  std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace relc
