// The dispatch on expressions, the order of operands, and the paths into variables.
#include <algorithm>
#include <cstdlib>
#include <ranges>
#include <utility>

#include "compiler/desugar/splitter.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/visit.h"
#include "compiler/sema/walk.h"

namespace relc::desugaring {

Exprs Splitter::select(const Expr& expr, LeafRange range, Block& out, Use use) {
  const Gap gap = use.gap;
  const auto some = [&](const Exprs& all) {
    return Exprs(all.begin() + range.first, all.begin() + range.first + range.count);
  };
  const auto strict = [&] { return Exprs{rebuild(expr, out)}; };
  const auto rewritten = []() -> Exprs { std::abort(); };
  return visit_node<Exprs>(
      expr, [&](const expr::ListEdit&) { return rewritten(); }, [&](const expr::Collect&) { return rewritten(); },
      [&](const expr::Match&) { return rewritten(); }, [&](const expr::Window&) { return rewritten(); },
      [&](const expr::ListElement& access) { return list_element(expr, access, range, out, use); },
      [&](const expr::Folded& loops) { return folded(expr, loops, range, out, gap); },
      [&](const expr::Scratch& work) { return scratch(expr, work, range, out); },
      [&](const expr::Reinterpret&) { return strict(); }, [&](const expr::BigStep&) { return strict(); },
      [&](const expr::Literal&) { return Exprs{&expr}; },
      [&](const expr::Constant& read) {
        return variable(expr, range,
                        [&](int32_t leaf) { return expr::Constant{first_leaves_.constants[read.constant] + leaf}; });
      },
      [&](const expr::Global& read) {
        return variable(expr, range,
                        [&](int32_t leaf) { return expr::Global{first_leaves_.globals[read.global] + leaf}; });
      },
      [&](const expr::Local& read) {
        return variable(expr, range, [&](int32_t leaf) -> ExprNode { return *locals_[read.local][leaf]; });
      },
      [&](const expr::Field& access) { return field(expr, access, range, out, gap); },
      [&](const expr::EnumField& access) { return enum_field(expr, access, range, out, gap); },
      [&](const expr::Element& access) { return element(expr, access, range, out, use); },
      [&](const expr::RecordField& access) {
        range.first += access.record->type->members[access.field].first_leaf;
        Exprs parts = select(*access.record, range, out, use);
        // Messages quote a place from its span, and a fault is still reported where the path has it.
        for (const Expr*& leaf : parts) leaf = write_.moved_to(*leaf, {{}, nullptr, expr.span, leaf->at});
        return parts;
      },
      [&](const expr::Id&) { return Exprs{rebuild(expr, out, gap)}; },
      [&](const expr::Convert& convert) {
        if (expr.type->is_compound()) return some(frozen(*convert.value, out));
        return Exprs{rebuild(expr, out, convert.is_cast ? Gap{} : gap)};
      },
      [&](const expr::Unary&) { return strict(); }, [&](const expr::Binary&) { return strict(); },
      [&](const expr::Is&) { return strict(); }, [&](const expr::Lookup&) { return strict(); },
      [&](const expr::BuiltinCall& call) {
        if (call.builtin != Builtin::Length) return strict();
        return Exprs{write_.remake(expr, expr::BuiltinCall{call.builtin, {single(*call.arguments[0], out)}})};
      },
      [&](const expr::Compare& compare) { return Exprs{comparison(expr, compare, out)}; },
      [&](const expr::Logical& logic) { return Exprs{logical(expr, logic, out)}; },
      [&](const expr::Coalesce& sides) { return some(coalesce(expr, sides, out)); },
      [&](const expr::If& branch) { return some(choice(expr, branch, out)); },
      [&](const expr::ArrayOf& array) { return some(array_of(expr, array, out)); },
      [&](const expr::ArrayFill& array) { return some(array_fill(expr, array, out)); },
      [&](const expr::ArrayFor& array) { return some(array_for(expr, array, out)); },
      [&](const expr::RecordOf& made) { return some(record(expr, made, out)); },
      [&](const expr::Call& made) {
        return some(call(expr, made.function, arguments(made.function, made.arguments, out), out));
      },
      [&](const expr::FieldFormula& formula) { return some(field_formula(expr, formula, out, gap)); },
      [&](const expr::Attempt& tried) { return Exprs{attempt(expr, tried, out)}; },
      [&](const expr::Create& create) { return Exprs{creation(expr, create, out)}; },
      [&](const expr::Aggregate& whole) { return some(aggregate(expr, whole, out, gap)); },
      [&](const expr::Sequence& steps) {
        append(out, block(steps.block));
        return gap.is_open() ? some(frozen(*steps.value, out)) : select(*steps.value, range, out);
      });
}

Exprs Splitter::leaves(const Expr& expr, Block& out, Use use) {
  Exprs all = select(expr, all_leaves(expr.type), out, use);
  if (expr.type->has_list && !use.is_place) add_windows(*expr.type, all, out, use.gap);
  return all;
}

Splitter::Part Splitter::part(const Expr& expr, Use use) {
  Part result;
  result.leaves = leaves(expr, result.before, use);
  return result;
}

const Expr* Splitter::enclosed(const Expr& expr) {
  Block before;
  const Expr* value = single(expr, before);
  return enclose(std::move(before), value);
}

const Expr* Splitter::enclose(Block before, const Expr* value) {
  return before.empty() ? value : write_.remake(*value, expr::Sequence{std::move(before), value});
}

void Splitter::sequence(std::span<Part> parts, Block& out, Gap gap, bool holds_all) {
  Writes later(program_);
  bool must_hold = holds_all;
  for (size_t i = parts.size(); i-- > 0;) {
    Part& one = parts[i];
    for (const Expr*& leaf : one.leaves) {
      if (must_hold) leaf = holder_.hold(leaf, later, one.before, i == 0 ? gap : Gap{});
    }
    must_hold = must_hold || !one.before.empty();
    if (i > 0) later.add(one.before);
  }
  for (const Part& one : parts) append(out, one.before);
}

std::vector<Exprs> Splitter::operands(const Exprs& exprs, Block& out, bool holds_all) {
  std::vector<Part> parts;
  for (const Expr* operand : exprs) parts.push_back(part(*operand));
  sequence(parts, out, {}, holds_all);
  std::vector<Exprs> result;
  for (Part& one : parts) result.push_back(std::move(one.leaves));
  return result;
}

Exprs Splitter::flat_operands(const Exprs& exprs, Block& out) {
  Exprs flat;
  for (const Exprs& one : operands(exprs, out)) flat.insert(flat.end(), one.begin(), one.end());
  return flat;
}

const Expr* Splitter::rebuild(const Expr& expr, Block& out, Gap gap) {
  std::vector<Part> parts;
  for_each_child(expr, [&](const Expr& operand) { parts.push_back(part(operand, {parts.empty() ? gap : Gap{}})); });
  sequence(parts, out, gap);
  Expr copy = expr;
  auto next = parts.begin();
  replace_parts(copy, {.expression = [&](const Expr&) { return next++->leaves[0]; }});
  return write_.remake(expr, std::move(copy));
}

Exprs Splitter::variable(const Expr& expr, LeafRange range, const std::function<ExprNode(int32_t leaf)>& node_for) {
  Exprs result;
  for (int32_t leaf = range.first; leaf < range.first + range.count; ++leaf) {
    const Type* type = sema::plain(program_.types, expr.type->leaves[leaf].type);
    result.push_back(write_.remake({{}, type, expr.span, expr.at}, node_for(leaf)));
  }
  return result;
}

Exprs Splitter::field(const Expr& expr, const expr::Field& access, LeafRange range, Block& out, Gap gap) {
  const Expr* object = single(*access.object, out, gap);
  if (range.count > 1) object = holder_.freeze(object, out, gap);
  const int32_t first = first_leaves_.object_fields[access.object->type->declaration][access.field];
  return variable(expr, range, [&](int32_t leaf) { return expr::Field{object, first + leaf}; });
}

Exprs Splitter::enum_field(const Expr& expr, const expr::EnumField& access, LeafRange range, Block& out, Gap gap) {
  const Expr* member = single(*access.member, out, gap);
  if (range.count > 1) member = holder_.freeze(member, out, gap);
  const int32_t first = first_leaves_.enum_fields[access.member->type->declaration][access.field];
  return variable(expr, range, [&](int32_t leaf) { return expr::EnumField{member, first + leaf}; });
}

Exprs Splitter::element(const Expr& expr, const expr::Element& access, LeafRange range, Block& out, Use use) {
  Part sides[2];
  auto& [array, index] = sides;
  array.leaves = select(*access.array, range, array.before, use);
  index = part(*access.index);
  if (range.count > 1) index.leaves[0] = holder_.freeze(index.leaves[0], index.before);
  if (use.is_place && !index.before.empty()) {
    for (const Expr*& leaf : array.leaves) leaf = holder_.locate(leaf, leaf->at, array.before);
    append(out, array.before);
    append(out, index.before);
  } else {
    sequence(sides, out, use.gap);
  }
  return variable(expr, range,
                  [&](int32_t leaf) { return expr::Element{array.leaves[leaf - range.first], index.leaves[0]}; });
}

const Expr* Splitter::comparison(const Expr& expr, const expr::Compare& compare, Block& out) {
  const std::vector<Exprs> sides = operands({compare.left, compare.right}, out);
  Exprs tests;
  for (size_t leaf = 0; leaf < sides[0].size(); ++leaf) {
    tests.push_back(write_.remake(expr, expr::Compare{compare.op, sides[0][leaf], sides[1][leaf]}));
  }
  return write_.join(compare.op == Comparison::Equal, tests);
}

}  // namespace relc::desugaring
