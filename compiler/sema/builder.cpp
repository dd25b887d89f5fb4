// Makes the nodes of checked code.
#include "compiler/sema/builder.h"

#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/limits.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/type_name.h"
#include "compiler/sema/walk.h"

namespace relc::sema {

bool any_failed(const Exprs& operands) {
  return std::any_of(operands.begin(), operands.end(), [](const Expr* one) { return one != nullptr && failed(one); });
}

const Type* Builder::poison() {
  ++poison_count_;
  return program_.types.error();
}

const Expr* Builder::error(Origin origin) { return make(expr::Literal{}, poison(), origin); }

Expr* Builder::make(ExprNode node, const Type* type, Origin origin) {
  type = failed(type) ? poison() : plain(program_.types, type);
  return &program_.expressions.emplace_back(Expr{std::move(node), type, origin.span, origin.at});
}

const Expr* Builder::literal(const Type* type, Word word, Origin origin) {
  return make(expr::Literal{word}, type, origin);
}

const Expr* Builder::integer(int64_t value, Origin origin) { return literal(program_.types.integer(), value, origin); }

const Expr* Builder::big(rel::Big value, Origin origin) {
  return make(expr::RecordOf{{{rel::kBigSignificand, integer(value.significand, origin)},
                              {rel::kBigScale, integer(value.scale, origin)}}},
              program_.types.big(), origin);
}

const Expr* Builder::operation(ExprNode node, const Type* type, Origin origin) {
  const Expr* expr = make(std::move(node), type, origin);
  bool is_sound = true;
  for_each_child(*expr, [&](const Expr& operand) { is_sound = is_sound && !failed(&operand); });
  return is_sound ? expr : error(origin);
}

const Stmt* Builder::statement(StmtNode node, Span span) {
  return &program_.statements.emplace_back(Stmt{std::move(node), span});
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
  if (element->depth >= kMaxTypeDepth) {
    diagnostics_.report(diag::kTypeTooLarge, span, "this array", counted(kMaxTypeDepth, "dimension"));
    return poison();
  }
  return program_.types.array(element, length, index_enum);
}

std::string Builder::name_of(const Type* type) const { return type_name(program_, type); }

}  // namespace relc::sema
