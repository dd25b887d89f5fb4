// A bulk loop cannot fail, so it needs no undo. That is shown before it starts: from the bounds on its columns where
// they are enough, and otherwise by a pass that only reads. If it cannot be shown, the loops run as they were written,
// and find the exact failure.
#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/optimise/magnitudes.h"

namespace relc::optimise {
namespace {

constexpr size_t kMostFusedLoops = 32;

/// Whether a vector unit has no instruction for it.
bool is_scalar_work(const Node& node) {
  if (node.is<ir::Division>()) return !node.right()->is_const();
  return node.op == Op::MulOverflows || (node.op == Op::Helper && !node.calls(ir::Intrinsic::FloatSqrt));
}

class BulkLoop {
 public:
  BulkLoop(const Unit& unit, std::vector<Node*> loops)
      : unit_(unit), loops_(std::move(loops)), flat_(flatten(unit, loops_)) {
    if (flat_.obstacle == Obstacle::None) sort_guards();
  }

  const FlatLoop& flat() const { return flat_; }

  void emit(ir::Builder& ir) {
    ir.set_span(loops_[0]->span);
    ir.block([&](Node* done) {
      ir.nest(flat_.give_up, [&](Node*) {
        for (Node* node : flat_.prelude) ir.keep(node);
        prove(ir);
        if (!tested_.empty()) test_every_row(ir);
        update_rows(ir);
        ir.leave(done);
      });
      for (Node* loop : loops_) {
        loop->set(&ir::ForRows::role, ir::RowLoopRole::Fallback);
        ir.keep(loop);
      }
    });
    report();
  }

 private:
  void sort_guards() {
    Region unused;
    ir::Builder trial(unit_.function, unused);
    Magnitudes magnitudes(unit_, flat_, loops_[0]->memory, trial);
    for (const FlatLoop::Guard& guard : flat_.guards) {
      if (magnitudes.proof_of(guard.condition) != nullptr) {
        proved_.push_back(guard.condition);
        continue;
      }
      tested_.push_back(guard);
      const Region needed = slice({guard.condition, guard.reached});
      const bool is_running = flat_.running.contains(guard.condition) || flat_.running.contains(guard.reached);
      if (!is_running && std::none_of(needed.begin(), needed.end(), [](Node* node) { return is_scalar_work(*node); }))
        continue;
      flat_.obstacle = is_running ? Obstacle::RunningCheck : Obstacle::SlowCheck;
      flat_.obstacle_span = guard.span;
    }
  }

  /// The nodes of the flat body that these values need, in order.
  Region slice(const std::vector<Node*>& roots) const {
    std::set<const Node*> needed(roots.begin(), roots.end());
    Region nodes;
    for (auto node = flat_.body.rbegin(); node != flat_.body.rend(); ++node) {
      if (!needed.contains(*node)) continue;
      needed.insert((*node)->operands().begin(), (*node)->operands().end());
      nodes.push_back(*node);
    }
    std::reverse(nodes.begin(), nodes.end());
    return nodes;
  }

  /// A pass over all rows that works out `roots`, and then calls `finish` with their names in it.
  template <typename Finish>
  void pass(ir::Builder& ir, const std::vector<Node*>& roots, Finish finish) {
    Node* loop = ir.make(ir::Bulk{loops_[0]->memory});
    loop->name = loops_[0]->name;
    ir.nest(loop, [&](Node* row) {
      ir::Renaming renaming;
      renaming.add(flat_.row, row);
      row->body = ir::clone(unit_.function, slice(roots), renaming);
      finish(renaming);
    });
    ir.set_span(loops_[0]->span);
  }

  /// Bounds only ever grow as they are written, so a failed proof gets a second try with tight ones.
  void prove(ir::Builder& ir) {
    const auto fails = [&](Magnitudes& magnitudes) {
      Node* holds = ir.boolean(true);
      for (Node* condition : proved_) holds = ir.binary(Op::And, holds, magnitudes.proof_of(condition));
      return ir.negation(holds);
    };
    Magnitudes loose(unit_, flat_, loops_[0]->memory, ir);
    ir.if_rarely(fails(loose), [&] {
      for (const Node* load : loose.columns()) ir.add(ir::Measure{load->memory, ir::element_of(*load)->constant()});
      Magnitudes tight(unit_, flat_, loops_[0]->memory, ir);
      ir.leave_if(fails(tight), flat_.give_up);
    });
  }

  void test_every_row(ir::Builder& ir) {
    std::vector<Node*> roots;
    for (const FlatLoop::Guard& guard : tested_) roots.insert(roots.end(), {guard.condition, guard.reached});
    Node* failed = ir.variable(Ty::Bool, ir.boolean(false), "failed");
    pass(ir, roots, [&](const ir::Renaming& in_loop) {
      Node* any = ir.get(failed);
      for (const FlatLoop::Guard& guard : tested_) {
        any = ir.binary(Op::Or, any, ir.binary(Op::And, in_loop(guard.reached), ir.negation(in_loop(guard.condition))));
      }
      ir.set(failed, any);
    });
    ir.leave_if(ir.get(failed), flat_.give_up);
  }

  void update_rows(ir::Builder& ir) {
    std::vector<Node*> roots;
    std::vector<std::pair<const FlatLoop::Cell*, Node*>> bounds;
    std::vector<Node*> folds;
    Magnitudes magnitudes(unit_, flat_, loops_[0]->memory, ir);
    for (const FlatLoop::Cell& field : flat_.fields) {
      roots.push_back(field.after);
      if (unit_.plan.field(field.memory.id, field.memory.field).bounded)
        bounds.emplace_back(&field, magnitudes.of(field.after));
    }
    for (const FlatLoop::Cell& total : flat_.totals) {
      roots.push_back(total.gain);
      folds.push_back(ir.variable(total.start->type, total.no_gain, "total"));
      if (total.fold != Op::Add)
        folds.back()->range = folds.back()->declared = total.gain->range.join(total.no_gain->range);
    }
    pass(ir, roots, [&](const ir::Renaming& in_loop) {
      for (const FlatLoop::Cell& field : flat_.fields) {
        ir.store(field.memory, ir.integer(field.element), in_loop(flat_.row), in_loop(field.after));
      }
      for (size_t index = 0; index < folds.size(); ++index) {
        ir.set(folds[index],
               ir.binary(flat_.totals[index].fold, ir.get(folds[index]), in_loop(flat_.totals[index].gain)));
      }
    });
    for (const auto& [field, bound] : bounds) {
      ir.add(ir::SetBound{field->memory, field->element, bound != nullptr ? bound : ir.integer(ir::kMaxInt)});
    }
    for (size_t index = 0; index < folds.size(); ++index) {
      const FlatLoop::Cell& total = flat_.totals[index];
      Node* result = ir.binary(total.fold, total.start, ir.get(folds[index]));
      if (total.variable != nullptr) {
        ir.set(total.variable, result);
      } else {
        ir.store(total.memory, ir.integer(total.element), nullptr, result);
      }
    }
  }

  void report() const {
    if (loops_.size() > 1) {
      LoopsFused fused;
      for (const Node* loop : loops_) fused.loops.push_back(loop->span);
      unit_.remark(loops_[0]->span, fused);
    }
    const auto scalar = std::find_if(flat_.body.begin(), flat_.body.end(),
                                     [](Node* node) { return is_scalar_work(*node) && node->op != Op::MulOverflows; });
    const MadeBulk bulk{
        .uses_bounds = !proved_.empty(), .tests_rows = !tested_.empty(), .has_scalar_work = scalar != flat_.body.end()};
    for (const Node* loop : loops_) unit_.remark(loop->span, bulk, bulk.has_scalar_work ? (*scalar)->span : Span{});
  }

  const Unit& unit_;
  std::vector<Node*> loops_;
  FlatLoop flat_;
  std::vector<Node*> proved_;
  std::vector<FlatLoop::Guard> tested_;
};

/// Whether a node between two loops can go before the first.
bool can_go_first(const Unit& unit, const Node& node, const std::vector<Node*>& loops) {
  if (node.op == Op::Var || ir::has_trait(node.op, ir::kPure)) return true;
  if (node.op != Op::Set && (!ir::has_trait(node.op, ir::kReads) || node.op == Op::Call)) return false;
  const Effects own = unit.effects.of(node);
  const Effects theirs = unit.effects.of(loops);
  return std::none_of(own.reads.begin(), own.reads.end(),
                      [&](ir::Memory memory) { return theirs.writes.contains(memory); }) &&
         std::none_of(own.writes.begin(), own.writes.end(), [&](ir::Memory memory) { return theirs.touches(memory); });
}

/// Takes into `loops` as many of the loops from `nodes[next]` on as can join it, and returns where they end.
size_t extend(const Unit& unit, const Region& nodes, size_t next, std::vector<Node*>& loops, ir::Builder& ir) {
  while (loops.size() < kMostFusedLoops) {
    size_t at = next;
    while (at < nodes.size() && can_go_first(unit, *nodes[at], loops)) ++at;
    if (at == nodes.size() || nodes[at]->op != Op::ForRows || nodes[at]->memory != loops[0]->memory) break;
    loops.push_back(nodes[at]);
    if (const BulkLoop trial(unit, loops); trial.flat().obstacle != Obstacle::None) {
      unit.decline(Attempt::Fuse, nodes[at]->span, trial.flat().obstacle, trial.flat().obstacle_span);
      loops.pop_back();
      break;
    }
    for (; next < at; ++next) ir.keep(nodes[next]);
    ++next;
  }
  return next;
}

void fuse_loops_in(const Unit& unit, Region& region) {
  const Region nodes = std::exchange(region, {});
  ir::Builder ir(unit.function, region);
  for (size_t next = 0; next < nodes.size();) {
    Node* node = nodes[next++];
    if (node->op == Op::ForRows) {
      std::vector<Node*> loops{node};
      const BulkLoop alone(unit, loops);
      if (alone.flat().obstacle == Obstacle::None) {
        next = extend(unit, nodes, next, loops, ir);
        BulkLoop(unit, loops).emit(ir);
        continue;
      }
      unit.decline(Attempt::Vectorise, node->span, alone.flat().obstacle, alone.flat().obstacle_span);
    }
    fuse_loops_in(unit, node->body);
    if (node->op != Op::FastForward) fuse_loops_in(unit, node->otherwise);
    region.push_back(node);
  }
}

}  // namespace

void fuse_loops(const Unit& unit) { fuse_loops_in(unit, unit.function.body); }

}  // namespace relc::optimise
