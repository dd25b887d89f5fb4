// Clones a kernel, and picks a clone by the CPU features that the C runtime found at start.
#include "compiler/backend/llvm/dispatch.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace relc {
namespace {

struct InstructionSet {
  const char* name;
  const char* features;
  /// The same features as bits of `__cpu_model`, which is what `__builtin_cpu_supports` reads.
  uint32_t bits;
};

constexpr uint32_t kAvx2Bits = 1U << 2 | 1U << 10 | 1U << 16 | 1U << 17;
constexpr uint32_t kAvx512Bits = kAvx2Bits | 1U << 15 | 1U << 20 | 1U << 21 | 1U << 22;
constexpr int kFeatureBitsOffset = 12;

constexpr InstructionSet kInstructionSets[] = {
    {"avx512", "+popcnt,+avx2,+bmi,+bmi2,+avx512f,+avx512vl,+avx512bw,+avx512dq,+evex512", kAvx512Bits},
    {"avx2", "+popcnt,+avx2,+bmi,+bmi2", kAvx2Bits},
    {"sse2", "+sse2", 0},
};

llvm::Function* clone_for(llvm::Function& kernel, const InstructionSet& set) {
  llvm::ValueToValueMapTy unused;
  llvm::Function* clone = llvm::CloneFunction(&kernel, unused);
  clone->setName(kernel.getName() + "." + set.name);
  clone->addFnAttr("target-features", set.features);
  return clone;
}

}  // namespace

void add_cpu_dispatch(llvm::Function& kernel) {
  std::vector<llvm::Function*> clones;
  for (const InstructionSet& set : kInstructionSets) clones.push_back(clone_for(kernel, set));
  kernel.deleteBody();
  kernel.setLinkage(llvm::Function::InternalLinkage);
  kernel.removeFnAttr(llvm::Attribute::NoInline);

  llvm::LLVMContext& context = kernel.getContext();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(context, "", &kernel));
  llvm::Type* word = builder.getInt32Ty();
  llvm::Value* model = kernel.getParent()->getOrInsertGlobal("__cpu_model", llvm::ArrayType::get(word, 4));
  llvm::Value* features = builder.CreateLoad(word, builder.CreatePtrAdd(model, builder.getInt32(kFeatureBitsOffset)));
  std::vector<llvm::Value*> arguments;
  for (llvm::Argument& argument : kernel.args()) arguments.push_back(&argument);

  for (size_t i = 0; i < clones.size(); ++i) {
    const InstructionSet& set = kInstructionSets[i];
    auto* chosen = llvm::BasicBlock::Create(context, set.name, &kernel);
    auto* next = llvm::BasicBlock::Create(context, "", &kernel);
    builder.CreateCondBr(builder.CreateICmpEQ(builder.CreateAnd(features, set.bits), builder.getInt32(set.bits)),
                         chosen, next);
    builder.SetInsertPoint(chosen);
    llvm::Value* result = builder.CreateCall(clones[i], arguments);
    builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
    builder.SetInsertPoint(next);
  }
  builder.CreateUnreachable();
}

}  // namespace relc
