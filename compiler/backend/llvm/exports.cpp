// Spells out each `Export` as LLVM IR.
#include "compiler/backend/llvm/exports.h"

#include "runtime/start/entry_table.h"

namespace relc {
namespace {

using llvm::Constant;

class ExportWriter {
 public:
  ExportWriter(const LoweredGame& game, const TranslatedFunctions& functions, llvm::Module& out,
               RuntimeLibrary& runtime)
      : game_(game), out_(out), runtime_(runtime), builder_(out.getContext()) {
    for (const ir::Function* entry : entry_table(game)) {
      entries_.push_back(entry != nullptr ? llvm::cast<Constant>(functions.at(entry))
                                          : Constant::getNullValue(pointer()));
    }
    rules_ = define_rules();
  }

  void add(const Export& function) {
    start(function);
    if (function.target.empty()) {
      call_entry(function);
    } else {
      forward(function);
    }
  }

  void add_main() {
    add({.name = "main",
         .result = {.abi = Abi::Int32},
         .parameters = {{"argc", {.abi = Abi::Int32}}, {"argv", {.abi = Abi::Pointer}}},
         .target = "rel_play",
         .takes_rules = true});
  }

 private:
  llvm::Type* pointer() { return builder_.getPtrTy(); }
  llvm::Type* word() { return builder_.getInt64Ty(); }

  llvm::Type* type(Abi abi) {
    switch (abi) {
      case Abi::Void: return builder_.getVoidTy();
      case Abi::Bool: return builder_.getInt1Ty();
      case Abi::Int32: return builder_.getInt32Ty();
      case Abi::Int64: return word();
      case Abi::Size: return builder_.getIntPtrTy(out_.getDataLayout());
      case Abi::Float: return builder_.getFloatTy();
      case Abi::Pointer: break;
    }
    return pointer();
  }

  llvm::Type* type_in_memory(Abi abi) { return abi == Abi::Bool ? builder_.getInt8Ty() : type(abi); }

  Constant* define_constant(const char* name, Constant* value) {
    return new llvm::GlobalVariable(out_, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, name);
  }

  Constant* define_rules() {
    llvm::LLVMContext& context = out_.getContext();
    const DataBlock& block = game_.plan.schema_block();
    Constant* schema = llvm::ConstantStruct::getAnon({llvm::ConstantDataArray::get(context, block.numbers()),
                                                      llvm::ConstantDataArray::getString(context, block.text())});
    Constant* entries = llvm::ConstantArray::get(llvm::ArrayType::get(pointer(), entries_.size()), entries_);
    return define_constant(
        "rules", llvm::ConstantStruct::getAnon(
                     {define_constant("schema", schema),
                      define_constant("indexes", llvm::ConstantDataArray::get(context, game_.plan.indexes())),
                      define_constant("erasable", llvm::ConstantDataArray::get(context, game_.plan.erasable())),
                      runtime_.declare("rel_entry_in_table"), define_constant("entries", entries)}));
  }

  void start(const Export& function) {
    std::vector<llvm::Type*> parameters;
    for (const CParameter& parameter : function.parameters) parameters.push_back(type(parameter.type.abi));
    current_ =
        define_function(out_, llvm::FunctionType::get(type(function.result.abi), parameters, false), function.name);
    current_->setLinkage(llvm::Function::ExternalLinkage);
    if (game_.is_dll) current_->setDLLStorageClass(llvm::Function::DLLExportStorageClass);
    if (function.result.abi == Abi::Bool) current_->addRetAttr(llvm::Attribute::ZExt);
    for (llvm::Argument& argument : current_->args()) argument.setName(function.parameters[argument.getArgNo()].name);
    builder_.SetInsertPoint(block("start"));
  }

  llvm::BasicBlock* block(const char* name) { return llvm::BasicBlock::Create(out_.getContext(), name, current_); }

  void forward(const Export& function) {
    std::vector<llvm::Value*> arguments;
    if (function.takes_rules) arguments.push_back(rules_);
    for (llvm::Argument& argument : current_->args()) arguments.push_back(&argument);
    auto position = arguments.begin();
    for (const int32_t constant : function.constants)
      position = arguments.insert(position + 1, builder_.getInt32(constant));
    llvm::Value* result = call_resizing(builder_, runtime_.declare(function.target), arguments);
    builder_.CreateRet(function.result.abi == Abi::Void ? nullptr : result);
  }

  template <typename Result>
  void return_if(llvm::Value* condition, Result result) {
    llvm::BasicBlock* leave = block("leave");
    llvm::BasicBlock* next = block("next");
    builder_.CreateCondBr(condition, leave, next);
    builder_.SetInsertPoint(leave);
    builder_.CreateRet(result());
    builder_.SetInsertPoint(next);
  }

  template <typename Body>
  void for_each_index(int32_t count, Body body) {
    if (count == 1) return body(builder_.getInt64(0));
    llvm::BasicBlock* before = builder_.GetInsertBlock();
    llvm::BasicBlock* top = block("element");
    builder_.CreateBr(top);
    builder_.SetInsertPoint(top);
    llvm::PHINode* index = builder_.CreatePHI(word(), 2);
    body(index);
    llvm::Value* next = builder_.CreateNUWAdd(index, builder_.getInt64(1));
    index->addIncoming(builder_.getInt64(0), before);
    index->addIncoming(next, builder_.GetInsertBlock());
    llvm::BasicBlock* done = block("done");
    builder_.CreateCondBr(builder_.CreateICmpULT(next, builder_.getInt64(count)), top, done);
    builder_.SetInsertPoint(done);
  }

  llvm::Value* find_words(const Export& function) {
    llvm::Value* count = builder_.getInt64(function.argument_words + function.result_words);
    if (!function.needs_heap()) return builder_.CreateAlloca(word(), count, "words");
    llvm::Value* words = call_resizing(builder_, runtime_.declare("rel_api_words"), {current_->getArg(0), count});
    return_if(builder_.CreateIsNull(words), [&] { return builder_.getInt32(static_cast<int>(rel::Status::Fault)); });
    return words;
  }

  void pack(const Export& function, const CParameter& parameter, llvm::Value* argument, llvm::Value* words) {
    llvm::Type* element = type_in_memory(parameter.element);
    for_each_index(parameter.words, [&](llvm::Value* index) {
      llvm::Value* value = argument;
      if (parameter.type.abi == Abi::Pointer) {
        value = builder_.CreateLoad(element, builder_.CreateGEP(element, argument, index));
      }
      if (parameter.element == Abi::Float) value = builder_.CreateBitCast(value, builder_.getInt32Ty());
      value = builder_.CreateZExt(value, word());
      if (parameter.members > 0) {
        return_if(builder_.CreateICmpUGE(value, builder_.getInt64(parameter.members)), [&] {
          return call_resizing(builder_, runtime_.declare("rel_api_bad_enum"),
                               {current_->getArg(0), builder_.getInt32(function.function)});
        });
      }
      builder_.CreateStore(value, builder_.CreateGEP(word(), words, index));
    });
  }

  void unpack(const CParameter& result, llvm::Value* words, llvm::Value* out) {
    // A float's bits are stored as they are.
    llvm::Type* element = type_in_memory(result.element == Abi::Float ? Abi::Int32 : result.element);
    for_each_index(result.words, [&](llvm::Value* index) {
      llvm::Value* value = builder_.CreateLoad(word(), builder_.CreateGEP(word(), words, index));
      builder_.CreateStore(builder_.CreateTrunc(value, element), builder_.CreateGEP(element, out, index));
    });
  }

  void call_entry(const Export& function) {
    llvm::Value* words = find_words(function);
    const auto words_from = [&](int32_t offset) { return builder_.CreateConstGEP1_64(word(), words, offset); };
    const size_t end = function.parameters.size() - (function.result_words > 0 ? 1 : 0);
    for (size_t i = 1; i < end; ++i) {
      pack(function, function.parameters[i], current_->getArg(i), words_from(function.parameters[i].offset));
    }

    llvm::Value* result = words_from(function.argument_words);
    auto* entry =
        llvm::cast<llvm::Function>(entries_[rel::entry_index(function.function, static_cast<int32_t>(function.mode))]);
    llvm::CallInst* status = builder_.CreateCall(entry, {current_->getArg(0), words, result});
    // Inlined, a small rule takes its arguments in registers.
    const bool may_inline =
        !entry->isDeclaration() && !entry->hasFnAttribute(llvm::Attribute::NoInline) && !game_.code.is_large;
    if (may_inline && entry->getInstructionCount() <= kLargestInlinedEntry)
      status->addFnAttr(llvm::Attribute::AlwaysInline);
    if (function.result_words > 0) {
      llvm::Value* out = current_->getArg(end);
      return_if(builder_.CreateOr(builder_.CreateIsNotNull(status), builder_.CreateIsNull(out)),
                [&] { return status; });
      unpack(function.parameters[end], result, out);
    }
    builder_.CreateRet(status);
  }

  static constexpr unsigned kLargestInlinedEntry = 150;

  const LoweredGame& game_;
  llvm::Module& out_;
  RuntimeLibrary& runtime_;
  llvm::IRBuilder<> builder_;
  std::vector<Constant*> entries_;
  Constant* rules_ = nullptr;
  llvm::Function* current_ = nullptr;
};

}  // namespace

void add_exports(const LoweredGame& game, const TranslatedFunctions& functions, llvm::Module& out,
                 RuntimeLibrary& runtime) {
  ExportWriter writer(game, functions, out, runtime);
  for (const Export& function : game.exports) writer.add(function);
  if (game.has_main) writer.add_main();
}

}  // namespace relc
