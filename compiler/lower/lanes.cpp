// The body of a loop that threads can share becomes a function, which is given what it uses from outside as words.
#include "compiler/lower/lanes.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/lower/lowerer.h"

namespace relc::lower {
namespace {

/// The values and variables from outside the loop that it reads.
std::vector<const Node*> captures_of(const Node& loop) {
  std::set<const Node*> known = {&loop};
  std::vector<const Node*> captures;
  ir::each_node(loop.body, [&](const Node* node) {
    known.insert(node);
    for (const Node* operand : node->operands()) {
      if (!operand->is_const() && known.insert(operand).second) captures.push_back(operand);
    }
    if (node->op == Op::Get && known.insert(node->target).second) captures.push_back(node->target);
  });
  return captures;
}

}  // namespace

bool can_share_rows(const Node& loop, const StoragePlan& plan) {
  const auto visits_rows = [](const Node& node) { return node.op == Op::ForRows || node.op == Op::Search; };
  if (!ir::is_row_loop(loop, ir::RowLoopRole::Plain) || !ir::any_node(loop.body, visits_rows)) return false;
  std::set<const Node*> inside;
  std::set<ir::Memory> stored;
  const bool is_in_the_way = ir::any_node(loop.body, [&](const Node& node) {
    inside.insert(&node);
    if (node.op == Op::Set || node.op == Op::Break) return !inside.contains(node.target);
    if (node.memory.space == Space::Found || node.op == Op::Axis || node.op == Op::Measure) return false;
    if (node.op == Op::Store) {
      stored.insert(node.memory);
      return ir::row_of(node) != &loop || !ir::element_of(node)->is_const() ||
             plan.field(node.memory.id, node.memory.field).layout.width != 1;
    }
    const bool is_private = node.memory.is_words() && node.memory.space != Space::Data;
    return is_private || ir::has_trait(node.op, ir::kWrites) || node.op == Op::Atomic || node.op == Op::FastForward ||
           node.op == Op::GoesOn;
  });
  const auto reads_another_row = [&](const Node& node) {
    return stored.contains(node.memory) && (!ir::is_access(node) || ir::row_of(node) != &loop);
  };
  return !is_in_the_way && !stored.empty() && !ir::any_node(loop.body, reads_another_row);
}

void FunctionLowerer::share_rows(const Node& old) {
  save_columns(old);
  ir::each_node(old.body, [&](const Node* store) {
    if (store->op != Op::Store || store->memory.space != Space::Field) return;
    Node* index = column_of(*store);
    if_needed(undo_.need_of(*store), [&] { need_memory(runtime(Intrinsic::JournalColumn, {index}), old.span); });
    if (plan_.field(store->memory.id, store->memory.field).bounded)
      runtime(Intrinsic::SetBound, {index, number(ir::kMaxInt)});
    if (module_.is_searched(store->memory)) runtime(Intrinsic::StoredColumn, {index});
  });
  const std::vector<const Node*> captures = captures_of(old);
  Node* words = buffer(std::ssize(captures) + 1);
  for (int64_t i = 0; i < std::ssize(captures); ++i) {
    write(ir::kBufferWords, {words, number(i), rel::Storage::I64},
          captures[i]->op == Op::Var ? ir_.get(value(captures[i])) : value(captures[i]));
  }
  ir::Function& body =
      module_.start(source_, concat("rows", module_.target.storage.size(), "_", source_.name), ir::Role::Internal);
  FunctionLowerer lowerer(module_, source_, body, false);
  lowerer.first_list_ = first_list_;
  lowerer.write_lane(old, captures);
  module_.finish(body);

  Node* site =
      runtime(Intrinsic::ForRows, {ir_.add(ir::Code{&body}), words, runtime(Intrinsic::Rows, {number(old.table())})});
  ir_.if_rarely(ir_.not_zero(site), [&] {
    runtime(Intrinsic::Fail, {site});
    const auto status = [&](rel::Status which) {
      return ir_.function().constant(Ty::I32, static_cast<int64_t>(which));
    };
    Node* refuses = ir_.test(Op::Le, ir_.binary(Op::And, site, 0xF), static_cast<int64_t>(rel::Cause::Ended));
    propagate(ir_.select(refuses, status(rel::Status::Refused), status(rel::Status::Fault)), true);
  });
}

void FunctionLowerer::write_lane(const Node& loop, const std::vector<const Node*>& captures) {
  ir::Function& target = ir_.function();
  target.result = Ty::I64;
  ir_.set_span(loop.span);
  world_ = target.add_param(Ty::World, "world");
  Node* words = target.add_param(Ty::Words, "captured");
  Node* first = target.add_param(Ty::I64, "first");
  Node* end = target.add_param(Ty::I64, "end");
  lane_ = target.add_param(Ty::I64, "lane");
  for (int64_t i = 0; i < std::ssize(captures); ++i) {
    Node* captured = read(ir::kBufferWords, {words, number(i), rel::Storage::I64}, captures[i]->type);
    values_[captures[i]] = captures[i]->op == Op::Var ? ir_.variable(captured->type, captured) : captured;
  }
  visit_rows(loop, first, end);
  ir_.add(ir::Return{number(0)});
  target.body.insert(target.body.begin(), stack_.begin(), stack_.end());
}

}  // namespace relc::lower
