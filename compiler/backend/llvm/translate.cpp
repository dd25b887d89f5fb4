// One LLVM instruction, or a few, for each operation of the kernel form.
#include "compiler/backend/llvm/translate.h"

#include <llvm/IR/MDBuilder.h>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"

namespace relc {
namespace {

using ir::Node;
using ir::Op;
using ir::Ty;
using llvm::BasicBlock;
using llvm::Value;

llvm::Type* llvm_type(llvm::LLVMContext& context, Ty type) {
  switch (type) {
    case Ty::Void: return llvm::Type::getVoidTy(context);
    case Ty::Bool: return llvm::Type::getInt1Ty(context);
    case Ty::I8: return llvm::Type::getInt8Ty(context);
    case Ty::I16: return llvm::Type::getInt16Ty(context);
    case Ty::I32: return llvm::Type::getInt32Ty(context);
    case Ty::I64: return llvm::Type::getInt64Ty(context);
    case Ty::F32: return llvm::Type::getFloatTy(context);
    default: return llvm::PointerType::getUnqual(context);
  }
}

bool is_signed(rel::Storage storage) {
  return storage != rel::Storage::U8 && storage != rel::Storage::U16 && storage != rel::Storage::U32;
}

/// Tells LLVM that each slot is a type of its own, in the same tree as the types of the runtime's C++.
llvm::MDNode* alias_tag(const llvm::Module& module, const ir::Slot& slot) {
  llvm::MDBuilder metadata(module.getContext());
  llvm::MDNode* bytes =
      metadata.createTBAAScalarTypeNode("omnipotent char", metadata.createTBAARoot("Simple C++ TBAA"));
  llvm::MDNode* type = nullptr;
  if (slot.is_words()) {
    // All of these are one class, since a callee's parameter is its caller's local. Being below `Word`, the class
    // overlaps the runtime's `Word*` accesses but not its structures' fields.
    const char* word = module.getDataLayout().getPointerSize() == 8 ? "long" : "long long";
    type = metadata.createTBAAScalarTypeNode("words", metadata.createTBAAScalarTypeNode(word, bytes));
  } else {
    const std::string name = concat("slot ", static_cast<int>(slot.space), '.', slot.id, '.', slot.field);
    type = metadata.createTBAAScalarTypeNode(name, bytes);
  }
  return metadata.createTBAAStructTagNode(type, type, 0);
}

struct ModuleTranslation {
  const ir::Module& source;
  llvm::Module& out;
  RuntimeLibrary& runtime;
  TranslatedFunctions functions;
  std::vector<llvm::GlobalVariable*> data;
};

class FunctionTranslator {
 public:
  FunctionTranslator(ModuleTranslation& module, const ir::Function& source, llvm::Function* out)
      : module_(module), source_(source), out_(out), builder_(out->getContext()), values_(source.node_count()) {}

  void run() {
    BasicBlock* frame = block("frame");
    BasicBlock* start = block("start");
    frame_end_ = llvm::BranchInst::Create(start, frame);
    builder_.SetInsertPoint(start);
    if (!region(source_.body)) return;
    if (source_.result == Ty::Void) {
      builder_.CreateRetVoid();
    } else {
      builder_.CreateUnreachable();
    }
  }

 private:
  llvm::Type* type(Ty of) { return llvm_type(builder_.getContext(), of); }
  BasicBlock* block(const char* name) { return BasicBlock::Create(builder_.getContext(), name, out_); }

  void continue_in(BasicBlock* next) {
    next->moveAfter(&out_->back());
    builder_.SetInsertPoint(next);
  }

  Value* value(const Node* node) {
    if (node->op == Op::Param) return out_->getArg(node->number);
    if (node->op != Op::Const) return values_[node->id];
    llvm::Type* of = type(node->type);
    if (of->isPointerTy()) return llvm::Constant::getNullValue(of);
    if (of->isIntegerTy()) return llvm::ConstantInt::get(of, node->number, true);
    return builder_.CreateBitCast(builder_.getInt32(node->number), of);
  }

  std::vector<Value*> arguments(const Node& node) {
    std::vector<Value*> values;
    for (const Node* argument : node.args) values.push_back(value(argument));
    return values;
  }

  /// Returns whether control reaches its end.
  bool region(const ir::Region& nodes) {
    for (const Node* node : nodes) {
      if (ir::has_trait(node->op, ir::kControl | ir::kEnds)) {
        control(*node);
        if (ir::has_trait(node->op, ir::kEnds)) return false;
        continue;
      }
      Value* result = values_[node->id] = instruction(*node, arguments(*node));
      if (node->type != Ty::Void && llvm::isa_and_nonnull<llvm::Instruction>(result) && !result->hasName() &&
          !result->getType()->isVoidTy()) {
        result->setName(node->name);
      }
    }
    return true;
  }

  void region_then(BasicBlock* start, const ir::Region& nodes, BasicBlock* next) {
    continue_in(start);
    if (region(nodes)) builder_.CreateBr(next);
  }

  void control(const Node& node) {
    switch (node.op) {
      case Op::If: branch(node); break;
      case Op::For: counted_loop(node); break;
      case Op::Loop: {
        BasicBlock* top = block("loop");
        builder_.CreateBr(top);
        region_then(top, node.body, top);
        continue_in(block("never"));
        break;
      }
      case Op::Block: {
        BasicBlock* after = block("after");
        values_[node.id] = after;
        if (region(node.body)) builder_.CreateBr(after);
        continue_in(after);
        break;
      }
      case Op::Break: builder_.CreateBr(llvm::cast<BasicBlock>(values_[node.target->id])); break;
      case Op::Return: builder_.CreateRet(node.args.empty() ? nullptr : value(node.args[0])); break;
      default: not_kernel_form(node);
    }
  }

  void branch(const Node& node) {
    BasicBlock* body = block("then");
    BasicBlock* after = block("end");
    BasicBlock* otherwise = node.otherwise.empty() ? after : block("else");
    llvm::MDBuilder notes(builder_.getContext());
    llvm::MDNode* odds = (node.number & ir::kRare) != 0 ? notes.createBranchWeights(1, 2000) : nullptr;
    // This is what stops the code generator from splitting a condition into a jump for each part.
    llvm::MDNode* whole = (node.number & ir::kOneJump) != 0 ? notes.createUnpredictable() : nullptr;
    builder_.CreateCondBr(value(node.args[0]), body, otherwise, odds, whole);
    region_then(body, node.body, after);
    if (otherwise != after) region_then(otherwise, node.otherwise, after);
    continue_in(after);
  }

  void counted_loop(const Node& node) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* test = block("for");
    BasicBlock* body = block("turn");
    BasicBlock* after = block("done");
    builder_.CreateBr(test);
    continue_in(test);
    llvm::PHINode* index = builder_.CreatePHI(builder_.getInt64Ty(), 2, node.name);
    values_[node.id] = index;
    index->addIncoming(value(node.args[0]), before);
    builder_.CreateCondBr(builder_.CreateICmpSLT(index, value(node.args[1])), body, after);
    continue_in(body);
    if (region(node.body)) {
      index->addIncoming(builder_.CreateNSWAdd(index, builder_.getInt64(1)), builder_.GetInsertBlock());
      builder_.CreateBr(test);
    }
    continue_in(after);
  }

  Value* instruction(const Node& node, const std::vector<Value*>& args) {
    if (!args.empty() && args[0]->getType()->isFloatTy()) {
      if (Value* result = float_instruction(node, args)) return result;
    }
    switch (node.op) {
      case Op::Add: return builder_.CreateAdd(args[0], args[1]);
      case Op::Sub: return builder_.CreateSub(args[0], args[1]);
      case Op::Mul: return builder_.CreateMul(args[0], args[1]);
      case Op::Div: return builder_.CreateSDiv(args[0], args[1]);
      case Op::Rem: return builder_.CreateSRem(args[0], args[1]);
      case Op::Min: return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, args[0], args[1]);
      case Op::Max: return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, args[0], args[1]);
      case Op::And: return builder_.CreateAnd(args[0], args[1]);
      case Op::Or: return builder_.CreateOr(args[0], args[1]);
      case Op::Xor: return builder_.CreateXor(args[0], args[1]);
      case Op::Not: return builder_.CreateNot(args[0]);
      case Op::Shl: return builder_.CreateShl(args[0], builder_.CreateAnd(args[1], 63));
      case Op::Shr: return builder_.CreateAShr(args[0], builder_.CreateAnd(args[1], 63));
      case Op::ShrUnsigned: return builder_.CreateLShr(args[0], builder_.CreateAnd(args[1], 63));
      case Op::Select: return select(args);
      case Op::Eq: return builder_.CreateICmpEQ(args[0], args[1]);
      case Op::Lt: return builder_.CreateICmpSLT(args[0], args[1]);
      case Op::Le: return builder_.CreateICmpSLE(args[0], args[1]);
      case Op::AddOverflows: return overflows(llvm::Intrinsic::sadd_with_overflow, args);
      case Op::SubOverflows: return overflows(llvm::Intrinsic::ssub_with_overflow, args);
      case Op::Resize: return resize(builder_, args[0], type(node.type));
      case Op::IntToFloat: return builder_.CreateSIToFP(args[0], builder_.getFloatTy());
      case Op::BitsToFloat:
        return builder_.CreateBitCast(builder_.CreateTrunc(args[0], builder_.getInt32Ty()), builder_.getFloatTy());
      case Op::Helper:
      case Op::Runtime: {
        Value* result = call_resizing(builder_, module_.runtime.declare(node.symbol), args);
        return node.type == Ty::Void ? result : resize(builder_, result, type(node.type));
      }
      case Op::Call: return builder_.CreateCall(module_.functions.at(node.callee), args);
      default: return memory_instruction(node, args);
    }
  }

  /// Null for an operation that is the same on every type.
  Value* float_instruction(const Node& node, const std::vector<Value*>& args) {
    switch (node.op) {
      case Op::Add: return builder_.CreateFAdd(args[0], args[1]);
      case Op::Sub: return builder_.CreateFSub(args[0], args[1]);
      case Op::Mul: return builder_.CreateFMul(args[0], args[1]);
      case Op::Div: return builder_.CreateFDiv(args[0], args[1]);
      case Op::Neg: return builder_.CreateFNeg(args[0]);
      case Op::Eq: return builder_.CreateFCmpOEQ(args[0], args[1]);
      case Op::Lt: return builder_.CreateFCmpOLT(args[0], args[1]);
      case Op::Le: return builder_.CreateFCmpOLE(args[0], args[1]);
      case Op::FloatBits:
        return builder_.CreateZExt(builder_.CreateBitCast(args[0], builder_.getInt32Ty()), builder_.getInt64Ty());
      default: return nullptr;
    }
  }

  /// The middle end chose to have no branch here, and the code generator would often bring one back.
  Value* select(const std::vector<Value*>& args) {
    Value* chosen = builder_.CreateSelect(args[0], args[1], args[2]);
    if (auto* instruction = llvm::dyn_cast<llvm::SelectInst>(chosen)) {
      instruction->setMetadata(llvm::LLVMContext::MD_unpredictable,
                               llvm::MDBuilder(builder_.getContext()).createUnpredictable());
    }
    return chosen;
  }

  Value* overflows(llvm::Intrinsic::ID operation, const std::vector<Value*>& args) {
    return builder_.CreateExtractValue(builder_.CreateBinaryIntrinsic(operation, args[0], args[1]), 1);
  }

  Value* memory_instruction(const Node& node, const std::vector<Value*>& args) {
    switch (node.op) {
      case Op::Var: {
        Value* variable = allocate(type(node.type));
        if (!args.empty()) builder_.CreateStore(args[0], variable);
        return variable;
      }
      case Op::Get: return builder_.CreateLoad(type(node.target->type), value(node.target));
      case Op::Set: return builder_.CreateStore(args[0], value(node.target));
      case Op::Buffer: return allocate(llvm::ArrayType::get(builder_.getInt64Ty(), node.number));
      case Op::Data: return data(node.number);
      case Op::Offset: return builder_.CreatePtrAdd(args[0], args[1]);
      case Op::Read: {
        Value* stored = tagged(builder_.CreateLoad(element_type(node), element(node, args)), node);
        return resize(builder_, stored, type(node.type), is_signed(node.storage));
      }
      case Op::Write:
        return tagged(builder_.CreateStore(resize(builder_, args[2], element_type(node)), element(node, args)), node);
      default: not_kernel_form(node);
    }
  }

  Value* allocate(llvm::Type* of) { return llvm::IRBuilder<>(frame_end_).CreateAlloca(of); }

  Value* data(int64_t index) {
    llvm::GlobalVariable*& global = module_.data[index];
    if (global == nullptr) {
      llvm::Constant* words = llvm::ConstantDataArray::get(builder_.getContext(), module_.source.data[index]);
      global = new llvm::GlobalVariable(module_.out, words->getType(), true, llvm::GlobalValue::PrivateLinkage, words,
                                        "data");
      global->setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::Global);
    }
    return global;
  }

  llvm::Type* element_type(const Node& access) {
    if (access.storage == rel::Storage::F32) return builder_.getFloatTy();
    return builder_.getIntNTy(8 * rel::size_of(access.storage));
  }

  Value* element(const Node& access, const std::vector<Value*>& args) {
    return builder_.CreateInBoundsGEP(element_type(access), args[0], args[1]);
  }

  Value* tagged(llvm::Instruction* instruction, const Node& access) {
    if (access.slot.space != ir::Space::Nowhere && access.slot.space != ir::Space::Table) {
      instruction->setMetadata(llvm::LLVMContext::MD_tbaa, alias_tag(module_.out, access.slot));
    }
    return instruction;
  }

  [[noreturn]] static void not_kernel_form(const Node& node) {
    llvm::report_fatal_error(llvm::Twine(ir::name_of(node.op)) + " is not in the kernel form");
  }

  ModuleTranslation& module_;
  const ir::Function& source_;
  llvm::Function* out_;
  llvm::IRBuilder<> builder_;
  llvm::Instruction* frame_end_ = nullptr;
  std::vector<Value*> values_;  ///< By node. A variable's is its address, and a block's is where its `Break`s go.
};

/// Such as an `init` of a thousand spawns. Each line runs once, and LLVM would take many seconds to improve on them.
bool is_long_list(const ir::Function& source) {
  constexpr size_t kLongestOptimisedRegion = 8000;
  bool is_long = source.body.size() > kLongestOptimisedRegion;
  ir::each_node(source.body, [&](const Node* node) { is_long |= node->body.size() > kLongestOptimisedRegion; });
  return is_long;
}

llvm::Function* declare_translation(llvm::Module& module, const ir::Function& source) {
  std::vector<llvm::Type*> parameters;
  for (const Node* parameter : source.params) parameters.push_back(llvm_type(module.getContext(), parameter->type));
  auto* type = llvm::FunctionType::get(llvm_type(module.getContext(), source.result), parameters, false);
  // The dot keeps these apart from every C name.
  llvm::Function* function = define_function(module, type, "rule." + source.name);
  for (llvm::Argument& argument : function->args()) {
    argument.setName(source.params[argument.getArgNo()]->name);
    if (source.role == ir::Role::Kernel && argument.getType()->isPointerTy())
      argument.addAttr(llvm::Attribute::NoAlias);
  }
  // The middle end has inlined all that its budget allows.
  if (source.role != ir::Role::Entry) function->addFnAttr(llvm::Attribute::NoInline);
  if (is_long_list(source)) {
    function->addFnAttr(llvm::Attribute::NoInline);
    function->addFnAttr(llvm::Attribute::OptimizeNone);
  }
  return function;
}

}  // namespace

llvm::Function* define_function(llvm::Module& module, llvm::FunctionType* type, const llvm::Twine& name) {
  auto* function = llvm::Function::Create(type, llvm::Function::InternalLinkage, name, module);
  function->setDoesNotThrow();
  function->setUWTableKind(module.getUwtable());
  return function;
}

Value* resize(llvm::IRBuilder<>& builder, Value* value, llvm::Type* type, bool is_signed) {
  if (value->getType() == type) return value;
  if (type->isIntegerTy(1)) return builder.CreateIsNotNull(value);
  return builder.CreateIntCast(value, type, is_signed && !value->getType()->isIntegerTy(1));
}

llvm::CallInst* call_resizing(llvm::IRBuilder<>& builder, llvm::Function* callee, llvm::ArrayRef<Value*> arguments) {
  if (arguments.size() != callee->arg_size()) llvm::report_fatal_error("wrong arguments for " + callee->getName());
  std::vector<Value*> resized;
  for (const llvm::Argument& parameter : callee->args()) {
    resized.push_back(resize(builder, arguments[parameter.getArgNo()], parameter.getType()));
  }
  return builder.CreateCall(callee, resized);
}

TranslatedFunctions translate(const ir::Module& kernel_form, llvm::Module& out, RuntimeLibrary& runtime) {
  ModuleTranslation module{kernel_form, out, runtime};
  module.data.resize(kernel_form.data.size());
  for (const ir::Function* function : kernel_form.functions) {
    module.functions[function] = declare_translation(out, *function);
  }
  for (const ir::Function* function : kernel_form.functions) {
    FunctionTranslator(module, *function, module.functions[function]).run();
  }
  return std::move(module.functions);
}

}  // namespace relc
