// Makes the nodes of checked code, and spells out the conversions between types.
//
// What cannot be checked becomes an expression of the `Error` type. Everything accepts one in silence and gives
// another, so a mistake is reported once.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"
#include "compiler/syntax/tree.h"
#include "runtime/engine/big.h"

namespace relc::sema {

/// The two spans of an expression.
struct Origin {
  Origin(Span whole) : span(whole), at(whole) {}
  Origin(Span whole, Span point) : span(whole), at(point) {}
  Origin(const Expr& expr) : span(expr.span), at(expr.at) {}
  Origin(const syntax::Expr& expr) : span(expr.span), at(expr.at) {}

  Span span;
  Span at;
};

inline bool failed(const Type* type) { return type->is(TypeKind::Error); }
inline bool failed(const Expr* expr) { return failed(expr->type); }
bool any_failed(const Exprs& operands);

/// Whether it is `none` as written, or is made of nothing else. Such a value takes any reference type.
bool is_bare_none(const Expr& expr);

/// How `Builder::unify` may bring operands together.
struct Mixing {
  bool spreads_scalars = false;  ///< A scalar may stand beside arrays.
  bool counts_bools = false;     ///< Bools alone become ints too.
};

class Builder {
 public:
  Builder(Program& program, Diagnostics& diagnostics) : program_(program), diagnostics_(diagnostics) {}

  /// Gives the `Error` type, and counts that something is unsound.
  const Type* poison();
  int64_t poison_count() const { return poison_count_; }
  const Expr* error(Origin origin);

  /// A range in `type` becomes `int`.
  Expr* make(ExprNode node, const Type* type, Origin origin);
  /// Like `make`, but gives an error if an operand is one.
  const Expr* operation(ExprNode node, const Type* type, Origin origin);
  const Expr* literal(const Type* type, Word word, Origin origin);
  const Expr* integer(int64_t value, Origin origin);
  const Expr* big(rel::Big value, Origin origin);
  const Stmt* statement(StmtNode node, Span span);
  int32_t text(Text text);
  /// Checks the limits on a type's size.
  const Type* array_type(const Type* element, int64_t length, int32_t index_enum, Span span);
  std::string name_of(const Type* type) const;

  /// Widens each scalar of `value` to `scalar`, which must be possible.
  const Expr* widen(const Expr* value, const Type* scalar);
  /// Widens `value` for a variable of type `wanted`, which is declared at `declared` if that is valid.
  const Expr* coerce(const Expr* value, const Type* wanted, Span declared = {});
  const Expr* condition(const Expr* value);
  /// `value as target`.
  const Expr* cast(const Expr* value, const Type* target, Origin origin);
  /// Widens `operands` to their common scalar type, and gives their common type. `what` names them in an error.
  const Type* unify(Exprs& operands, std::string_view what, Span at, Mixing mixing = {});
  /// Warns if `value` is `int / int` and `scalar` could have held the fraction.
  void warn_of_lost_fraction(const Expr& value, const Type* scalar);

 private:
  const Expr* convert(const Expr* value, const Type* scalar);
  const Expr* fold_widening(const Expr* value, const Type* scalar);
  const Expr* retype_none(const Expr* value, const Type* scalar);
  void advise(Diagnostic& diagnostic, const Expr& value, const Type* wanted);
  void report_no_common_type(const Expr& first, const Expr& second, std::string_view what, Span at);

  Program& program_;
  Diagnostics& diagnostics_;
  int64_t poison_count_ = 0;
};

}  // namespace relc::sema
