// The LLVM back end's steps, in order.
#include "compiler/backend/llvm/compile.h"

#include <llvm/Object/ArchiveWriter.h>

#include "compiler/backend/llvm/dispatch.h"
#include "compiler/backend/llvm/exports.h"
#include "compiler/backend/llvm/machine.h"

namespace relc {
namespace {

void add_rules(const LoweredGame& game, const Target& target, llvm::Module& module) {
  const Architecture architecture = target.platform->architecture;
  // So that a host's debugger, profiler and crash handler can walk through the rules.
  if (architecture != Architecture::Wasm) module.setUwtable(llvm::UWTableKind::Async);

  RuntimeLibrary runtime(target.platform->bitcode, module);
  const TranslatedFunctions functions = translate(game.code, module, runtime);
  if (architecture == Architecture::X86 && target.cpu.empty() && target.optimise) {
    for (const ir::Function* function : game.code.functions) {
      if (function->role == ir::Role::Kernel) add_cpu_dispatch(*functions.at(function), runtime);
    }
  }
  add_exports(game, functions, module, runtime);
  runtime.link_inline_functions();
}

std::string archive_of(const std::string& object, const std::string& name) {
  const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, name));
  const auto archive = llvm::cantFail(llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab,
                                                                 llvm::object::Archive::K_GNU,
                                                                 /*Deterministic=*/true, /*Thin=*/false));
  return archive->getBuffer().str();
}

}  // namespace

std::string compile_game(const LoweredGame& game, const Target& target, CodeForm form) {
  const Machine machine(target);
  llvm::LLVMContext context;
  context.setDiscardValueNames(form != CodeForm::LlvmText);
  const std::string source(game.plan.program().sources->file(0).base_name());
  const std::unique_ptr<llvm::Module> module = machine.make_module(source, context);
  add_rules(game, target, *module);
  machine.optimise(*module);

  if (form == CodeForm::LlvmText) {
    std::string text;
    llvm::raw_string_ostream(text) << *module;
    return text;
  }
  if (form == CodeForm::Assembly) return machine.emit_assembly(*module);
  // The rest of the runtime was optimised when relc was built.
  if (form != CodeForm::RulesObject) RuntimeLibrary(target.platform->bitcode, *module).link_everything();
  const std::string object = machine.emit_object(*module);
  return form == CodeForm::Archive ? archive_of(object, "rules.o") : object;
}

}  // namespace relc
