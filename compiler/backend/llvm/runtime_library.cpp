// Links the runtime's bitcode into a module.
#include "compiler/backend/llvm/runtime_library.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>

namespace relc {
namespace {

/// Leaves the CPU to the target machine, but for the functions that ask for more than the baseline.
void adopt_module_cpu(llvm::Function& function) {
  if (function.getFnAttribute("target-features").getValueAsString().contains("+avx")) return;
  for (const char* name : {"target-cpu", "target-features", "tune-cpu", "min-legal-vector-width"}) {
    function.removeFnAttr(name);
  }
}

void internalise(llvm::Module& module, const llvm::StringSet<>& names) {
  for (const auto& name : names) {
    llvm::GlobalValue* value = module.getNamedValue(name.getKey());
    if (value == nullptr || value->isDeclaration()) continue;
    value->setLinkage(llvm::GlobalValue::InternalLinkage);
  }
  for (llvm::GlobalObject& object : module.global_objects()) object.setComdat(nullptr);
}

}  // namespace

RuntimeLibrary::RuntimeLibrary(std::string_view bitcode, llvm::Module& user)
    : user_(user), library_(llvm::cantFail(llvm::getLazyBitcodeModule({bitcode, "runtime"}, user.getContext()))) {
  // These lists would bring in every inline function.
  for (const char* name : {"llvm.used", "llvm.compiler.used"}) {
    if (llvm::GlobalVariable* list = library_->getNamedGlobal(name)) list->eraseFromParent();
  }
  for (llvm::Function& function : *library_) adopt_module_cpu(function);
}

llvm::Function* RuntimeLibrary::declare(std::string_view name) {
  if (llvm::Function* known = user_.getFunction(name)) return known;
  const llvm::Function* original = library_->getFunction(name);
  if (original == nullptr) llvm::report_fatal_error("the runtime has no function " + llvm::Twine(name));
  auto* function = llvm::Function::Create(original->getFunctionType(), llvm::Function::ExternalLinkage, name, user_);
  function->setAttributes(original->getAttributes());
  return function;
}

void RuntimeLibrary::link_inline_functions() {
  for (llvm::Function& function : *library_) {
    if (!function.hasExternalLinkage()) continue;
    function.deleteBody();
    function.setVisibility(llvm::GlobalValue::DefaultVisibility);
    function.setDSOLocal(false);
  }
  link_everything();
}

void RuntimeLibrary::link_everything() {
  if (llvm::Linker::linkModules(user_, std::move(library_), llvm::Linker::LinkOnlyNeeded, internalise)) {
    llvm::report_fatal_error("the runtime does not link");
  }
}

}  // namespace relc
