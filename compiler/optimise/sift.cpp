// A loop with a rare branch mispredicts it. Sifting takes a batch of rows at a time: a kernel finishes those that
// neither take the branch nor fail, and flags the others, for which the body then runs as it stands.
#include "compiler/optimise/bulk_loop.h"
#include "compiler/optimise/describe.h"
#include "runtime/table/intrinsics.h"

namespace relc::optimise {
namespace {

void write_batch(const Unit& unit, const Node& loop, BulkLoop& bulk, ir::Builder& ir, Node* first, Node* end) {
  const ir::Memory flags = unit.function.add_array(rel::kSiftRows, rel::Storage::U8);
  const ir::Memory flagged = unit.function.add_array(rel::kSiftRows + 4, rel::Storage::U16);
  Node* back = ir.binary(Op::Sub, ir.integer(0), first);
  bulk.limit_to(first, end);
  bulk.update_rows(ir, {bulk.flat().escapes}, [&](const ir::Renaming& in_loop) {
    ir.store(flags, ir.binary(Op::Add, in_loop(bulk.flat().row), back), nullptr, in_loop(bulk.flat().escapes));
  });
  const std::vector<Node*> arguments = {ir.add(ir::Address{flags, ir.integer(0)}), ir.binary(Op::Sub, end, first),
                                        ir.add(ir::Address{flagged, ir.integer(0), ir::Lending::Fills})};
  Node* count = ir.add(Op::Service, ir::IntrinsicCall{ir::Intrinsic::ListFlagged, arguments}, Ty::I64);
  count->name = kFlaggedName;
  ir.count(ir.integer(0), count, [&](Node* position) {
    Node* offset = ir.load(Ty::I64, flagged, position, nullptr, {0, rel::kSiftRows - 1});
    offset->name = kFlaggedName;
    Node* row = ir.binary(Op::Add, first, offset);
    row->name = loop.name;
    ir::Renaming renaming;
    renaming.add(&loop, row);
    Node* is_live = unit.plan.table(loop.table()).erasable ? ir.add(ir::IsLive{loop.memory, row}) : ir.boolean(true);
    ir.add(ir::If{is_live})->body = ir::clone(unit.function, loop.body, renaming);
  });
}

}  // namespace

bool write_sifted(const Unit& unit, Node& loop, ir::Builder& ir) {
  const auto has_side_effect = [](const Node& node) { return side_effect_of(node) != Obstacle::None; };
  if (!ir::any_node(loop.body, has_side_effect)) return false;
  BulkLoop bulk(unit, loop, flatten_to_sift(unit, loop));
  const FlatLoop& flat = bulk.flat();
  const bool has_work =
      !flat.fields.empty() || !flat.totals.empty() || unit.effects.of(loop).erased.contains(loop.table());
  if (flat.obstacle != Obstacle::None || !has_work) return false;
  ir.block([&](Node* done) {
    const bool may_give_up = bulk.attempt(ir, done, [&] {
      Node* rows = ir.add(Op::Extent, ir::TableSize{loop.memory});
      Node* batches = ir.binary(Op::FloorDiv, ir.binary(Op::Add, rows, rel::kSiftRows - 1), rel::kSiftRows);
      ir.count(ir.integer(0), batches, [&](Node* batch) {
        Node* first = ir.binary(Op::Mul, batch, rel::kSiftRows);
        write_batch(unit, loop, bulk, ir, first, ir.binary(Op::Min, ir.binary(Op::Add, first, rel::kSiftRows), rows));
      });
    });
    loop.set(&ir::ForRows::role, ir::RowLoopRole::Fallback);
    if (may_give_up) ir.keep(&loop);
  });
  unit.remark(loop.span, Sifted{});
  return true;
}

}  // namespace relc::optimise
