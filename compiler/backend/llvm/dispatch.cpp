// Clones a kernel, and picks a clone by what the runtime knows of the CPU.
#include "compiler/backend/llvm/dispatch.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <span>

#include "runtime/table/cpu.h"

namespace relc {
namespace {

struct InstructionSet {
  const char* name;
  const char* features;
  rel::VectorLevel level;
};

constexpr InstructionSet kInstructionSets[] = {
    {"avx512", "+popcnt,+avx2,+bmi,+bmi2,+avx512f,+avx512vl,+avx512bw,+avx512dq,+evex512", rel::VectorLevel::Avx512},
    {"avx2", "+popcnt,+avx2,+bmi,+bmi2", rel::VectorLevel::Avx2},
    {"sse2", "+sse2", rel::VectorLevel::Sse2},
};

llvm::Function* clone_for(llvm::Function& kernel, const InstructionSet& set) {
  llvm::ValueToValueMapTy unused;
  llvm::Function* clone = llvm::CloneFunction(&kernel, unused);
  clone->setName(kernel.getName() + "." + set.name);
  clone->addFnAttr("target-features", set.features);
  clone->setVisibility(llvm::GlobalValue::DefaultVisibility);
  clone->setLinkage(llvm::Function::InternalLinkage);
  return clone;
}

}  // namespace

void add_cpu_dispatch(llvm::Function& kernel, RuntimeLibrary& runtime, bool is_large) {
  const std::span sets = std::span(kInstructionSets).subspan(is_large ? 1 : 0);
  std::vector<llvm::Function*> clones;
  for (const InstructionSet& set : sets) clones.push_back(clone_for(kernel, set));
  if (is_large) clones.back()->addFnAttr(llvm::Attribute::OptimizeNone);
  const llvm::GlobalValue::LinkageTypes linkage = kernel.getLinkage();
  kernel.deleteBody();
  kernel.setLinkage(linkage);
  kernel.removeFnAttr(llvm::Attribute::NoInline);
  kernel.addFnAttr(llvm::Attribute::AlwaysInline);

  llvm::LLVMContext& context = kernel.getContext();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context, "", &kernel));
  llvm::Value* level = builder.CreateCall(runtime.declare("rel_vector_level"));
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : kernel.args()) arguments.push_back(&argument);

  for (size_t i = 0; i < clones.size(); ++i) {
    const InstructionSet& set = sets[i];
    auto* chosen = llvm::BasicBlock::Create(context, set.name, &kernel);
    auto* next = llvm::BasicBlock::Create(context, "", &kernel);
    builder.CreateCondBr(builder.CreateICmpUGE(level, builder.getInt32(static_cast<uint32_t>(set.level))), chosen,
                         next);
    builder.SetInsertPoint(chosen);
    llvm::Value* result = builder.CreateCall(clones[i], arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
    builder.SetInsertPoint(next);
  }
  builder.CreateUnreachable();
}

}  // namespace relc
