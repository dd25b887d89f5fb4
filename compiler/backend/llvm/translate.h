// Spells out the lowered IR as LLVM IR.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <unordered_map>

#include "compiler/backend/llvm/runtime_library.h"
#include "compiler/ir/ir.h"
#include "compiler/sema/program.h"

namespace relc {

using TranslatedFunctions = std::unordered_map<const ir::Function*, llvm::Function*>;

struct TranslateOptions {
  /// The functions to define, if others are in other modules. They are then all hidden, and otherwise internal.
  std::vector<const ir::Function*> part;
  const Program* lines_of = nullptr;  ///< For line tables.
};

/// The name that a function of the rules has in LLVM. The dot keeps it apart from every C name.
inline std::string symbol_of(const ir::Function& function) { return "rule." + function.name; }

/// Gives every function of `lowered`, defined or not.
TranslatedFunctions translate(const ir::Module& lowered, llvm::Module& out, RuntimeLibrary& runtime,
                              const TranslateOptions& options = {});

llvm::Function* define_function(llvm::Module& module, llvm::FunctionType* type, const llvm::Twine& name);

/// Converts between integer widths. A bool becomes 0 or 1, and is made by comparing with 0.
llvm::Value* resize(llvm::IRBuilder<>& builder, llvm::Value* value, llvm::Type* type, bool is_signed = true);

/// Calls a C function, with each argument resized to its parameter.
llvm::CallInst* call_resizing(llvm::IRBuilder<>& builder, llvm::Function* callee,
                              llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace relc
