// Moves each point out of the expression that it is in.
#include "compiler/course/lifter.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/walk.h"

namespace relc::course {

bool Lifter::waits(const Expr& expr) const {
  bool found = false;
  walk_expressions(
      expr, [&](const Expr& part) { found = found || (part.is<expr::Call>() && resumers_.contains(callee_of(part))); });
  return found;
}

bool Lifter::waits(const Block& block) const {
  return std::ranges::any_of(block, [&](const Stmt* stmt) {
    bool found = stmt->is<stmt::Ask>();
    for_each_child(*stmt, [&](const Expr& part) { found = found || waits(part); });
    for_each_block(*stmt, [&](const Block& inner) { found = found || waits(inner); });
    return found;
  });
}

void Lifter::refuse(Span at, std::string_view where) {
  diagnostics_.report(diag::kMisplacedQuestion, at, where, write_.function().name)
      .help("make the call first, in a `let` of its own");
}

template <typename Node>
Node Lifter::operands(Node node, Block& out, const Exprs& places) {
  int64_t left = 0;
  int64_t seen = 0;
  for_each_child(node, [&](const Expr& part) {
    ++seen;
    if (waits(part)) left = seen;
  });
  const auto evaluate = [&](const Expr& part) {
    if (--left < 0) return &part;
    if (std::ranges::count(places, &part) > 0) return place(part, part.at, out);
    return left == 0 ? value(part, out) : write_.holder.freeze(value(part, out), out);
  };
  replace_parts(node, {evaluate, [](const Block& inner) { return inner; }});
  return node;
}

Block Lifter::block(const Block& written) {
  Block out;
  for (const Stmt* stmt : written) waits(Block{stmt}) ? statement(*stmt, out) : out.push_back(stmt);
  return out;
}

void Lifter::statement(const Stmt& stmt, Block& out) {
  const Span span = stmt.span;
  if (const auto* question = stmt.as<stmt::Ask>()) return ask(*question, span, out);
  if (const auto* written = stmt.as<stmt::For>()) {
    stmt::For made = *written;
    made.clause.source = operands(made.clause.source, out);
    return loop(std::move(made), span, out);
  }
  if (stmt.is<stmt::Apply>()) return refuse(span, "in an `apply`");
  if (const auto* until = stmt.as<stmt::While>()) {
    Block endless;
    desugaring::expand_while(write_, *until, span, endless);
    stmt::For made = *endless[0]->as<stmt::For>();
    made.body = block(made.body);
    return write_.add(std::move(made), span, out);
  }
  if (const auto* update = stmt.as<stmt::Update>()) {
    const Expr* found = place(*update->place, span, out);
    write_.add(stmt::Let{update->operand_local, value(*update->operand, out)}, span, out);
    write_.add(stmt::Let{update->old_local, found}, span, out);
    return write_.assign(found, update->result, span, out);
  }
  Stmt rest = operands(stmt, out, places_stored_by(stmt));
  if (const auto* times = rest.as<stmt::Repeat>(); times != nullptr && waits(times->body))
    return repeat(*times, span, out);
  if (const auto* match = rest.as<stmt::Match>()) {
    Block chain;
    desugaring::expand_match(write_, *match, span, chain);
    return append(out, block(chain));
  }
  replace_parts(rest, {[](const Expr& part) { return &part; }, [&](const Block& inner) { return block(inner); }});
  write_.add(std::move(rest), span, out);
}

void Lifter::ask(const stmt::Ask& question, Span span, Block& out) {
  stmt::Ask pause{question.player != nullptr ? write_.holder.freeze(value(*question.player, out), out) : nullptr,
                  question.arms};
  const Expr* answer = write_.let(write_.integer(-1, span), out, true);
  transients.insert(local_of(answer));
  Block chain = block(question.otherwise);
  for (stmt::Ask::Arm& arm : pause.arms | std::views::reverse) {
    Block taken;
    for (const int32_t parameter : arm.parameters) {
      const Expr* position = write_.integer(std::ssize(taken) + 1, span);
      const Type* type = write_.function().locals[parameter].type;
      write_.add(
          stmt::Let{parameter, write_.scratch(ScratchOp::Read, waiting_.answer_vector(), {position}, type, span)}, span,
          taken);
    }
    append(taken, block(std::exchange(arm.body, {})));
    write_.when(write_.compare(Comparison::Equal, answer, write_.integer(arm.answer, span), span), std::move(taken),
                chain, std::exchange(chain, {}));
  }
  write_.add(std::move(pause), span, out);
  answers[out.back()] = answer;
  append(out, chain);
}

const Expr* Lifter::place(const Expr& expr, Span store, Block& out) {
  const Expr* whole = expr.is<expr::Field>() ? nullptr : chain_operand(expr);
  Expr step = expr;
  replace_parts(step, {[&](const Expr& part) { return &part == whole ? place(part, store, out) : value(part, out); }});
  return write_.holder.locate(write_.remake(expr, std::move(step)), store, out);
}

const Expr* Lifter::value(const Expr& expr, Block& out) {
  if (!waits(expr)) return &expr;
  if (const auto* branch = expr.as<expr::If>())
    return branches(expr, branch->condition, branch->then, branch->otherwise, out);
  if (const auto* logic = expr.as<expr::Logical>()) {
    const Expr* settled = write_.truth(!logic->is_and, expr.at);
    return branches(expr, logic->left, logic->is_and ? logic->right : settled, logic->is_and ? settled : logic->right,
                    out);
  }
  if (const auto* sides = expr.as<expr::Coalesce>()) return coalesce(expr, *sides, out);
  if (const auto* array = expr.as<expr::ArrayFor>()) return array_for(expr, *array, out);
  if (const auto* list = expr.as<expr::Collect>()) return value(*desugaring::expand_collect(write_, expr, *list), out);
  if (const auto* match = expr.as<expr::Match>()) return value(*desugaring::expand_match(write_, *match), out);
  if (const auto* steps = expr.as<expr::Sequence>()) {
    append(out, block(steps->block));
    return value(*steps->value, out);
  }
  Exprs places;
  if (const auto* edit = expr.as<expr::ListEdit>()) places.push_back(edit->place);
  if (expr.is<expr::Call, expr::Attempt>()) {
    auto parameter = write_.program().functions[callee_of(expr)].parameters.begin();
    for_each_child(expr, [&](const Expr& argument) {
      if (parameter++->passing == Passing::InOut) places.push_back(&argument);
    });
  }
  const Expr* rest = write_.remake(expr, operands(expr, out, places));
  if (!waits(*rest)) return rest;
  if (!rest->type->is(TypeKind::Void)) return write_.let(rest, out);
  write_.add(stmt::Evaluate{rest}, expr.span, out);
  return write_.integer(0, expr.at);
}

const Expr* Lifter::branches(const Expr& expr, const Expr* condition, const Expr* then, const Expr* otherwise,
                             Block& out) {
  condition = write_.holder.freeze(value(*condition, out), out);
  const Expr* result = write_.variable(expr.type, expr.span, out);
  const auto filling = [&](const Expr* side) {
    Block steps;
    write_.assign(result, value(*side, steps), expr.span, steps);
    return steps;
  };
  write_.add(stmt::If{condition, filling(then), filling(otherwise)}, expr.span, out);
  return result;
}

const Expr* Lifter::coalesce(const Expr& expr, const expr::Coalesce& sides, Block& out) {
  // Only at the start of the chain is a call made whatever turns out missing.
  for (const Expr* step = sides.value; chain_operand(*step) != nullptr; step = chain_operand(*step)) {
    if (index_of(*step) == nullptr || !waits(*index_of(*step))) continue;
    refuse(index_of(*step)->span, "in an index on the left of `??`");
    return write_.initial(expr.type, expr.at);
  }
  const Expr* chain = value(*sides.value, out);
  if (!waits(*sides.fallback)) return write_.remake(expr, expr::Coalesce{chain, sides.fallback});
  const Expr* is_missing = write_.let(write_.truth(false, expr.at), out, true);
  Block note;
  write_.assign(is_missing, write_.truth(true, expr.at), expr.at, note);
  const Expr* present = write_.let(
      write_.remake(expr, expr::Coalesce{chain, write_.sequence(note, write_.initial(expr.type, expr.at))}), out);
  return branches(expr, is_missing, sides.fallback, present, out);
}

const Expr* Lifter::array_for(const Expr& expr, const expr::ArrayFor& array, Block& out) {
  const Span at = expr.at;
  const Expr* result = write_.variable(expr.type, at, out);
  const Expr* first = write_.integer(array.first, at);
  const Expr* index = write_.binary(BinaryOperator::Subtract, write_.word(write_.read(array.local, at)), first, at);
  stmt::For filling{{source::Range{first, write_.integer(array.first + (expr.type->length - 1), at), true}, array.local,
                     nullptr, at}};
  write_.assign(write_.element(result, index, at), array.element, at, filling.body);
  loop(std::move(filling), at, out);
  return result;
}

}  // namespace relc::course
