// One pass finds how many iterations every row gets through, and changes nothing. A second moves each row on by that
// many. So if a row fails, it is the loop as it was written that meets the failure, in its first iteration.
// Rows may add to totals, if the first pass shows that no order of the additions could take one past its limits.
#include "compiler/optimise/row_by_row.h"

#include <algorithm>

#include "compiler/ir/infer_range.h"
#include "compiler/optimise/invariants.h"
#include "compiler/optimise/totals.h"

namespace relc::optimise {
namespace {

/// Below these, stepping every row at once is quicker.
constexpr int64_t kFewestForEachRow = 1 << 15;
constexpr int64_t kFewestRows = 8;
constexpr int64_t kLargestBody = 300;

class RowByRow {
 public:
  RowByRow(const Unit& unit, Node& loop)
      : unit_(unit), loop_(loop), effects_(unit.effects.of(loop.body)), invariants_(unit, loop, effects_) {}

  bool has_form() {
    if (!effects_.exits.empty() || loop_.range.high < kFewestForEachRow || ir::size_of(loop_.body) > kLargestBody)
      return false;
    for (Node* node : loop_.body) {
      const bool stores_fields =
          node->op == Op::ForRows && ir::any_node(node->body, [](const Node& inner) { return inner.op == Op::Store; });
      (stores_fields ? tables_[node->table()] : rest_).push_back(node);
    }
    const Effects rest = unit_.effects.of(rest_);
    Region all;
    for (const auto& [table, loops] : tables_) all.insert(all.end(), loops.begin(), loops.end());
    std::optional<Totals> totals = find_totals(all, effects_.writes);
    if (!totals) return false;
    totals_ = std::move(*totals);
    for (const auto& [table, loops] : tables_) {
      const Effects own = unit_.effects.of(loops);
      const auto is_shared = [&](ir::Memory memory) { return rest.touches(memory); };
      const auto is_disturbed = [&](ir::Memory memory) { return rest.writes.contains(memory); };
      if (std::ranges::any_of(own.writes, is_shared) || std::ranges::any_of(own.reads, is_disturbed)) return false;
      if (!std::ranges::all_of(loops, [&](const Node* rows) { return keeps_to_its_row(*rows); })) return false;
    }
    return !tables_.empty();
  }

  void write(ir::Builder& ir) {
    ir.set_span({});  // The author wrote no such loops, and needs no remarks on them.
    Node* iterations = loop_.as<ir::For>().end;
    Node* rows = ir.integer(0);
    for (const auto& [table, loops] : tables_)
      rows = ir.binary(Op::Add, rows, ir.add(Op::Count, ir::TableSize{loops[0]->memory}));
    Node* safe = ir.variable(Ty::I64, ir.integer(0), "safe");
    Node* pays = ir.binary(Op::And, ir.test(Op::Le, ir.integer(kFewestForEachRow), iterations),
                           ir.test(Op::Le, ir.integer(kFewestRows), rows));
    ir.if_rarely(pays, [&] {
      for (Node* value : outer_values_) hoisted_.add(value, invariants_.hoist(ir, value));
      ir.set(safe, iterations);
      movement_ = ir.variable(Ty::I64, ir.integer(0), "movement");
      for (const auto& [table, loops] : tables_) advance_rows(ir, loops, safe, /*keeps=*/false);
      ir.set(safe, ir.select(stay_within_limits(ir), ir.get(safe), ir.integer(0)));
      if (!rest_.empty()) {
        ir.count(ir.integer(0), ir.get(safe), [&](Node*) {
          ir::Renaming renaming;
          for (Node* node : ir::clone(unit_.function, rest_, renaming)) ir.keep(node);
        });
      }
      for (const auto& [table, loops] : tables_) advance_rows(ir, loops, safe, /*keeps=*/true);
    });
    Node* done = ir.binary(Op::Max, ir.get(safe), int64_t{0});
    loop_.set(&ir::For::end, ir.binary(Op::Sub, ir.binary(Op::Max, iterations, done), done));
  }

 private:
  using Slot = Totals::Slot;

  static Slot slot_of(const Node& access) { return {access.memory, ir::element_of(access)->constant()}; }
  bool is_state(const Node& node) const {
    return ir::is_access(node) && (node.memory.space == Space::Field || node.memory.space == Space::Global) &&
           effects_.writes.contains(node.memory);
  }

  Node* stay_within_limits(ir::Builder& ir) const {
    Node* holds = ir.boolean(true);
    Node* movement = ir.get(movement_);
    for (const auto& [slot, limit] : totals_.limits) {
      Node* start = ir.load(Ty::I64, slot.first, ir.integer(slot.second), nullptr);
      for (const Op op : {Op::Add, Op::Sub}) {
        Node* fits = ir.negation(ir.test(ir::overflow_test_of(op), start, movement));
        holds = ir.binary(Op::And, holds, ir.binary(Op::And, fits, ir.within(ir.binary(op, start, movement), limit)));
      }
    }
    return holds;
  }

  void add_movement(ir::Builder& ir, Node* term, Node* failed) const {
    Node* size = ir.binary(Op::Max, term, ir.binary(Op::Sub, ir.integer(0), term));
    Node* before = ir.get(movement_);
    ir.if_rarely(ir.test(Op::Lt, size, int64_t{0}), [&] { ir.leave(failed); });
    ir.if_rarely(ir.test(Op::AddOverflows, before, size), [&] { ir.leave(failed); });
    ir.set(movement_, ir.binary(Op::Add, before, size));
  }

  /// A row whose values lie on no polynomials would step by itself, with no vectors.
  static bool can_be_skipped(const Node& node, const std::set<const Node*>& varying) {
    const auto varies = [&](const Node* operand) { return varying.contains(operand); };
    if (!ir::has_trait(node.op, ir::kPure) || std::ranges::none_of(node.operands(), varies) || node.type == Ty::Bool)
      return true;
    if (node.type == Ty::F32) return false;
    if (node.op == Op::Mul) return !varies(node.left()) || !varies(node.right());
    if (node.op == Op::FloorDiv || node.op == Op::FloorMod) return node.right()->is_const();
    return node.op == Op::Add || node.op == Op::Sub || node.op == Op::Min || node.op == Op::Max ||
           node.op == Op::Select || node.op == Op::Resize;
  }

  bool keeps_to_its_row(const Node& rows) {
    std::set<const Node*> own = {&rows};
    std::set<const Node*> varying;
    return !ir::any_node(rows.body, [&](const Node& node) {
      own.insert(&node);
      for (Node* operand : node.operands()) {
        if (own.contains(operand) || operand->is_const()) continue;
        if (!invariants_.has(operand)) return true;
        outer_values_.push_back(operand);
      }
      if (!can_be_skipped(node, varying)) return true;
      const auto varies = [&](const Node* operand) { return varying.contains(operand); };
      if (is_state(node) || node.op == Op::Get || std::ranges::any_of(node.operands(), varies)) varying.insert(&node);
      if (is_state(node) && node.memory.space == Space::Global) return false;
      if (is_state(node)) return ir::row_of(node) != &rows || !ir::element_of(node)->is_const();
      if (node.op == Op::Get || node.op == Op::Set || node.op == Op::Break) return !own.contains(node.target);
      if (node.op == Op::Check || node.op == Op::Fail) return false;
      return ir::has_trait(node.op, ir::kWrites | ir::kFails | ir::kLoop) || node.op == Op::Atomic ||
             node.op == Op::Call;
    });
  }

  /// Puts variables in place of the row's fields, and a jump in place of each failure.
  void copy(ir::Builder& ir, const Region& region, ir::Renaming& renaming, const std::map<Slot, Node*>& fields,
            Node* failed, bool keeps) {
    for (Node* node : region) {
      if (!keeps && totals_.terms.contains(node)) add_movement(ir, renaming(totals_.terms.at(node)), failed);
      if (totals_.outcomes.contains(node)) {
        renaming.add(node, ir.boolean(totals_.outcomes.at(node)));
      } else if (is_state(*node) && node->op == Op::Load) {
        renaming.add(node, ir.get(fields.at(slot_of(*node))));
      } else if (is_state(*node)) {
        ir.set(fields.at(slot_of(*node)), renaming(ir::stored_value(*node)));
      } else if (node->op == Op::Check) {
        ir.if_rarely(ir.negation(renaming(ir::condition_of(*node))), [&] { ir.leave(failed); });
      } else if (node->op == Op::Fail) {
        ir.leave(failed);
      } else {
        Node* made = ir::shallow_copy(unit_.function, *node, renaming);
        renaming.add(node, made);
        ir.keep(made);
        ir.fill(made->body, [&] { copy(ir, node->body, renaming, fields, failed, keeps); });
        ir.fill(made->otherwise, [&] { copy(ir, node->otherwise, renaming, fields, failed, keeps); });
      }
    }
  }

  void advance_rows(ir::Builder& ir, const Region& loops, Node* safe, bool keeps) {
    ir.nest(ir.make(ir::ForRows{loops[0]->memory}), [&](Node* row) {
      const auto row_for = [&](ir::Memory memory) { return memory.space == Space::Field ? row : nullptr; };
      std::map<Slot, Node*> fields;
      ir::each_node(loops, [&](const Node* node) {
        if (!is_state(*node) || fields.contains(slot_of(*node))) return;
        const Ty type = node->op == Op::Load ? node->type : ir::stored_value(*node)->type;
        fields[slot_of(*node)] =
            ir.variable(type, ir.load(type, node->memory, ir::element_of(*node), row_for(node->memory)));
      });
      Node* done = ir.variable(Ty::I64, ir.integer(0), "done");
      ir.block([&](Node* failed) {
        ir.count(ir.integer(0), ir.get(safe), [&](Node*) {
          ir::Renaming renaming = hoisted_;
          for (const Node* rows : loops) {
            renaming.add(rows, row);
            copy(ir, rows->body, renaming, fields, failed, keeps);
          }
          if (!keeps) ir.set(done, ir.binary(Op::Add, ir.get(done), 1));
        });
      });
      if (!keeps) return ir.set(safe, ir.get(done));
      for (const auto& [slot, variable] : fields)
        ir.store(slot.first, ir.integer(slot.second), row_for(slot.first), ir.get(variable));
    });
  }

  const Unit& unit_;
  Node& loop_;
  Effects effects_;
  Invariants invariants_;
  std::map<int32_t, Region> tables_;  ///< The loops that store to each.
  Region rest_;
  Totals totals_;
  Node* movement_ = nullptr;  ///< A variable: the sum of the magnitudes of all that is added to any total.
  std::vector<Node*> outer_values_;
  ir::Renaming hoisted_;
};

}  // namespace

bool repeat_row_by_row(const Unit& unit, ir::Builder& ir, Node& loop) {
  RowByRow turned(unit, loop);
  if (!turned.has_form()) return false;
  turned.write(ir);
  return true;
}

}  // namespace relc::optimise
