// Loops over rows.
#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/lower/lanes.h"
#include "compiler/lower/lowerer.h"

namespace relc::lower {

void FunctionLowerer::leave(const Node& old) {
  for (auto open = opened_.rbegin(); open->block != old.target; ++open) {
    if (open->old_pin != nullptr) runtime(Intrinsic::Unpin, {number(open->table), open->old_pin});
  }
  ir_.leave(value(old.target));
}

void FunctionLowerer::save_columns(const Node& loop) {
  const auto saved = undo_.saved_columns.find(&loop);
  if (saved == undo_.saved_columns.end()) return;
  for (const auto& column : saved->second) {
    if_needed(column.second,
              [&] { need_memory(runtime(Intrinsic::JournalColumn, {number(column.first)}), loop.span); });
  }
}

/// Reads the addresses of the columns that an innermost loop uses, and cannot move, ahead of it. A C compiler would
/// not, past a branch or a call.
void FunctionLowerer::hold_columns(const Node& loop) {
  if (loop.op != Op::ForRows) return;
  std::set<int32_t> growing;
  bool is_innermost = true;
  ir::each_node(loop.body, [&](const Node* inner) {
    is_innermost &= inner->op != Op::Call && !ir::has_trait(inner->op, ir::kLoop);
    if (inner->op == Op::Spawn || inner->op == Op::Insert) growing.insert(inner->table());
  });
  if (!is_innermost) return;
  ir::each_node(loop.body, [&](const Node* inner) {
    if (!ir::is_access(*inner) || inner->memory.space != Space::Field) return;
    if (growing.contains(inner->table()) || !ir::element_of(*inner)->is_const()) return;
    Node* index = column_of(*inner);
    held_columns_[static_cast<int32_t>(index->constant())] = column(index);
  });
}

/// Tells the runtime of the rows that every iteration makes, so that their tables grow once.
void FunctionLowerer::expect_rows(const Node& loop, const std::function<Node*()>& iterations) {
  constexpr int64_t kMostRows = INT32_MAX;
  std::map<int32_t, int64_t> each_iteration;
  const std::function<void(const ir::Region&, int64_t)> count = [&](const ir::Region& nodes, int64_t times) {
    for (const Node* node : nodes) {
      if (node->op == Op::Spawn || node->op == Op::Insert) {
        each_iteration[node->table()] = std::min(each_iteration[node->table()] + times, kMostRows);
      }
      // A `link` makes its fact only if there is none, which is the likely case in a loop.
      if (node->op == Op::If && node->as<ir::If>().hints.is_link) {
        count(node->body, times);
        count(node->otherwise, times);
      }
      if (node->op != Op::For) continue;
      const auto inner = node->as<ir::For>();
      if (!inner.first->is_const(0) || !inner.end->is_const()) continue;
      count(node->body, std::min(times * std::clamp<int64_t>(inner.end->constant(), 0, kMostRows), kMostRows));
    }
  };
  count(loop.body, 1);
  if (each_iteration.empty()) return;
  const optimise::Effects effects = module_.effects.of(loop.body);
  if (!effects.exits.empty()) return;
  Node* most_iterations = ir_.binary(Op::Min, ir_.binary(Op::Max, iterations(), int64_t{0}), kMostRows);
  for (const auto& [table, rows] : each_iteration) {
    if (!effects.erased.contains(table))
      runtime(Intrinsic::ExpectRows, {number(table), ir_.binary(Op::Mul, most_iterations, rows)});
  }
}

void FunctionLowerer::row_loop(const Node& old) {
  if (tracing_ == Tracing::Off && lane_ == nullptr && can_share_rows(old, plan_)) return share_rows(old);
  const int32_t table = old.table();
  const optimise::Effects effects = module_.effects.of(old.body);
  // A spawn may drop dead rows to make room, which must not move those that the loop has yet to visit.
  const bool pins = effects.moved.contains(table);
  if (pins) opened_.push_back({.table = table, .old_pin = runtime(Intrinsic::Pin, {number(table)})});
  save_columns(old);
  hold_columns(old);
  if (old.op == Op::ForRows) expect_rows(old, [&] { return runtime(Intrinsic::Count, {number(table)}); });
  if (old.op == Op::ForMatches) {
    visit_matches(old, effects.changes_table(table));
  } else if (!effects.exits.empty() && plan_.table(table).erasable && tracing_ == Tracing::Off && lane_ == nullptr) {
    Node* first = runtime(Intrinsic::FirstRow, {number(table)});
    visit_rows(old, first, runtime(Intrinsic::Rows, {number(table)}));
  } else {
    visit_rows_by_distance(old, effects);
  }
  held_columns_.clear();
  if (!pins) return;
  runtime(Intrinsic::Unpin, {number(table), opened_.back().old_pin});
  opened_.pop_back();
}

/// A short loop that follows keys is written twice. While their tables' IDs have no gaps, a row is a subtraction, and
/// the loop makes no call that would keep it from holding its columns in registers.
void FunctionLowerer::visit_rows_by_distance(const Node& old, const optimise::Effects& effects) {
  constexpr int64_t kLargestCopiedLoop = 48;
  std::set<int32_t> tables;
  bool is_short = tracing_ == Tracing::Off && !ir::is_row_loop(old, ir::RowLoopRole::Fallback) &&
                  ir::size_of(old.body) <= kLargestCopiedLoop;
  ir::each_node(old.body, [&](const Node* inner) {
    is_short &= !ir::has_trait(inner->op, ir::kLoop);
    if (is_row_of_key(*inner) && !effects.changes_table(inner->table())) tables.insert(inner->table());
  });
  if (!is_short || tables.empty()) return visit_rows(old);
  Node* gapless = ir_.boolean(true);
  for (const int32_t table : tables) {
    first_ids_[table] = runtime(Intrinsic::GaplessFrom, {number(table)});
    gapless = ir_.binary(Op::And, gapless, ir_.not_zero(first_ids_[table]));
  }
  const auto by_lookup = [&] {
    first_ids_.clear();
    visit_rows(old);
  };
  ir_.if_else(gapless, [&] { visit_rows(old); }, by_lookup);
}

void FunctionLowerer::visit_rows(const Node& old, Node* first, Node* end) {
  if (first == nullptr) return visit_rows(old, number(0), runtime(Intrinsic::Rows, {number(old.table())}));
  ir_.count(first, end, [&](Node* row) {
    values_[&old] = row;
    row->name = old.name;
    if (ir::is_fallback(old)) row->set(&ir::For::role, ir::CountRole::Fallback);
    if (ir::is_row_loop(old, ir::RowLoopRole::Masked)) {
      region(old.body);
      for (Node* branch : row->body) {
        if (branch->op != Op::If) continue;
        ir::BranchHints hints = branch->as<ir::If>().hints;
        hints.is_one_jump = true;
        branch->set(&ir::If::hints, hints);
      }
      return;
    }
    if (old.op == Op::Bulk || !plan_.table(old.table()).erasable) return region(old.body);
    if_live(old, row);
  });
}

/// Compaction keeps most rows live.
void FunctionLowerer::if_live(const Node& loop, Node* row) {
  ir_.block([&](Node* next) {
    Node* is_dead = ir_.negation(table_column(loop.table(), rel::kLiveColumn, row));
    ir_.if_rarely(is_dead, [&] { ir_.leave(next); });
    region(loop.body);
  });
}

/// If the body can change the table, the chain may lead through erased rows, and on to rows newer than the loop.
void FunctionLowerer::visit_matches(const Node& old, bool may_change) {
  const auto loop = old.as<ir::ForMatches>();
  Node* index = number(plan_.table(old.table()).indexes[loop.index].column);
  Node* wanted = loop.keys.size() == 1
                     ? value(loop.keys.front())
                     : runtime(Intrinsic::HashKeys, {number(std::ssize(loop.keys)), key_words(loop.keys)});
  Node* last = may_change ? ir_.binary(Op::Sub, runtime(Intrinsic::Rows, {number(old.table())}), 1) : nullptr;
  Node* cursor = ir_.variable(Ty::I64, runtime(Intrinsic::First, {index, wanted}), "match");
  ir_.loop([&](Node* done) {
    Node* row = values_[&old] = ir_.get(cursor);
    row->name = old.name;
    ir_.leave_if(ir_.test(Op::Lt, row, int64_t{0}), done);
    if (may_change) {
      ir_.leave_if(ir_.test(Op::Lt, last, row), done);
      if_live(old, row);
    } else {
      region(old.body);
    }
    ir_.set(cursor, runtime(Intrinsic::Next, {index, row}));
  });
}

}  // namespace relc::lower
