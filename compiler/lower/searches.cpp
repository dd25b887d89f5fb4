// Searches, and what else the runtime remembers only to save work.
#include "compiler/lower/lowerer.h"
#include "runtime/table/search.h"

namespace relc::lower {

Node* FunctionLowerer::list_of(ir::Memory list) { return number(first_list_ + list.id); }

Node* FunctionLowerer::lane() { return lane_ != nullptr ? lane_ : number(0); }

Node* FunctionLowerer::search(const ir::Search& old) {
  Node* box = shared_buffer(BufferUse::Box, 0, rel::kMostAxes * rel::kAxisWords);
  for (int64_t i = 0; i < std::ssize(box_); ++i) write(ir::kBufferWords, {box, number(i), rel::Storage::I64}, box_[i]);
  Node* axes = number(std::ssize(std::exchange(box_, {})) / rel::kAxisWords);
  return runtime(Intrinsic::Search, {list_of(old.list), lane(), box, axes, value(old.first), value(old.end),
                                     value(old.kind), value(old.passed)});
}

Node* FunctionLowerer::shortcut(const Node& old) {
  if (old.op == Op::GoesOn) return goes_on_;
  if (old.op == Op::Search) return search(old.as<ir::Search>());
  if (old.op == Op::Order)
    return runtime(Intrinsic::OrderFound, {list_of(old.memory), lane(), value(old.as<ir::Order>().count)});
  if (old.op == Op::Peak) {
    // It stands for any magnitude, and for a NaN.
    if (tracing_ != Tracing::Off) return number(ir::kMaxInt);
    return runtime(Intrinsic::Peak,
                   {number(old.table()), bound_column(old.memory, old.as<ir::Peak>().element), lane()});
  }
  if (old.op == Op::Axis) {
    const auto [field, element, low, high] = old.as<ir::Axis>();
    box_.insert(box_.end(), {bound_column(field, element), value(low), value(high)});
    return nullptr;
  }
  // A trace cannot follow what the runtime knows.
  if (tracing_ != Tracing::Off) return ir_.boolean(false);
  return ir_.test(Op::Le, number(rel::kFewestSearchedRows), runtime(Intrinsic::Rows, {number(old.table())}));
}

}  // namespace relc::lower
