// One LLVM instruction, or a few, for each operation of the lowered IR.
#include "compiler/backend/llvm/translate.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/TargetParser/Triple.h>

#include "compiler/backend/llvm/line_tables.h"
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
    case Ty::World:
    case Ty::Words:
    case Ty::Pointer: break;
  }
  return llvm::PointerType::getUnqual(context);
}

bool is_signed(rel::Storage storage) {
  return storage != rel::Storage::U8 && storage != rel::Storage::U16 && storage != rel::Storage::U32;
}

/// Tells LLVM that each class of memory is a type of its own, in the same tree as the types of the runtime's C++.
llvm::MDNode* alias_tag(const llvm::Module& module, const ir::Memory& memory) {
  llvm::MDBuilder metadata(module.getContext());
  llvm::MDNode* bytes =
      metadata.createTBAAScalarTypeNode("omnipotent char", metadata.createTBAARoot("Simple C++ TBAA"));
  llvm::MDNode* type = nullptr;
  if (memory.is_words()) {
    // All of these are one class, since a callee's parameter is its caller's local. Being below `Word`, the class
    // overlaps the runtime's `Word*` accesses but not its structures' fields.
    const llvm::Triple triple(module.getTargetTriple());
    const char* word = triple.isArch64Bit() && !triple.isOSWindows() ? "long" : "long long";
    type = metadata.createTBAAScalarTypeNode("words", metadata.createTBAAScalarTypeNode(word, bytes));
  } else {
    const std::string name = concat("memory ", static_cast<int>(memory.space), '.', memory.id, '.', memory.field);
    type = metadata.createTBAAScalarTypeNode(name, bytes);
  }
  return metadata.createTBAAStructTagNode(type, type, 0);
}

/// Whether it is an inline function of the runtime with several branches.
bool is_long(ir::Intrinsic callee) {
  using enum ir::Intrinsic;
  constexpr ir::Intrinsic kLong[] = {Row, Find, First, Journal, Spawn, Erase, Output, Hole, Commit, Rollback};
  return std::ranges::count(kLong, callee) != 0;
}

struct ModuleTranslation {
  const ir::Module& source;
  llvm::Module& out;
  RuntimeLibrary& runtime;
  TranslatedFunctions functions;
  std::vector<llvm::GlobalVariable*> data;
  std::map<ir::Memory, llvm::MDNode*> alias_tags;
  std::optional<LineTables> lines;
};

class FunctionTranslator {
 public:
  FunctionTranslator(ModuleTranslation& module, const ir::Function& source, llvm::Function* out)
      : module_(module), source_(source), out_(out), builder_(out->getContext()), values_(source.node_count()) {}

  void run(const Program* lines_of) {
    if (lines_of != nullptr) {
      const Function& written = lines_of->functions[source_.source];
      builder_.SetCurrentDebugLocation(
          module_.lines->start(*out_, written.name.empty() ? source_.name : written.name, written.name_span));
    }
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
    if (node->op == Op::Param) return out_->getArg(node->as<ir::Param>().position);
    if (node->op != Op::Const) return values_[node->id];
    llvm::Type* of = type(node->type);
    if (of->isPointerTy()) return llvm::Constant::getNullValue(of);
    if (of->isIntegerTy()) return llvm::ConstantInt::get(of, node->constant(), true);
    return builder_.CreateBitCast(builder_.getInt32(node->constant()), of);
  }

  std::vector<Value*> values(ir::OperandList nodes) {
    std::vector<Value*> result;
    for (const Node* node : nodes) result.push_back(value(node));
    return result;
  }

  /// Returns whether control reaches its end.
  bool region(const ir::Region& nodes) {
    for (const Node* node : nodes) {
      if (module_.lines && node->span.valid()) builder_.SetCurrentDebugLocation(module_.lines->at(*out_, node->span));
      Value* result = instruction(*node);
      if (ir::has_trait(node->op, ir::kEnds)) return false;
      if (result == nullptr) continue;
      values_[node->id] = result;
      if (node->type != Ty::Void && llvm::isa<llvm::Instruction>(result) && !result->hasName() &&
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

  void endless_loop(const Node& node) {
    BasicBlock* top = block("loop");
    builder_.CreateBr(top);
    ++loops_;
    region_then(top, node.body, top);
    --loops_;
    continue_in(block("never"));
  }

  void labelled_block(const Node& node) {
    BasicBlock* after = block("after");
    values_[node.id] = after;
    if (region(node.body)) builder_.CreateBr(after);
    continue_in(after);
  }

  void branch(const Node& node) {
    const auto [condition, hints] = node.as<ir::If>();
    BasicBlock* body = block("then");
    BasicBlock* after = block("end");
    BasicBlock* otherwise = node.otherwise.empty() ? after : block("else");
    llvm::MDBuilder notes(builder_.getContext());
    llvm::MDNode* odds = hints.is_rare ? notes.createBranchWeights(1, 2000) : nullptr;
    // This is what stops the code generator from splitting a condition into a jump for each part.
    llvm::MDNode* whole = hints.is_one_jump ? notes.createUnpredictable() : nullptr;
    builder_.CreateCondBr(value(condition), body, otherwise, odds, whole);
    const bool was_cold = std::exchange(is_cold_, is_cold_ || (hints.is_rare && module_.source.is_large));
    region_then(body, node.body, after);
    is_cold_ = was_cold;
    if (otherwise != after) region_then(otherwise, node.otherwise, after);
    continue_in(after);
  }

  void counted_loop(const Node& node) {
    const auto loop = node.as<ir::For>();
    const bool was_cold = std::exchange(is_cold_, is_cold_ || (ir::is_fallback(node) && module_.source.is_large));
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* test = block("for");
    BasicBlock* body = block("iteration");
    BasicBlock* after = block("done");
    builder_.CreateBr(test);
    continue_in(test);
    llvm::PHINode* index = builder_.CreatePHI(builder_.getInt64Ty(), 2, node.name);
    values_[node.id] = index;
    index->addIncoming(value(loop.first), before);
    builder_.CreateCondBr(builder_.CreateICmpSLT(index, value(loop.end)), body, after);
    continue_in(body);
    ++loops_;
    const bool goes_round = region(node.body);
    --loops_;
    if (goes_round) {
      index->addIncoming(builder_.CreateNSWAdd(index, builder_.getInt64(1)), builder_.GetInsertBlock());
      llvm::Instruction* back = builder_.CreateBr(test);
      if (module_.source.is_large) back->setMetadata(llvm::LLVMContext::MD_loop, thrifty_loop());
    }
    is_cold_ = was_cold;
    continue_in(after);
  }

  /// Only a kernel is vectorised, and that without being written out several times.
  llvm::MDNode* thrifty_loop() {
    llvm::LLVMContext& context = builder_.getContext();
    const auto hint = [&](const char* name) {
      return llvm::MDNode::get(
          context, {llvm::MDString::get(context, name), llvm::ConstantAsMetadata::get(builder_.getInt32(1))});
    };
    const char* limit = source_.role == ir::Role::Kernel ? "llvm.loop.interleave.count" : "llvm.loop.isvectorized";
    llvm::MDNode* loop = llvm::MDNode::getDistinct(context, {nullptr, hint(limit)});
    loop->replaceOperandWith(0, loop);
    return loop;
  }

  Value* call_runtime(const ir::IntrinsicCall& call) {
    const ir::IntrinsicInfo& info = ir::info_of(call.callee);
    llvm::CallInst* made = builder_.CreateCall(module_.runtime.declare(info.symbol), values(call.arguments));
    const bool is_one_instruction = info.effects == ir::kReads || call.callee == ir::Intrinsic::Fail;
    // Outside a loop, a call costs little beside all else that a transaction does.
    const bool is_thrifty = source_.is_thrifty && loops_ == 0 && is_long(call.callee);
    if (made->getFunction()->hasOptNone() || (is_cold_ && !is_one_instruction) || is_thrifty) made->setIsNoInline();
    return made;
  }

  /// Null for an operation that only directs control.
  Value* instruction(const Node& node) {
    Value* a = node.has_two_sides() ? value(node.left()) : node.is<ir::Unary>() ? value(node.operand()) : nullptr;
    Value* b = node.has_two_sides() ? value(node.right()) : nullptr;
    const bool on_floats = a != nullptr && a->getType()->isFloatTy();
    switch (node.op) {
      case Op::Const:
      case Op::Param: return value(&node);
      case Op::Add: return on_floats ? builder_.CreateFAdd(a, b) : builder_.CreateAdd(a, b);
      case Op::Sub: return on_floats ? builder_.CreateFSub(a, b) : builder_.CreateSub(a, b);
      case Op::Mul: return on_floats ? builder_.CreateFMul(a, b) : builder_.CreateMul(a, b);
      case Op::Div: return on_floats ? builder_.CreateFDiv(a, b) : builder_.CreateSDiv(a, b);
      case Op::Rem: return builder_.CreateSRem(a, b);
      case Op::Neg: return builder_.CreateFNeg(a);
      case Op::Min: return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smin, a, b);
      case Op::Max: return builder_.CreateBinaryIntrinsic(llvm::Intrinsic::smax, a, b);
      case Op::And: return builder_.CreateAnd(a, b);
      case Op::Or: return builder_.CreateOr(a, b);
      case Op::Xor: return builder_.CreateXor(a, b);
      case Op::Not: return builder_.CreateNot(a);
      case Op::Shl: return builder_.CreateShl(a, builder_.CreateAnd(b, 63));
      case Op::Shr: return builder_.CreateAShr(a, builder_.CreateAnd(b, 63));
      case Op::ShrUnsigned: return builder_.CreateLShr(a, builder_.CreateAnd(b, 63));
      case Op::Select: return select(node.as<ir::Select>());
      case Op::Eq: return on_floats ? builder_.CreateFCmpOEQ(a, b) : builder_.CreateICmpEQ(a, b);
      case Op::Lt: return on_floats ? builder_.CreateFCmpOLT(a, b) : builder_.CreateICmpSLT(a, b);
      case Op::Le: return on_floats ? builder_.CreateFCmpOLE(a, b) : builder_.CreateICmpSLE(a, b);
      case Op::AddOverflows: return overflows(llvm::Intrinsic::sadd_with_overflow, a, b);
      case Op::SubOverflows: return overflows(llvm::Intrinsic::ssub_with_overflow, a, b);
      case Op::Resize: return resize(builder_, a, type(node.type));
      case Op::IntToFloat: return builder_.CreateSIToFP(a, builder_.getFloatTy());
      case Op::FloatBits:
        return builder_.CreateZExt(builder_.CreateBitCast(a, builder_.getInt32Ty()), builder_.getInt64Ty());
      case Op::BitsToFloat:
        return builder_.CreateBitCast(builder_.CreateTrunc(a, builder_.getInt32Ty()), builder_.getFloatTy());
      case Op::Helper:
      case Op::Runtime: return call_runtime(node.as<ir::IntrinsicCall>());
      case Op::Code: return module_.functions.at(node.as<ir::Code>().function);
      case Op::Call: {
        const auto call = node.as<ir::Call>();
        return builder_.CreateCall(module_.functions.at(call.callee), values(call.arguments));
      }
      case Op::Var: {
        Value* variable = allocate(type(node.type));
        if (const Node* initial = node.as<ir::Var>().initial) builder_.CreateStore(value(initial), variable);
        return variable;
      }
      case Op::Get: return builder_.CreateLoad(type(node.target->type), value(node.target));
      case Op::Set: return builder_.CreateStore(value(ir::stored_value(node)), value(node.target));
      case Op::Buffer: return allocate(llvm::ArrayType::get(builder_.getInt64Ty(), node.as<ir::Buffer>().words));
      case Op::Data: return data(node.as<ir::Data>().index);
      case Op::Offset:
        return builder_.CreatePtrAdd(value(node.as<ir::Offset>().base), value(node.as<ir::Offset>().bytes));
      case Op::Read: {
        const auto read = node.as<ir::Read>();
        Value* stored = tagged(builder_.CreateLoad(element_type(read.storage), element(read)), node);
        return resize(builder_, stored, type(node.type), is_signed(read.storage));
      }
      case Op::Write: {
        const auto write = node.as<ir::Write>();
        Value* stored = resize(builder_, value(write.value), element_type(write.storage));
        return tagged(builder_.CreateStore(stored, element(write)), node);
      }
      case Op::If: branch(node); break;
      case Op::For: counted_loop(node); break;
      case Op::Loop: endless_loop(node); break;
      case Op::Block: labelled_block(node); break;
      case Op::Break: builder_.CreateBr(llvm::cast<BasicBlock>(values_[node.target->id])); break;
      case Op::Return:
        builder_.CreateRet(node.operands().empty() ? nullptr : value(node.as<ir::Return>().result));
        break;
      case RELC_UNLOWERED_OPS: not_lowered(node);
    }
    return nullptr;
  }

  /// The middle end chose to have no branch here, and the code generator would often bring one back.
  Value* select(const ir::Select& node) {
    Value* chosen = builder_.CreateSelect(value(node.condition), value(node.if_true), value(node.if_false));
    if (auto* instruction = llvm::dyn_cast<llvm::SelectInst>(chosen)) {
      instruction->setMetadata(llvm::LLVMContext::MD_unpredictable,
                               llvm::MDBuilder(builder_.getContext()).createUnpredictable());
    }
    return chosen;
  }

  Value* overflows(llvm::Intrinsic::ID operation, Value* a, Value* b) {
    return builder_.CreateExtractValue(builder_.CreateBinaryIntrinsic(operation, a, b), 1);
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

  llvm::Type* element_type(rel::Storage storage) {
    if (storage == rel::Storage::F32) return builder_.getFloatTy();
    return builder_.getIntNTy(8 * rel::size_of(storage));
  }

  template <typename ReadOrWrite>
  Value* element(const ReadOrWrite& access) {
    return builder_.CreateInBoundsGEP(element_type(access.storage), value(access.base), value(access.index));
  }

  Value* tagged(llvm::Instruction* instruction, const Node& access) {
    if (access.memory.space != ir::Space::Nowhere && access.memory.space != ir::Space::Table) {
      llvm::MDNode*& tag = module_.alias_tags[access.memory];
      if (tag == nullptr) tag = alias_tag(module_.out, access.memory);
      instruction->setMetadata(llvm::LLVMContext::MD_tbaa, tag);
    }
    return instruction;
  }

  [[noreturn]] static void not_lowered(const Node& node) {
    llvm::report_fatal_error(llvm::Twine(ir::name_of(node.op)) + " is not in the lowered IR");
  }

  ModuleTranslation& module_;
  const ir::Function& source_;
  llvm::Function* out_;
  llvm::IRBuilder<> builder_;
  llvm::Instruction* frame_end_ = nullptr;
  bool is_cold_ = false;        ///< Whether the code at hand is not worth inlining into.
  int loops_ = 0;               ///< Around the code at hand.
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
  llvm::Function* function = define_function(module, type, symbol_of(source));
  for (llvm::Argument& argument : function->args()) {
    argument.setName(source.params[argument.getArgNo()]->name);
    if (source.role == ir::Role::Kernel && argument.getType()->isPointerTy())
      argument.addAttr(llvm::Attribute::NoAlias);
  }
  // The middle end has inlined all that its budget allows.
  if (source.role != ir::Role::Entry) function->addFnAttr(llvm::Attribute::NoInline);
  if (source.is_cold || is_long_list(source)) {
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

TranslatedFunctions translate(const ir::Module& lowered, llvm::Module& out, RuntimeLibrary& runtime,
                              const TranslateOptions& options) {
  ModuleTranslation module{lowered, out, runtime};
  module.data.resize(lowered.data.size());
  if (options.lines_of != nullptr) module.lines.emplace(out, *options.lines_of->sources);
  for (const ir::Function* function : lowered.functions) {
    llvm::Function* declared = module.functions[function] = declare_translation(out, *function);
    // Inlined into an export, which has no lines, it would lose its own.
    if (module.lines) declared->addFnAttr(llvm::Attribute::NoInline);
    if (options.part.empty()) continue;
    declared->setLinkage(llvm::Function::ExternalLinkage);
    declared->setVisibility(llvm::Function::HiddenVisibility);
  }
  const auto define = [&](const ir::Function* function) {
    FunctionTranslator(module, *function, module.functions[function]).run(options.lines_of);
  };
  options.part.empty() ? static_cast<void>(std::ranges::for_each(lowered.functions, define))
                       : static_cast<void>(std::ranges::for_each(options.part, define));
  if (module.lines) module.lines->finish();
  return std::move(module.functions);
}

}  // namespace relc
