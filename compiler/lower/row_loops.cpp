// Loops over rows.
#include <algorithm>

#include "compiler/lower/bulk_kernel.h"
#include "compiler/lower/kernel_writer.h"
#include "compiler/lower/sift.h"

namespace relc::lower {

void KernelWriter::leave(const Node& old) {
  for (auto open = opened_.rbegin(); open->block != old.target; ++open) {
    if (open->old_pin != nullptr) runtime("rel_unpin", Ty::Void, {number(open->table), open->old_pin});
  }
  ir_.leave(value(old.target));
}

void KernelWriter::save_columns(const Node& loop) {
  const auto saved = undo_.saved_columns.find(&loop);
  if (saved == undo_.saved_columns.end()) return;
  for (const int32_t index : saved->second)
    need_memory(runtime("rel_journal_column", Ty::I64, {number(index)}), loop.span);
}

/// Tells the runtime of the rows that every turn makes, so that their tables grow once.
void KernelWriter::expect_rows(const Node& loop, const std::function<Node*()>& turns) {
  constexpr int64_t kMostRows = INT32_MAX;
  std::map<int32_t, int64_t> each_turn;
  const std::function<void(const ir::Region&, int64_t)> count = [&](const ir::Region& nodes, int64_t times) {
    for (const Node* node : nodes) {
      if (node->op == Op::Spawn || node->op == Op::Insert) {
        each_turn[node->slot.id] = std::min(each_turn[node->slot.id] + times, kMostRows);
      }
      // A `link` makes its fact only if there is none, which is the likely case in a loop.
      if (node->op == Op::If && node->args[0]->args.size() == 2 && node->args[0]->args[1]->op == Op::Find)
        count(node->otherwise, times);
      if (node->op == Op::If && node->args[0]->args.size() == 2 && node->args[0]->args[0]->op == Op::Find)
        count(node->body, times);
      if (node->op != Op::For || !node->args[0]->is_const(0) || !node->args[1]->is_const()) continue;
      count(node->body, std::min(times * std::clamp<int64_t>(node->args[1]->number, 0, kMostRows), kMostRows));
    }
  };
  count(loop.body, 1);
  if (each_turn.empty()) return;
  const optimise::Effects effects = module_.effects.of(loop.body);
  if (!effects.exits.empty()) return;
  Node* most_turns = ir_.binary(Op::Min, ir_.binary(Op::Max, turns(), int64_t{0}), kMostRows);
  for (const auto& [table, rows] : each_turn) {
    if (!effects.erased.contains(table))
      runtime("rel_expect_rows", Ty::Void, {number(table), ir_.binary(Op::Mul, most_turns, rows)});
  }
}

void KernelWriter::row_loop(const Node& old) {
  const int32_t table = old.slot.id;
  const optimise::Effects effects = module_.effects.of(old.body);
  // A spawn may drop dead rows to make room, which must not move those that the loop has yet to visit.
  const bool pins = effects.moved.contains(table);
  if (pins) opened_.push_back({.table = table, .old_pin = runtime("rel_pin", Ty::I64, {number(table)})});
  save_columns(old);
  if (old.op == Op::ForRows) expect_rows(old, [&] { return runtime("rel_count", Ty::I64, {number(table)}); });
  if (old.op == Op::ForMatches) {
    visit_matches(old, effects.changes_table(table));
  } else if (tracing_ == Tracing::Off && can_sift(old, plan_, undo_, module_.effects)) {
    sift(old);
  } else {
    visit_rows(old);
  }
  if (!pins) return;
  runtime("rel_unpin", Ty::Void, {number(table), opened_.back().old_pin});
  opened_.pop_back();
}

void KernelWriter::visit_rows(const Node& old) {
  ir_.count(number(0), runtime("rel_rows", Ty::I64, {number(old.slot.id)}), [&](Node* row) {
    values_[&old] = row;
    row->name = old.name;
    if (old.op == Op::ForRows && old.number == ir::kDeadRowsToo) {
      region(old.body);
      for (Node* branch : row->body) branch->number |= branch->op == Op::If ? ir::kOneJump : 0;
      return;
    }
    if (old.op == Op::Bulk || !plan_.table(old.slot.id).erasable) return region(old.body);
    ir_.if_then(table_column(old.slot.id, rel::kLiveColumn, row), [&] { region(old.body); });
  });
}

/// If the body can change the table, the chain may lead through erased rows, and on to rows newer than the loop.
void KernelWriter::visit_matches(const Node& old, bool may_change) {
  Node* key = number(plan_.field(old.slot.id, old.slot.field).column);
  Node* last = may_change ? ir_.binary(Op::Sub, runtime("rel_rows", Ty::I64, {number(old.slot.id)}), 1) : nullptr;
  Node* cursor = ir_.variable(Ty::I64, runtime("rel_first", Ty::I64, {key, value(old.args[0])}), "match");
  ir_.block([&](Node* done) {
    ir_.nest(ir_.make(Op::Loop, Ty::Void), [&](Node*) {
      Node* row = values_[&old] = ir_.get(cursor);
      row->name = old.name;
      ir_.leave_if(ir_.test(Op::Lt, row, int64_t{0}), done);
      if (may_change) {
        ir_.leave_if(ir_.test(Op::Lt, last, row), done);
        ir_.if_then(table_column(old.slot.id, rel::kLiveColumn, row), [&] { region(old.body); });
      } else {
        region(old.body);
      }
      ir_.set(cursor, runtime("rel_next", Ty::I64, {key, row}));
    });
  });
}

void KernelWriter::add_inputs(const KernelInputs& inputs, std::vector<Node*>& args) {
  for (const int32_t index : inputs.columns) args.push_back(column(number(index)));
  for (const Node* free : inputs.values) args.push_back(value(free));
}

void KernelWriter::bulk(const Node& old) {
  save_columns(old);
  if (tracing_ != Tracing::Off) return visit_rows(old);
  ir::Function& function = module_.start(source_, "", ir::Role::Kernel);
  const KernelInputs inputs = write_bulk_kernel(old, plan_, function);
  std::vector<Node*> args = {runtime("rel_rows", Ty::I64, {number(old.slot.id)})};
  add_inputs(inputs, args);
  if (!inputs.totals.empty()) args.push_back(buffer(std::ssize(inputs.totals)));
  ir_.emit(Op::Call, Ty::Void, args)->callee = &module_.finish_kernel(function, source_.name);
  for (int64_t index = 0; index < std::ssize(inputs.totals); ++index) {
    Node* total = value(inputs.totals[index]);
    ir_.set(total, read({Space::Local, -1}, {args.back(), number(index), rel::Storage::I64}, total->type));
  }
}

}  // namespace relc::lower
