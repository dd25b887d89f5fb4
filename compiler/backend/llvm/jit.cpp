// Each entry point is one module, compiled to an object and linked by ORC.
#include "compiler/backend/llvm/jit.h"

#include <llvm/ExecutionEngine/Orc/Core.h>
#include <llvm/ExecutionEngine/Orc/ExecutionUtils.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>

#include "compiler/backend/llvm/machine.h"
#include "compiler/backend/llvm/translate.h"
#include "compiler/base/text.h"

namespace relc {

namespace orc = llvm::orc;

constexpr const char* kOwnPoll = "jit.poll";

struct Jit::State {
  explicit State(bool optimise) : machine({.cpu = "native", .optimise = optimise}) {}
  ~State() { llvm::consumeError(session.endSession()); }

  Machine machine;
  orc::ExecutionSession session{llvm::cantFail(orc::SelfExecutorProcessControl::Create())};
  orc::ObjectLinkingLayer linker{session};
  orc::JITDylib& code = session.createBareJITDylib("rules");
  int64_t entries = 0;
  bool has_own_poll = false;
};

Jit::Jit(bool optimise, Poll poll) : state_(std::make_unique<State>(optimise)) {
  state_->has_own_poll = poll != nullptr;
  orc::SymbolMap kernels;
  kernels[state_->session.intern(kOwnPoll)] = {orc::ExecutorAddr::fromPtr(poll), llvm::JITSymbolFlags::Exported};
  for (const KernelSymbol* symbol = relc_runtime_symbols; symbol->name != nullptr; ++symbol) {
    kernels[state_->session.intern(symbol->name)] = {orc::ExecutorAddr::fromPtr(symbol->address),
                                                     llvm::JITSymbolFlags::Exported};
  }
  llvm::cantFail(state_->code.define(orc::absoluteSymbols(std::move(kernels))));
  // For `memcpy` and its like.
  state_->code.addGenerator(llvm::cantFail(orc::DynamicLibrarySearchGenerator::GetForCurrentProcess('\0')));
}

Jit::~Jit() = default;

rel::Entry Jit::compile(const ir::Module& kernel_form) {
  const std::string name = concat("entry.", state_->entries++);
  llvm::LLVMContext context;
  context.setDiscardValueNames(true);
  const std::unique_ptr<llvm::Module> module = state_->machine.make_module(name, context);
  RuntimeLibrary runtime(host_table_bitcode(), *module);
  for (const auto& [source, function] : translate(kernel_form, *module, runtime)) {
    if (source->role != ir::Role::Entry) continue;
    function->setName(name);
    function->setLinkage(llvm::Function::ExternalLinkage);
  }
  if (llvm::Function* poll = module->getFunction("rel_poll"); poll != nullptr && state_->has_own_poll) {
    poll->setName(kOwnPoll);
    poll->setAttributes({});
  }
  runtime.link_inline_functions();
  state_->machine.optimise(*module);

  auto object = llvm::MemoryBuffer::getMemBufferCopy(state_->machine.emit_object(*module), name);
  llvm::cantFail(state_->linker.add(state_->code, std::move(object)));
  auto symbol = state_->session.lookup({&state_->code}, name);
  if (!symbol) llvm::report_fatal_error(symbol.takeError());
  return symbol->getAddress().toPtr<rel::Entry>();
}

}  // namespace relc
