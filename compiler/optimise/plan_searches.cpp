// A loop over a kind may do nothing to the rows outside some box: those that are far away, or have another key. It then
// asks an index for the rows in the box, tests them without a branch, sorts those that pass, and runs its body for
// each. If a row has to be in some fact, it searches that relation instead, and takes the rows that the facts name.
//
// The rows that it skips could still have faulted on the way to the test. That is ruled out from the columns' peaks,
// and where it cannot be, the loop scans. It scans too wherever the runtime finds that cheaper: see
// runtime/table/search.h.
#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/boxes.h"
#include "compiler/optimise/bulk_loop.h"
#include "compiler/optimise/control.h"
#include "compiler/optimise/row_filter.h"
#include "runtime/table/search.h"

namespace relc::optimise {
namespace {

/// A key with so few values picks too many rows.
constexpr int64_t kFewValues = 16;

class SearchPlan {
 public:
  SearchPlan(const Unit& unit, Node& loop, bool follows_changes)
      : unit_(unit),
        loop_(loop),
        follows_changes_(follows_changes),
        filter_(find_row_filter(unit, loop, follows_changes)),
        once_(unit.function, filter_.flat.prelude),
        magnitudes_(unit, filter_.flat, loop.memory, once_, Magnitudes::Source::Peaks),
        boxes_(filter_.flat, magnitudes_, once_, /*takes_conditions=*/follows_changes) {
    once_.set_span(loop.span);
    find_axes();
  }

  bool can_search() const { return !axes_.empty() || join_ != nullptr; }
  /// The first thing that happens to rows which are in no box.
  Span obstacle() const { return obstacle_; }

  void write(ir::Builder& ir) {
    ir.set_span(loop_.span);
    list_ = {Space::Found, unit_.function.lists++};
    const Effects effects = unit_.effects.of(loop_.body);
    Node* end = ir.add(Op::Extent, ir::TableSize{loop_.memory});
    if (join_ != nullptr) {
      visit(ir, search_facts(ir, end, !effects.exits.empty()), ir.integer(0), {});
      return unit_.remark(loop_.span, Joined{join_->table()});
    }
    if (follows_changes_ || !effects.exits.empty()) {
      write_rounds(ir, end);
    } else {
      Node* found = search(ir, ir.integer(0), end, kind(ir, rel::SearchKind::Whole), ir.integer(0));
      // A kernel scans several times as fast as the body would.
      if (BulkLoop(unit_, loop_, flatten(unit_, {&loop_})).flat().obstacle == Obstacle::None) {
        ir.if_else(ir.not_negative(found), [&] { visit(ir, found, nullptr, {}); }, [&] { ir.keep(&loop_); });
      } else {
        visit(ir, found, ir.integer(0), {});
      }
    }
    Searched searched{.is_renewed = follows_changes_};
    for (const auto& [column, interval] : axes_) {
      const bool is_vector = field_of(column.first).type->words > 1;
      searched.columns.push_back(concat(ir::memory_name(column.first, unit_.plan.program()),
                                        is_vector ? concat('[', column.second, ']') : ""));
    }
    unit_.remark(loop_.span, searched);
  }

 private:
  using Axes = std::vector<std::pair<Box::Column, Interval>>;

  const Field& field_of(ir::Memory memory) const {
    return unit_.plan.program().object_types[memory.id].fields[memory.field];
  }

  static Node* kind(ir::Builder& ir, rel::SearchKind which) { return ir.integer(static_cast<int64_t>(which)); }

  Axes closed_sides(const Box& box) const {
    Axes axes;
    for (const auto& [column, interval] : box.columns) {
      const Type* type = field_of(column.first).type->innermost();
      const bool has_few_values = !type->is(TypeKind::Float) && __int128_t{type->high} - type->low < kFewValues;
      if (interval.low != nullptr && interval.high != nullptr && !has_few_values) axes.emplace_back(column, interval);
    }
    return axes;
  }

  /// The position of the row among the keys of a lookup whose other keys are the same for every row; or -1.
  int32_t joined_key(const Node& lookup) const {
    const ir::OperandList keys = lookup.as<ir::Find>().keys;
    const auto varies = [&](const Node* key) { return filter_.flat.varying.contains(key); };
    const auto own = std::ranges::find_if(keys, varies);
    const bool is_joined = ir::is_id_of(**own, filter_.flat.row) && std::ranges::count_if(keys, varies) == 1;
    return is_joined && !follows_changes_ ? static_cast<int32_t>(own - keys.begin()) : -1;
  }

  Node* join_of(const Box& box) const {
    const auto found = std::ranges::find_if(box.facts, [&](const auto& fact) { return joined_key(*fact.second) >= 0; });
    return found == box.facts.end() ? nullptr : found->second;
  }

  size_t strength_of(const Box& box) const { return closed_sides(box).size() + (join_of(box) != nullptr ? 1 : 0); }

  void take_in(Box& box, const FlatLoop::Guard& effect) {
    box = boxes_.hull(box, boxes_.of(effect.reached));
    if (!obstacle_.valid() && strength_of(box) == 0) obstacle_ = effect.span;
    active_.push_back(effect.reached);
  }

  void find_axes() {
    Box box{.is_empty = true};
    for (const FlatLoop::Guard& effect : filter_.effects) take_in(box, effect);
    if (strength_of(box) == 0) return;
    for (const FlatLoop::Guard& guard : filter_.flat.guards) {
      Box reached = boxes_.of(guard.reached);
      reached.only_if = nullptr;
      const bool is_inside = strength_of(boxes_.hull(box, reached)) == strength_of(box);
      Node* proof =
          is_inside || filter_.flat.running.contains(guard.condition) ? nullptr : magnitudes_.proof_of(guard.condition);
      proof == nullptr ? take_in(box, guard) : once_.leave_if(once_.negation(proof), filter_.flat.give_up);
    }
    axes_ = closed_sides(box);
    std::ranges::sort(axes_, {}, [](const auto& axis) { return std::pair(axis.second.is_point, axis.first); });
    axes_.resize(std::min<size_t>(axes_.size(), rel::kMostAxes));
    // A test of one field against constants is a state, which changes as often as it is looked at.
    if (axes_.size() == 1 && axes_[0].second.low->is_const() && axes_[0].second.high->is_const()) axes_.clear();
    if (axes_.empty()) join_ = join_of(box);
  }

  /// As `search`. A short relation is gone through whole.
  Node* search_facts(ir::Builder& ir, Node* end, bool may_stop_early) {
    const ir::Memory relation = join_->memory;
    const ir::OperandList keys = join_->as<ir::Find>().keys;
    const auto key_field = [&](int32_t key) { return ir::Memory{Space::Field, relation.id, key}; };
    const int32_t own = joined_key(*join_);
    Node* found = ir.variable(Ty::I64, ir.binary(Op::Sub, ir.integer(0), end), "found");
    ir.if_then(ir.add(ir::MaySearch{loop_.memory}), [&] {
      ir.nest(filter_.flat.give_up, [&](Node* give_up) {
        for (Node* node : filter_.flat.prelude) ir.keep(node);
        Node* facts = ir.add(Op::Extent, ir::TableSize{relation});
        Node* count = ir.variable(Ty::I64, ir.integer(-1), "facts");
        const auto ask = [&](rel::SearchKind which) {
          for (int32_t key = 0, axes = 0; key < std::ssize(keys) && axes < rel::kMostAxes; ++key) {
            if (key == own && keys.size() > 1) continue;
            ++axes;
            ir.add(ir::Axis{key_field(key), 0, key == own ? end : keys[key], key == own ? end : keys[key]});
          }
          ir.set(count, ir.add(ir::Search{list_, ir.integer(0), facts, kind(ir, which), ir.integer(0)}));
        };
        if (keys.size() > 1) {
          ir.if_then(ir.add(ir::MaySearch{relation}),
                     [&] { ask(may_stop_early ? rel::SearchKind::Early : rel::SearchKind::Whole); });
        }
        ir.if_then(ir.test(Op::Lt, ir.get(count), int64_t{0}), [&] {
          ir.leave_if(ir.test(Op::Lt, may_stop_early ? ir.integer(rel::kFewestSearchedRows) : end, facts), give_up);
          ask(rel::SearchKind::Every);
        });
        ir.leave_if(ir.test(Op::Lt, ir.get(count), int64_t{0}), give_up);
        Node* kept = ir.variable(Ty::I64, ir.integer(0), "kept");
        ir.count(ir.integer(0), ir.get(count), [&](Node* position) {
          Node* id = ir.load(Ty::I64, key_field(own), ir.integer(0), listed_row(ir, position));
          Node* row = ir.add(ir::Row{loop_.memory, id});
          ir.store(list_, ir.get(kept), nullptr, row);
          ir.set(kept, ir.binary(Op::Add, ir.get(kept), ir.to_word(ir.not_negative(row))));
        });
        ir.set(found, ir.add(ir::Order{list_, ir.get(kept)}));
      });
    });
    return ir.get(found);
  }

  /// Gives how many rows are in the list, or minus the number to scan.
  Node* search(ir::Builder& ir, Node* first, Node* end, Node* kind, Node* passed) {
    FlatLoop& flat = filter_.flat;
    Node* found = ir.variable(Ty::I64, ir.binary(Op::Sub, first, end), "found");
    ir.if_then(ir.add(ir::MaySearch{loop_.memory}), [&] {
      ir.nest(flat.give_up, [&](Node*) {
        for (Node* node : flat.prelude) ir.keep(node);
        for (const auto& [column, interval] : axes_) {
          Node* low = ir.to_word(interval.low);
          ir.add(ir::Axis{column.first, column.second, low, ir.to_word(interval.high)});
        }
        Node* count = ir.add(ir::Search{list_, first, end, kind, passed});
        ir.set(found, count);
        ir.leave_if(ir.test(Op::Le, count, int64_t{0}), flat.give_up);
        ir.set(found, ir.add(ir::Order{list_, keep_active_rows(ir, count)}));
      });
    });
    return ir.get(found);
  }

  Node* keep_active_rows(ir::Builder& ir, Node* count) {
    FlatLoop& flat = filter_.flat;
    ir::Builder each(unit_.function, flat.body);
    Node* is_active = ir.boolean(false);
    for (Node* reached : active_)
      is_active = each.binary(Op::Or, is_active, knowable_part(unit_.function, flat, reached));
    // The tests go into a mask first. A store whose address waited for one would hold up the loads of the next.
    Node* kept = ir.variable(Ty::I64, ir.integer(0), "kept");
    ir.count(
        ir.integer(0), ir.binary(Op::FloorDiv, ir.binary(Op::Add, count, kMaskBits - 1), kMaskBits), [&](Node* word) {
          Node* first = ir.binary(Op::Mul, word, kMaskBits);
          Node* mask = ir.variable(Ty::I64, ir.integer(0), "passing");
          Node* end = ir.binary(Op::Min, count, ir.binary(Op::Add, first, kMaskBits));
          ir.count(
              ir.binary(Op::Sub, ir.integer(1), end), ir.binary(Op::Sub, ir.integer(1), first), [&](Node* backward) {
                ir::Renaming renaming;
                renaming.add(flat.row, listed_row(ir, ir.binary(Op::Sub, ir.integer(0), backward)));
                for (Node* node : ir::clone(unit_.function, flat.slice({is_active}), renaming)) ir.keep(node);
                ir.set(mask, ir.binary(Op::Add, ir.binary(Op::Shl, ir.get(mask), 1), ir.to_word(renaming(is_active))));
              });
          each_set_bit(ir, ir.get(mask), [&](Node* bit) {
            ir.store(list_, ir.get(kept), nullptr, listed_row(ir, ir.binary(Op::Add, first, bit)));
            ir.set(kept, ir.binary(Op::Add, ir.get(kept), 1));
          });
        });
    return ir.get(kept);
  }

  Node* listed_row(ir::Builder& ir, Node* position) const {
    return ir.load(Ty::I64, list_, position, nullptr, {0, INT32_MAX});
  }

  /// Runs the body for the rows that were found, or else for those to be scanned from `first` on, unless that is null.
  void visit(ir::Builder& ir, Node* found, Node* first, const std::function<void(Node*)>& after_row) {
    ir.count(ir.integer(0), ir.binary(Op::Max, found, ir.binary(Op::Sub, ir.integer(0), found)), [&](Node* position) {
      Node* chosen = ir.variable(Ty::I64, first == nullptr ? nullptr : ir.binary(Op::Add, first, position));
      chosen->range = chosen->declared = {0, INT32_MAX};
      ir.if_then(ir.not_negative(found), [&] { ir.set(chosen, listed_row(ir, position)); });
      Node* row = ir.get(chosen);
      row->name = loop_.name;
      ir::Renaming renaming;
      renaming.add(&loop_, row);
      const bool may_be_dead = first != nullptr && unit_.plan.table(loop_.table()).erasable;
      ir.add(ir::If{may_be_dead ? ir.add(ir::IsLive{loop_.memory, row}) : ir.boolean(true)})->body =
          ir::clone(unit_.function, loop_.body, renaming);
      if (after_row) after_row(row);
    });
  }

  /// Each round searches the rest of the table, and gets through at least one row.
  void write_rounds(ir::Builder& ir, Node* end) {
    Node* next = ir.variable(Ty::I64, ir.integer(0), "next");
    next->range = next->declared = {0, INT32_MAX};
    Node* previous = ir.variable(Ty::I64, ir.integer(0), "previous");
    ir.block([&](Node* done) {
      ir.count(ir.integer(0), end, [&](Node* round) {
        Node* first = ir.get(next);
        ir.leave_if(ir.test(Op::Le, end, first), done);
        Node* later = kind(ir, follows_changes_ ? rel::SearchKind::Renewed : rel::SearchKind::Whole);
        Node* which = ir.select(ir.not_zero(round), later, kind(ir, rel::SearchKind::Early));
        Node* found = search(ir, first, end, which, ir.binary(Op::Sub, first, ir.get(previous)));
        ir.set(previous, first);
        ir.block([&](Node* again) {
          visit(ir, found, first, [&](Node* row) {
            if (!follows_changes_) return;
            ir.if_then(ir.not_negative(found), [&] {
              ir.set(next, ir.binary(Op::Add, row, 1));
              ir.leave(again);
            });
          });
          ir.leave_if(ir.not_negative(found), done);
          ir.set(next, ir.binary(Op::Sub, first, found));
        });
      });
    });
  }

  const Unit& unit_;
  Node& loop_;
  bool follows_changes_;
  RowFilter filter_;
  ir::Builder once_;
  Magnitudes magnitudes_;
  BoxFinder boxes_;
  std::vector<Node*> active_;  ///< A row that passes none of these tests has no effect.
  Axes axes_;
  Node* join_ = nullptr;  ///< A lookup that must find a fact, if there are no axes.
  Span obstacle_;
  ir::Memory list_;
};

/// An inner loop over rows answers for its own tests.
bool asks_for_nearness(const Region& region) {
  return std::ranges::any_of(region, [](const Node* node) {
    return node->calls(ir::Intrinsic::Near) || node->calls(ir::Intrinsic::FloatNear) ||
           node->calls(ir::Intrinsic::Reaches) || node->calls(ir::Intrinsic::FloatReaches) ||
           (node->op != Op::ForRows && (asks_for_nearness(node->body) || asks_for_nearness(node->otherwise)));
  });
}

bool write_search(const Unit& unit, Node& loop, bool is_expected, ir::Builder& ir) {
  Obstacle obstacle = Obstacle::MovesRows;
  Span cause;
  const bool moves_rows = unit.effects.of(loop.body).moved.contains(loop.table());
  for (int attempt = 0; attempt < 2 && !moves_rows; ++attempt) {
    SearchPlan plan(unit, loop, /*follows_changes=*/attempt == 1);
    if (plan.can_search()) {
      plan.write(ir);
      return true;
    }
    cause = plan.obstacle();
    obstacle = cause.valid() ? Obstacle::WorksOnFarRows : Obstacle::NoFieldBounded;
  }
  if (is_expected) unit.decline(Attempt::Search, loop.span, obstacle, cause);
  return false;
}

void plan_in(const Unit& unit, Region& region) {
  ir::Builder ir(unit.function, region);
  for (Node* node : std::exchange(region, {})) {
    const bool is_expected = node->op == Op::ForRows && asks_for_nearness(node->body);
    plan_in(unit, node->body);
    if (node->op != Op::FastForward) plan_in(unit, node->otherwise);
    if (node->op != Op::ForRows || !write_search(unit, *node, is_expected, ir)) region.push_back(node);
  }
}

}  // namespace

void plan_searches(const Unit& unit) { plan_in(unit, unit.function.body); }

}  // namespace relc::optimise
