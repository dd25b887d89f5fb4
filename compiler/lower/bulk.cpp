// A bulk loop: what its stores need is done once, ahead of it, and then a kernel is called.
#include <algorithm>

#include "compiler/lower/lowerer.h"

namespace relc::lower {
namespace {

/// A C compiler makes such a loop a `memcpy` or a `memset` by itself.
bool only_copies(const Node& loop) {
  const auto computes = [&](const Node* node) {
    if (node->op != Op::Store) return node->op == Op::Set;
    const Node* stored = ir::stored_value(*node);
    return stored == &loop || (stored->op != Op::Load && std::ranges::count(loop.body, stored) > 0);
  };
  return loop.memory.space == Space::Nowhere && std::ranges::none_of(loop.body, computes);
}

}  // namespace

Node* FunctionLowerer::index_at(const Node& index, const Node& loop, Node* counter) {
  if (&index == &loop) return counter;
  if (std::ranges::count(loop.body, &index) == 0) return value(&index);
  Node* left = index_at(*index.left(), loop, counter);
  return ir_.binary(index.op, left, index_at(*index.right(), loop, counter));
}

void FunctionLowerer::prepare_bulk_store(const Node& loop, const Node& store) {
  if (store.memory.space == Space::Field) {
    if (module_.is_searched(store.memory)) runtime(Intrinsic::StoredColumn, {column_of(store)});
    return;
  }
  if_needed(undo_.need_of(store), [&] {
    const auto range = loop.as<ir::Bulk>();
    Node* at_first = index_at(*ir::element_of(store), loop, value(range.first));
    Node* at_last = index_at(*ir::element_of(store), loop, ir_.binary(Op::Sub, value(range.end), 1));
    Node* low = ir_.binary(Op::Min, at_first, at_last);
    Node* past = ir_.binary(Op::Add, ir_.binary(Op::Max, at_first, at_last), 1);
    journal(store, {nullptr, low, plan_.global(store.memory.id).storage}, ir_.binary(Op::Sub, past, low));
  });
}

void FunctionLowerer::call_kernel(const Node& loop) {
  ir::Function& function = module_.start(source_, "", ir::Role::Kernel);
  const KernelInputs inputs = write_bulk_kernel(loop, plan_, function);
  std::vector<Node*> args;
  for (const Node* end : loop.operands()) args.push_back(value(end));
  if (args.empty()) args.push_back(runtime(Intrinsic::Rows, {number(loop.table())}));
  for (const int32_t index : inputs.columns) args.push_back(column(number(index)));
  for (const ir::Memory memory : inputs.arrays)
    args.push_back(memory.is_words() ? array(memory) : globals(plan_.global(memory.id).offset));
  for (const Node* free : inputs.values) args.push_back(value(free));
  if (!inputs.totals.empty()) args.push_back(shared_buffer(BufferUse::Totals, 0, std::ssize(inputs.totals)));
  ir_.add(ir::Call{&module_.finish_kernel(function, inputs, source_.name), args});
  for (int64_t index = 0; index < std::ssize(inputs.totals); ++index) {
    Node* total = value(inputs.totals[index]);
    ir_.set(total, read(ir::kBufferWords, {args.back(), number(index), rel::Storage::I64}, total->type));
  }
}

void FunctionLowerer::bulk(const Node& old) {
  if (lane_ == nullptr) save_columns(old);
  for (const Node* node : old.body) {
    if (node->op == Op::Store) prepare_bulk_store(old, *node);
  }
  if (tracing_ == Tracing::Off && !only_copies(old)) return call_kernel(old);
  const auto range = old.as<ir::Bulk>();
  has_prepared_stores_ = true;
  range.first == nullptr ? visit_rows(old) : visit_rows(old, value(range.first), value(range.end));
  has_prepared_stores_ = false;
}

}  // namespace relc::lower
