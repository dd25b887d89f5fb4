#include "compiler/optimise/bulk_loop.h"

#include <algorithm>

#include "compiler/optimise/magnitudes.h"

namespace relc::optimise {
namespace {

/// Whether a vector unit has no instruction for it.
bool is_scalar_work(const Node& node) {
  if (node.is<ir::Division>()) return !node.right()->is_const();
  return node.op == Op::MulOverflows || (node.op == Op::Helper && !node.calls(ir::Intrinsic::FloatSqrt));
}

}  // namespace

BulkLoop::BulkLoop(const Unit& unit, const Node& loop, FlatLoop flat)
    : unit_(unit), loop_(loop), flat_(std::move(flat)) {
  if (flat_.obstacle == Obstacle::None) sort_guards();
}

void BulkLoop::sort_guards() {
  Region unused;
  ir::Builder trial(unit_.function, unused);
  Magnitudes magnitudes(unit_, flat_, loop_.memory, trial);
  for (const FlatLoop::Guard& guard : flat_.guards) {
    if (magnitudes.proof_of(guard.condition) != nullptr) {
      proved_.push_back(guard.condition);
      continue;
    }
    tested_.push_back(guard);
    const Region needed = flat_.slice({guard.condition, guard.reached});
    const bool is_running = flat_.running.contains(guard.condition) || flat_.running.contains(guard.reached);
    if (!is_running && std::ranges::none_of(needed, [](Node* node) { return is_scalar_work(*node); })) continue;
    flat_.obstacle = is_running ? Obstacle::RunningCheck : Obstacle::SlowCheck;
    flat_.obstacle_span = guard.span;
  }
}

bool BulkLoop::attempt(ir::Builder& ir, Node* done, const std::function<void()>& run) {
  ir.set_span(loop_.span);
  ir.nest(flat_.give_up, [&](Node*) {
    for (Node* node : flat_.prelude) ir.keep(node);
    if (!proved_.empty()) prove(ir);
    if (!tested_.empty()) test_every_row(ir);
    run();
    ir.leave(done);
  });
  return ir::uses(flat_.give_up->body, flat_.give_up);
}

/// A pass over the rows that works out `roots`, and then calls `finish` with their names in it.
void BulkLoop::pass(ir::Builder& ir, const std::vector<Node*>& roots,
                    const std::function<void(const ir::Renaming&)>& finish) {
  Node* loop = ir.make(ir::Bulk{loop_.memory, first_, end_});
  loop->name = loop_.name;
  loop->declared = flat_.row->range;
  ir.nest(loop, [&](Node* row) {
    ir::Renaming renaming;
    renaming.add(flat_.row, row);
    row->body = ir::clone(unit_.function, flat_.slice(roots), renaming);
    finish(renaming);
  });
  ir.set_span(loop_.span);
}

/// Bounds only ever grow as they are written, so a failed proof gets a second try with tight ones.
void BulkLoop::prove(ir::Builder& ir) {
  const auto fails = [&](Magnitudes& magnitudes) {
    Node* holds = ir.boolean(true);
    for (Node* condition : proved_) holds = ir.binary(Op::And, holds, magnitudes.proof_of(condition));
    return ir.negation(holds);
  };
  Magnitudes loose(unit_, flat_, loop_.memory, ir);
  ir.if_rarely(fails(loose), [&] {
    for (const Node* load : loose.columns()) ir.add(ir::Measure{load->memory, ir::element_of(*load)->constant()});
    Magnitudes tight(unit_, flat_, loop_.memory, ir);
    ir.leave_if(fails(tight), flat_.give_up);
  });
}

void BulkLoop::test_every_row(ir::Builder& ir) {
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

void BulkLoop::update_rows(ir::Builder& ir, const std::vector<Node*>& needs,
                           const std::function<void(const ir::Renaming&)>& also) {
  std::vector<Node*> roots = needs;
  std::vector<std::pair<const FlatLoop::Cell*, Node*>> bounds;
  std::vector<Node*> folds;
  Magnitudes magnitudes(unit_, flat_, loop_.memory, ir);
  for (const FlatLoop::Cell& field : flat_.fields) {
    roots.insert(roots.end(), {field.after, field.index});
    if (field.index != nullptr || !unit_.plan.field(field.memory.id, field.memory.field).bounded) continue;
    bounds.emplace_back(&field, first_ == nullptr ? magnitudes.of(field.after) : nullptr);
  }
  for (const FlatLoop::Cell& total : flat_.totals) {
    roots.push_back(total.gain);
    folds.push_back(ir.variable(total.start->type, total.no_gain, "total"));
    if (total.fold != Op::Add)
      folds.back()->range = folds.back()->declared = total.gain->range.join(total.no_gain->range);
  }
  pass(ir, roots, [&](const ir::Renaming& in_loop) {
    for (const FlatLoop::Cell& field : flat_.fields) {
      Node* element = field.index != nullptr ? in_loop(field.index) : ir.integer(field.element);
      ir.store(field.memory, element, field.index != nullptr ? nullptr : in_loop(flat_.row), in_loop(field.after));
    }
    for (size_t index = 0; index < folds.size(); ++index) {
      ir.set(folds[index],
             ir.binary(flat_.totals[index].fold, ir.get(folds[index]), in_loop(flat_.totals[index].gain)));
    }
    if (also) also(in_loop);
  });
  for (const auto& [field, bound] : bounds) {
    ir.add(ir::SetBound{field->memory, field->element, bound != nullptr ? bound : ir.integer(ir::kMaxInt)});
  }
  for (size_t index = 0; index < folds.size(); ++index) {
    const FlatLoop::Cell& total = flat_.totals[index];
    Node* element = ir.integer(total.element);
    // Rows that escaped an earlier batch have changed it since the prelude.
    Node* start = flat_.escapes == nullptr    ? total.start
                  : total.variable != nullptr ? ir.get(total.variable)
                                              : ir.load(total.start->type, total.memory, element, nullptr);
    Node* result = ir.binary(total.fold, start, ir.get(folds[index]));
    if (total.variable != nullptr) {
      ir.set(total.variable, result);
    } else {
      ir.store(total.memory, element, nullptr, result);
    }
  }
}

void BulkLoop::report(const std::vector<Node*>& loops) const {
  if (loops.size() > 1) {
    LoopsFused fused;
    for (const Node* loop : loops) fused.loops.push_back(loop->span);
    unit_.remark(loop_.span, fused);
  }
  const auto scalar = std::ranges::find_if(
      flat_.body, [](Node* node) { return is_scalar_work(*node) && node->op != Op::MulOverflows; });
  const MadeBulk bulk{
      .uses_bounds = !proved_.empty(), .tests_rows = !tested_.empty(), .has_scalar_work = scalar != flat_.body.end()};
  for (const Node* loop : loops) unit_.remark(loop->span, bulk, bulk.has_scalar_work ? (*scalar)->span : Span{});
}

}  // namespace relc::optimise
