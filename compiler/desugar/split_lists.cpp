// The elements of lists, the windows on their items, and the values in scratch vectors.
#include <utility>

#include "compiler/desugar/splitter.h"

namespace relc::desugaring {

void Splitter::add_windows(const Type& type, Exprs& parts, Block& out, Gap gap) {
  for (size_t i = 0; i < parts.size(); ++i) {
    const Leaf& leaf = type.leaves[i];
    if (!has_window(leaf) || parts[i]->is<expr::Window>()) continue;
    const Expr*& length = parts[leaf.list + rel::kListLength];
    const Expr*& start = parts[leaf.list + rel::kListStart];
    length = holder_.freeze(length, out, gap);
    start = first_leaves_.rings.contains(leaf.type->length) ? holder_.freeze(start, out) : write_.integer(0, start->at);
    parts[i] = write_.remake(*parts[i], expr::Window{parts[i], start, length});
  }
}

Exprs Splitter::list_element(const Expr& expr, const expr::ListElement& access, LeafRange range, Block& out, Use use) {
  const Span at = expr.at;
  const int64_t capacity = access.list->type->length;
  const bool is_ring = first_leaves_.rings.contains(capacity);
  Part sides[2];
  auto& [list, index] = sides;
  index = part(*access.index);
  const Expr* position = index.leaves[0] = holder_.freeze(index.leaves[0], index.before);
  const bool is_copied = !use.is_place && can_write(program_, *access.index);
  const Exprs all = is_copied ? leaves(*access.list, list.before, use)
                              : select(*access.list, all_leaves(access.list->type), list.before, use);
  list.leaves = {all[rel::kListLength], is_ring ? all[rel::kListStart] : write_.integer(0, at)};
  list.leaves.insert(list.leaves.end(), all.begin() + rel::kListItems + range.first,
                     all.begin() + rel::kListItems + range.first + range.count);
  if (use.is_place) {
    for (const Expr*& leaf : list.leaves) leaf = holder_.locate(leaf, leaf->at, list.before);
    append(out, list.before);
    append(out, index.before);
  } else {
    sequence(sides, out, use.gap, true);
  }
  if (!access.is_in_range) write_.check_index(position, list.leaves[rel::kListLength], at, out);
  if (is_ring) {
    const Expr* sum = write_.builtin(Builtin::WrappingAdd, {list.leaves[rel::kListStart], position}, at);
    position = write_.let(write_.binary(BinaryOperator::Modulo, sum, write_.integer(capacity, at), at), out);
  }
  return variable(expr, range, [&](int32_t leaf) {
    return expr::Element{list.leaves[rel::kListItems + leaf - range.first], position};
  });
}

Exprs Splitter::scratch(const Expr& expr, const expr::Scratch& work, LeafRange range, Block& out) {
  if (!expr.type->is_compound())
    return {write_.remake(expr, expr::Scratch{work.op, work.vector, flat_operands(work.operands, out)})};
  const Expr* position = holder_.freeze(single(*work.operands[0], out), out);
  Exprs parts = variable(expr, range, [&](int32_t leaf) {
    return expr::Scratch{work.op, work.vector, {write_.plus(position, expr.type->leaves[leaf].offset)}};
  });
  // They were in range when they were put there.
  for (int32_t i = 0; i < range.count; ++i) parts[i] = write_.let(parts[i], out);
  return parts;
}

}  // namespace relc::desugaring
