// Makes the nodes of checked code.
#include "compiler/sema/builder.h"

#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/limits.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/type_name.h"

namespace relc::sema {

bool any_failed(const Operands& operands) {
  return std::any_of(operands.begin(), operands.end(), [](const Expr* one) { return one != nullptr && failed(one); });
}

const Type* Builder::poison() {
  ++poison_count_;
  return program_.types.error();
}

const Expr* Builder::error(Origin origin) { return make(ExprKind::Literal, poison(), origin); }

Expr* Builder::make(ExprKind kind, const Type* type, Origin origin, Operands operands, int32_t index) {
  Expr& expr = program_.expressions.emplace_back();
  expr.kind = kind;
  expr.type = failed(type) ? poison() : plain(program_.types, type);
  expr.index = index;
  expr.operands = std::move(operands);
  expr.span = origin.span;
  expr.at = origin.at;
  return &expr;
}

const Expr* Builder::literal(const Type* type, Word word, Origin origin) {
  Expr* expr = make(ExprKind::Literal, type, origin);
  expr->word = word;
  return expr;
}

const Expr* Builder::integer(int64_t value, Origin origin) { return literal(program_.types.integer(), value, origin); }

const Expr* Builder::operation(Operator op, const Type* type, Origin origin, Operands operands) {
  if (any_failed(operands)) return error(origin);
  Expr* expr = make(ExprKind::Operation, type, origin, std::move(operands));
  expr->op = op;
  return expr;
}

Stmt* Builder::statement(StmtKind kind, Span span, Operands values) {
  Stmt& stmt = program_.statements.emplace_back();
  stmt.kind = kind;
  stmt.span = span;
  stmt.values = std::move(values);
  return &stmt;
}

int32_t Builder::text(Text text) {
  program_.texts.push_back(std::move(text));
  return static_cast<int32_t>(program_.texts.size() - 1);
}

const Type* Builder::array_type(const Type* element, int64_t length, int32_t index_enum, Span span) {
  if (failed(element)) return poison();
  if (length > kMaxTypeWords / element->words) {
    diagnostics_.report(diag::kTypeTooLarge, span, "this array", counted(kMaxTypeWords, "scalar"));
    return poison();
  }
  if (rank(element) >= kMaxRank) {
    diagnostics_.report(diag::kTypeTooLarge, span, "this array", counted(kMaxRank, "dimension"));
    return poison();
  }
  return program_.types.array(element, length, index_enum);
}

std::string Builder::name_of(const Type* type) const { return type_name(program_, type); }

}  // namespace relc::sema
