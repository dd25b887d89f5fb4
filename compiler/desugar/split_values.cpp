// The expressions that make a value or choose one: records, arrays, branches and calls.
#include <utility>

#include "compiler/desugar/splitter.h"
#include "compiler/sema/shapes.h"

namespace relc::desugaring {

Exprs Splitter::reserve(const Type* type, Span span, Block& out) {
  Exprs locals;
  for (const Leaf& leaf : type->leaves) locals.push_back(write_.reserve(leaf.type, span, out));
  return locals;
}

Exprs Splitter::finish(Exprs locals) {
  for (const Expr* local : locals) holder_.finish(local);
  return locals;
}

void Splitter::fill(const Exprs& locals, Part value, Span span, Block& out) {
  append(out, value.before);
  for (size_t leaf = 0; leaf < locals.size(); ++leaf) write_.assign(locals[leaf], value.leaves[leaf], span, out);
}

Exprs Splitter::frozen(const Expr& expr, Block& out) {
  Exprs result = leaves(expr, out);
  for (const Expr*& leaf : result) leaf = holder_.freeze(leaf, out);
  return result;
}

Exprs Splitter::record(const Expr& expr, const expr::RecordOf& made, Block& out) {
  Exprs values;
  for (const FieldValue& given : made.fields) values.push_back(given.value);
  const std::vector<Exprs> parts = operands(values, out, true);
  Exprs result(expr.type->leaves.size());
  for (size_t i = 0; i < parts.size(); ++i) {
    const Member& member = expr.type->members[made.fields[i].field];
    std::ranges::copy(parts[i], result.begin() + member.first_leaf);
    if (!member.type->innermost()->is_bounded()) continue;
    const int32_t checked = write_.add_local(member.type, false, expr.at);
    out.push_back(write_.statement(stmt::Let{checked, parts[i][0]}, expr.at));
    result[member.first_leaf] = write_.read(checked, expr.at);
  }
  for (size_t i = 0; i < result.size(); ++i) {
    const Leaf& leaf = expr.type->leaves[i];
    if (result[i] == nullptr) result[i] = write_.constant(leaf.type, leaf.initial, expr.at);
  }
  return result;
}

Exprs Splitter::array_of(const Expr& expr, const expr::ArrayOf& array, Block& out) {
  const std::vector<Exprs> elements = operands(array.elements, out, expr.type->leaves.size() > 1);
  return variable(expr, all_leaves(expr.type), [&](int32_t leaf) {
    expr::ArrayOf part;
    for (const Exprs& element : elements) part.elements.push_back(element[leaf]);
    return part;
  });
}

Exprs Splitter::array_fill(const Expr& expr, const expr::ArrayFill& array, Block& out) {
  const Exprs held = operands({array.element}, out, expr.type->leaves.size() > 1)[0];
  return variable(expr, all_leaves(expr.type), [&](int32_t leaf) { return expr::ArrayFill{held[leaf]}; });
}

Exprs Splitter::array_for(const Expr& expr, const expr::ArrayFor& array, Block& out) {
  const int32_t local = renumbered(array.local);
  Part element = part(*array.element);
  if (element.before.empty() && element.leaves.size() == 1) {
    return variable(expr, {}, [&](int32_t) { return expr::ArrayFor{local, array.first, element.leaves[0]}; });
  }
  // Each list fills only a part of its items, and the whole array may be copied later.
  Exprs result;
  for (const Leaf& leaf : expr.type->leaves) {
    result.push_back(expr.type->has_list ? write_.variable(leaf.type, expr.span, out)
                                         : write_.reserve(leaf.type, expr.span, out));
  }
  const Expr* first = write_.integer(array.first, expr.at);
  const Expr* index = write_.read(local, expr.at);
  if (array.first != 0) index = write_.binary(BinaryOperator::Subtract, index, first, expr.at);
  Exprs places;
  for (const Expr* whole : result) places.push_back(write_.element(whole, index, expr.at));
  Block body;
  fill(places, std::move(element), expr.span, body);
  const source::Range range{first, write_.integer(array.first + (expr.type->length - 1), expr.at), true};
  out.push_back(write_.statement(stmt::For{{range, local, nullptr, expr.span}, std::move(body)}, expr.span));
  return finish(result);
}

Exprs Splitter::choice(const Expr& expr, const expr::If& branch, Block& out) {
  const Expr* condition = single(*branch.condition, out);
  Part then = part(*branch.then);
  Part otherwise = part(*branch.otherwise);
  if (then.before.empty() && otherwise.before.empty() && then.leaves.size() == 1) {
    return variable(expr, {}, [&](int32_t) { return expr::If{condition, then.leaves[0], otherwise.leaves[0]}; });
  }
  const Exprs result = reserve(expr.type, expr.span, out);
  stmt::If made{condition};
  fill(result, std::move(then), expr.span, made.then);
  fill(result, std::move(otherwise), expr.span, made.otherwise);
  out.push_back(write_.statement(std::move(made), expr.span));
  return finish(result);
}

const Expr* Splitter::logical(const Expr& expr, const expr::Logical& logic, Block& out) {
  const Expr* left = single(*logic.left, out);
  Part right = part(*logic.right);
  if (right.before.empty()) return write_.remake(expr, expr::Logical{logic.is_and, left, right.leaves[0]});
  const Expr* result = write_.let(left, out, true);
  stmt::If rest{logic.is_and ? result : write_.negation(result)};
  fill({result}, std::move(right), expr.span, rest.then);
  out.push_back(write_.statement(std::move(rest), expr.span));
  return finish({result})[0];
}

Exprs Splitter::coalesce(const Expr& expr, const expr::Coalesce& sides, Block& out) {
  const Gap gap{write_.add_label()};
  Part value = part(*sides.value, {gap});
  Part fallback = part(*sides.fallback);
  if (value.before.empty() && fallback.before.empty() && !expr.type->is_compound()) {
    return {write_.remake(expr, expr::Coalesce{value.leaves[0], fallback.leaves[0]})};
  }
  for (const Expr*& leaf : value.leaves) {
    leaf = expr.type->is(TypeKind::Reference) ? holder_.living(leaf, expr.at, value.before, gap)
                                              : holder_.hold(leaf, Writes(program_), value.before, gap);
  }
  const Exprs result = reserve(expr.type, expr.span, out);
  stmt::Labelled found{gap.label};
  stmt::Labelled done{write_.add_label()};
  fill(result, std::move(value), expr.span, found.body);
  found.body.push_back(write_.statement(stmt::Leave{done.label}, expr.span));
  done.body.push_back(write_.statement(std::move(found), expr.span));
  fill(result, std::move(fallback), expr.span, done.body);
  out.push_back(write_.statement(std::move(done), expr.span));
  return finish(result);
}

Exprs Splitter::folded(const Expr& expr, const expr::Folded& loops, LeafRange range, Block& out, Gap gap) {
  append(out, block(loops.block));
  const Expr* has_element = single(*loops.has_element, out);
  if (gap.is_open()) {
    write_.when(write_.negation(has_element), {write_.statement(stmt::Leave{gap.label}, expr.at)}, out);
  } else if (loops.needs_element) {
    write_.check(has_element, rel::Cause::Empty, expr.at, out);
  }
  return select(*loops.value, range, out);
}

/// Those of a call that has a `var` have all been evaluated or found by now.
Exprs Splitter::arguments(int32_t function, const Exprs& written, Block& out) {
  const Function& callee = program_.as_written().functions[function];
  if (!callee.has_var_parameter()) return flat_operands(written, out);
  Exprs flat;
  for (size_t i = 0; i < written.size(); ++i) {
    const Exprs one = leaves(*written[i], out, {.is_place = callee.parameters[i].passing == Passing::InOut});
    flat.insert(flat.end(), one.begin(), one.end());
  }
  return flat;
}

Exprs Splitter::add_results(int32_t function, Span span, Exprs& arguments, Block& out) {
  const Function& callee = program_.functions[function];
  Exprs results;
  while (arguments.size() < callee.parameters.size()) {
    results.push_back(arguments.emplace_back(write_.reserve(callee.locals[arguments.size()].type, span, out)));
  }
  return finish(results);
}

Exprs Splitter::call(const Expr& expr, int32_t function, Exprs arguments, Block& out) {
  Exprs results = add_results(function, expr.span, arguments, out);
  const Type* type = results.empty() ? expr.type : program_.types.void_type();
  const Expr* made = write_.remake({{}, type, expr.span, expr.at}, expr::Call{function, std::move(arguments)});
  if (results.empty()) return {made};
  out.push_back(write_.statement(stmt::Evaluate{made}, expr.span));
  return results;
}

Exprs Splitter::field_formula(const Expr& expr, const expr::FieldFormula& formula, Block& out, Gap gap) {
  const Expr* object = single(*formula.object, out, gap);
  if (!expr.type->is_compound()) return {write_.remake(expr, expr::FieldFormula{object, formula.function})};
  return call(expr, formula.function, {holder_.living(object, expr.at, out, gap)}, out);
}

const Expr* Splitter::attempt(const Expr& expr, expr::Attempt tried, Block& out) {
  tried.arguments = arguments(tried.function, tried.arguments, out);
  add_results(tried.function, expr.span, tried.arguments, out);
  return write_.remake(expr, std::move(tried));
}

const Expr* Splitter::creation(const Expr& expr, const expr::Create& create, Block& out) {
  Exprs values;
  for (const FieldValue& given : create.fields) values.push_back(given.value);
  const std::vector<Exprs> parts = operands(values, out);
  expr::Create made{create.object_type};
  for (size_t i = 0; i < parts.size(); ++i) {
    int32_t field = first_leaves_.object_fields[create.object_type][create.fields[i].field];
    for (const Expr* leaf : parts[i]) made.fields.push_back({field++, leaf});
  }
  return write_.remake(expr, std::move(made));
}

}  // namespace relc::desugaring
