// Finds the nodes that have a rewrite, from the outside in.
#include "compiler/desugar/expander.h"

#include <utility>

#include "compiler/sema/walk.h"

namespace relc::desugaring {
namespace {

class Expander {
 public:
  Expander(Program& program, Function& function, CallExpander& calls) : write_(program, function), calls_(calls) {}

  Block block(const Block& written) {
    Block out;
    for (const Stmt* stmt : written) {
      if (Block simpler; rewrite(*stmt, simpler)) {
        append(out, block(simpler));
        continue;
      }
      const bool outer = std::exchange(is_expected_to_fault_, is_expected_to_fault_ || stmt->is<stmt::ExpectFault>());
      Stmt copy = *stmt;
      out.push_back(replace_parts(copy, replacers_) ? write_.statement(std::move(copy), stmt->span) : stmt);
      is_expected_to_fault_ = outer;
    }
    return out;
  }

 private:
  const Expr* expression(const Expr& expr) {
    if (const Expr* simpler = rewrite(expr)) return expression(*simpler);
    Expr copy = expr;
    return replace_parts(copy, replacers_) ? write_.remake(expr, std::move(copy)) : &expr;
  }

  const Expr* rewrite(const Expr& expr) {
    if (const auto* match = expr.as<expr::Match>()) return expand_match(write_, *match);
    if (const auto* edit = expr.as<expr::ListEdit>()) return expand_edit(write_, expr, *edit);
    if (const auto* list = expr.as<expr::Collect>()) return expand_collect(write_, expr, *list);
    if (const auto* aggregate = expr.as<expr::Aggregate>()) return expand_aggregate(write_, expr, *aggregate);
    if (expr.is<expr::Call, expr::Attempt>()) return calls_.expand(write_, expr, is_expected_to_fault_);
    if (const auto* call = expr.as<expr::BuiltinCall>(); call != nullptr && call->builtin == Builtin::Hash) {
      return expand_hash(write_, expr, *call);
    }
    if (const Expr* simpler = expand_matrix(write_, expr)) return simpler;
    if (const Expr* simpler = expand_big(write_, expr)) return simpler;
    const auto* compare = expr.as<expr::Compare>();
    return compare != nullptr ? expand_equality(write_, expr, *compare) : nullptr;
  }

  bool rewrite(const Stmt& stmt, Block& out) {
    if (const auto* match = stmt.as<stmt::Match>()) {
      expand_match(write_, *match, stmt.span, out);
    } else if (const auto* until = stmt.as<stmt::While>()) {
      expand_while(write_, *until, stmt.span, out);
    } else if (const auto* loop = stmt.as<stmt::For>(); loop != nullptr && !is_plain(loop->clause)) {
      expand_loop(write_, loop->clause, loop->body, stmt.span, out);
    } else {
      return expand_array_of_lists(write_, stmt, out) || expand_store(write_, stmt, out);
    }
    return true;
  }

  Rewriter write_;
  CallExpander& calls_;
  bool is_expected_to_fault_ = false;
  const Replacers replacers_ = {[this](const Expr& expr) { return expression(expr); },
                                [this](const Block& inner) { return block(inner); }};
};

}  // namespace

Exprs Rewriter::hold_all(const Exprs& values, Block& out) {
  Exprs held;
  for (const Expr* value : values) {
    Writes later(program());
    for (const Expr* next : std::span(values).subspan(held.size() + 1)) later.add(*next);
    held.push_back(holder.hold(value, later, out));
  }
  return held;
}

void Rewriter::each_cell(const Type* shape, const Exprs& wholes, Span at, Block& out,
                         const std::function<void(const Exprs&, Block&)>& visit) {
  if (!shape->is_array()) return visit(wholes, out);
  const Expr* index = counter(at);
  Exprs parts;
  for (const Expr* whole : wholes) parts.push_back(whole->type->is_array() ? element(whole, index, at) : whole);
  Block body;
  each_cell(shape->element, parts, at, body, visit);
  count(index, integer(0, at), integer(shape->length, at), std::move(body), at, out);
}

void expand_sugar(Program& program) {
  CallExpander calls(program);
  for (Function& function : program.functions) function.body = Expander(program, function, calls).block(function.body);
}

}  // namespace relc::desugaring
