// `==` and `hash` look at what a value holds: the elements of a list, and the fields of a union's own case.
#include <algorithm>
#include <functional>
#include <utility>

#include "compiler/desugar/expander.h"

namespace relc::desugaring {
namespace {

/// Writes the code for one part of each of some values, and says whether that settles all that is inside it.
using PartVisitor = std::function<bool(const Exprs& parts, Block& out)>;

/// Goes through values of one type side by side, in the order in which the first is printed.
void each_part(Writer& write, const Exprs& values, Span at, Block& out, const PartVisitor& visit) {
  if (visit(values, out)) return;
  const Type& type = *values[0]->type;
  const auto visit_inside = [&](const std::function<const Expr*(const Expr*)>& part_of, Block& block) {
    Exprs parts;
    for (const Expr* value : values) parts.push_back(part_of(value));
    each_part(write, parts, at, block, visit);
  };
  const auto visit_members = [&](int64_t first, int64_t count, Block& block) {
    for (auto member = static_cast<int32_t>(first); member < first + count; ++member) {
      visit_inside([&](const Expr* value) { return write.member(value, member, at); }, block);
    }
  };
  if (type.is(TypeKind::List) || type.is(TypeKind::Union)) visit_members(0, 1, out);
  if (type.element != nullptr) {
    const Expr* index = write.counter(at);
    Block body;
    visit_inside([&](const Expr* value) { return write.element(value, index, at); }, body);
    write.count(index, write.integer(0, at), write.length(values[0], at), std::move(body), at, out);
  } else if (type.is(TypeKind::Union)) {
    const std::vector<UnionCase>& cases = write.program().unions[type.declaration].cases;
    for (int64_t which = 0; which < std::ssize(cases); ++which) {
      if (cases[which].fields.empty()) continue;
      Block fields;
      visit_members(cases[which].first_member, std::ssize(cases[which].fields), fields);
      write.when(
          write.compare(Comparison::Equal, write.member(values[0], rel::kUnionCase, at), write.integer(which, at), at),
          fields, out);
    }
  } else {
    visit_members(0, std::ssize(type.members), out);
  }
}

/// The other cases of a union hold their defaults, which equal themselves unless one is NaN.
bool compares_by_leaves(const Type& type) {
  const Type& inner = *type.innermost();
  const auto is_nan = [](Word word) { return rel::canonical_float(word) == rel::kCanonicalNan; };
  const auto starts_as_nan = [&](const Leaf& leaf) {
    return leaf.scalar()->is(TypeKind::Float) && std::ranges::any_of(leaf.initial, is_nan);
  };
  if (inner.has_list || (inner.is(TypeKind::Union) && std::ranges::any_of(inner.leaves, starts_as_nan))) return false;
  return std::ranges::all_of(inner.members, [](const Member& member) { return compares_by_leaves(*member.type); });
}

/// With one zero and one NaN, and 0 for an object that is gone.
const Expr* hashed_word(Writer& write, const Expr* scalar, Span at) {
  if (scalar->type->is(TypeKind::Reference)) return write.make(expr::Id{scalar}, write.types().integer(), at);
  if (!scalar->type->is(TypeKind::Float)) return write.word(scalar);
  const Expr* number = write.choice(write.compare(Comparison::Equal, scalar, scalar, at), write.word(scalar),
                                    write.integer(rel::kCanonicalNan, at));
  return write.choice(write.compare(Comparison::Equal, scalar, write.initial(scalar->type, at), at),
                      write.integer(0, at), number);
}

}  // namespace

const Expr* expand_equality(Rewriter& write, const Expr& expr, const expr::Compare& compare) {
  if (compares_by_leaves(*compare.left->type)) return nullptr;
  const Span at = expr.at;
  const bool is_equal = compare.op == Comparison::Equal;
  Block steps;
  const Exprs sides = write.hold_all({compare.left, compare.right}, steps);
  const Expr* result = write.let(write.truth(!is_equal, at), steps, true);
  stmt::Labelled tests{write.add_label()};
  each_part(write, sides, at, tests.body, [&](const Exprs& parts, Block& out) {
    if (!compares_by_leaves(*parts[0]->type)) return false;
    write.when(write.compare(Comparison::NotEqual, parts[0], parts[1], at),
               {write.statement(stmt::Leave{tests.label}, at)}, out);
    return true;
  });
  write.assign(result, write.truth(is_equal, at), at, tests.body);
  write.add(std::move(tests), at, steps);
  return write.sequence(std::move(steps), result);
}

/// The hash of some words and one more is the hash of the sum of that one and the hash of the others.
const Expr* expand_hash(Rewriter& write, const Expr& expr, const expr::BuiltinCall& call) {
  if (std::ranges::none_of(call.arguments, [](const Expr* one) { return one->type->is_compound(); })) return nullptr;
  const Span at = expr.at;
  Block steps;
  const Exprs values = write.hold_all(call.arguments, steps);
  const Expr* hash = write.variable(expr.type, at, steps);
  for (const Expr* value : values) {
    each_part(write, {value}, at, steps, [&](const Exprs& parts, Block& out) {
      if (!parts[0]->type->is_scalar()) return false;
      const Expr* sum = write.builtin(Builtin::WrappingAdd, {hash, hashed_word(write, parts[0], at)}, at);
      write.assign(hash, write.builtin(Builtin::Hash, {sum}, at), at, out);
      return true;
    });
  }
  return write.sequence(std::move(steps), hash);
}

}  // namespace relc::desugaring
