// Groups a flat run of operands and operators by precedence.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/syntax/builder.h"
#include "compiler/syntax/token.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

struct OperatorRow;

/// It does not recurse, so a long chain costs no stack, and an operand passes through one rule, not one for each level.
class Chain {
 public:
  void prefix(Builder& builder, const Token* sign);
  void operand(Builder& /*builder*/, const Expr* operand) { current_ = operand; }
  /// `.name`, `[i]`, `as T` or `is T`: a node that lacks only its first operand.
  void suffix(Builder& builder, Expr* suffix);
  void infix(Builder& builder, const Token* sign);
  const Expr* finish(Builder& builder);

 private:
  struct Pending {
    const OperatorRow* row;
    Span at;
    const Expr* left;  ///< Null for a prefix.
    bool is_reported;  ///< It must leave an `Error`.
  };

  void push(Builder& builder, const Pending& pending);
  void reduce_above(Builder& builder, int precedence);
  bool refuse_chaining(Builder& builder, int precedence, Span at) const;

  std::vector<Pending> pending_;
  const Expr* current_ = nullptr;
};

/// The operator of a sign such as `+=`.
Operator updating_operator(TokenKind sign);

}  // namespace relc::syntax
