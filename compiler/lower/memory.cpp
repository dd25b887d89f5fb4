// Slots and objects, as addresses and calls to the runtime.
#include <stdexcept>

#include "compiler/ir/walk.h"
#include "compiler/lower/lowerer.h"
#include "runtime/table/intrinsics.h"

namespace relc::lower {

Node* FunctionLowerer::globals(int64_t offset) {
  Node* first = runtime(Intrinsic::Globals, {number(plan_.column_count()), number(plan_.global_bytes())});
  return offset == 0 ? first : ir_.add(ir::Offset{first, number(offset)}, Ty::Pointer);
}

Node* FunctionLowerer::column(Node* index) {
  const auto held =
      index->is_const() ? held_columns_.find(static_cast<int32_t>(index->constant())) : held_columns_.end();
  return held != held_columns_.end() ? held->second : runtime(Intrinsic::Column, {index});
}

Node* FunctionLowerer::column_of(const Node& access) {
  const FieldPlan& field = plan_.field(access.memory.id, access.memory.field);
  return field.layout.columns == 1 ? number(field.column)
                                   : ir_.binary(Op::Add, value(ir::element_of(access)), field.column);
}

Node* FunctionLowerer::array(ir::Memory memory) {
  if (memory.space == Space::Local) return arrays_.at(memory.id);
  return memory.space == Space::Data ? ir_.add(ir::Data{memory.id}) : ir_.function().params[memory.id];
}

Node* FunctionLowerer::address(const ir::Address& old) {
  if (old.element->is_const(0)) return array(old.array);
  Node* bytes = ir_.binary(Op::Mul, value(old.element), rel::size_of(ir::storage_of(old.array)));
  return ir_.add(ir::Offset{array(old.array), bytes}, Ty::Words);
}

FunctionLowerer::Element FunctionLowerer::element(const Node& access) {
  Node* index = value(ir::element_of(access));
  const int32_t id = access.memory.id;
  switch (access.memory.space) {
    case Space::Global: return {globals(plan_.global(id).offset), index, plan_.global(id).storage};
    case Space::Field: {
      const rel::FieldLayout& layout = plan_.field(id, access.memory.field).layout;
      Node* row = value(ir::row_of(access));
      Node* at = layout.width == 1 ? row : ir_.binary(Op::Add, ir_.binary(Op::Mul, row, layout.width), index);
      return {column(column_of(access)), at, layout.storage};
    }
    case Space::Local:
    case Space::Parameter:
    case Space::Data: return {array(access.memory), index, ir::storage_of(access.memory)};
    case Space::Found: return {runtime(Intrinsic::Found, {list_of(access.memory), lane()}), index, rel::Storage::I32};
    case Space::Tally: return {ir_.get(tally_), index, rel::Storage::I64};
    case Space::Nowhere:
    case Space::Table:
    case Space::Random:
    case Space::Output:
    case Space::Bounds:
    case Space::Holes:
    case Space::Scratch:
    case Space::Variable: break;
  }
  throw std::logic_error("this memory has no elements");
}

Node* FunctionLowerer::read(ir::Memory memory, const Element& at, Ty type) {
  Node* word =
      ir_.add(ir::Read{memory, at.storage, at.base, at.index}, at.storage == rel::Storage::F32 ? Ty::F32 : Ty::I64);
  return word->type == type ? word : ir_.from_word(word, type);
}

void FunctionLowerer::write(ir::Memory memory, const Element& at, Node* stored) {
  Node* word = at.storage == rel::Storage::F32 ? stored : ir_.to_word(stored);
  ir_.add(ir::Write{memory, at.storage, at.base, at.index, word});
}

Node* FunctionLowerer::load(const Node& old) {
  if (old.memory.space == Space::Random) return runtime(Intrinsic::RandomState);
  const Element at = element(old);
  if (old.type == Ty::Bool) return ir_.not_zero(words_of_bools_[&old] = read(old.memory, at, Ty::I64));
  Node* result = read(old.memory, at, old.type);
  result->range = old.range;
  return result;
}

/// Only a global may have more than one element journaled at once.
void FunctionLowerer::journal(const Node& store, const Element& at, Node* elements) {
  Node* size = number(rel::size_of(at.storage));
  const int32_t id = store.memory.id;
  if (store.memory.space == Space::Field) {
    return need_memory(
        runtime(Intrinsic::Journal, {number(id), column_of(store), size, value(ir::row_of(store)), at.index}),
        store.span);
  }
  Node* offset = ir_.binary(Op::Add, ir_.binary(Op::Mul, at.index, size), plan_.global(id).offset);
  need_memory(runtime(Intrinsic::JournalGlobal, {number(id), offset, ir_.binary(Op::Mul, elements, size)}), store.span);
}

void FunctionLowerer::store(const Node& old) {
  Node* stored = value(ir::stored_value(old));
  if (old.memory.space == Space::Random) {
    runtime(Intrinsic::SetRandomState, {stored});
    return;
  }
  const Element at = element(old);
  const bool is_prepared = has_prepared_stores_ || lane_ != nullptr;
  if (!is_prepared) if_needed(undo_.need_of(old), [&] { journal(old, at, number(1)); });
  const auto word = words_of_bools_.find(ir::stored_value(old));
  write(old.memory, at, word != words_of_bools_.end() ? word->second : stored);
  if (old.memory.space == Space::Field && lane_ == nullptr) {
    const FieldPlan& field = plan_.field(old.memory.id, old.memory.field);
    if (field.bounded) runtime(Intrinsic::WidenBound, {column_of(old), stored});
    if (!is_prepared && field.layout.width == 1 && module_.is_searched(old.memory))
      runtime(Intrinsic::Stored, {column_of(old), at.index});
  }
  const bool outlives_iteration =
      old.memory.is_world() || (tracing_ == Tracing::Loop && old.memory.space == Space::Local);
  if (tracing_ != Tracing::Off && outlives_iteration) trace_store(at, stored->type != Ty::I64);
}

Node* FunctionLowerer::table_column(int32_t table, int32_t which, Node* row) {
  const rel::Storage storage = which == rel::kIdColumn ? rel::Storage::I64 : rel::Storage::U8;
  return read({Space::Table, table, which}, {column(number(plan_.table(table).first_column + which)), row, storage},
              which == rel::kIdColumn ? Ty::I64 : Ty::Bool);
}

Node* FunctionLowerer::key_words(ir::OperandList keys, BufferUse use) {
  Node* words = shared_buffer(use, std::ssize(keys), std::ssize(keys));
  int64_t next = 0;
  for (const Node* key : keys) write(ir::kBufferWords, {words, number(next++), rel::Storage::I64}, value(key));
  return words;
}

Node* FunctionLowerer::row_of(const Node& old) {
  const auto [table, id, is_known_live] = old.as<ir::Row>();
  if (is_row_of_key(old) && first_ids_.contains(table.id))
    return ir_.binary(Op::Sub, value(id), first_ids_.at(table.id));
  const bool may_be_erased = plan_.table(table.id).erasable && !is_known_live;
  return runtime(Intrinsic::Row, {number(table.id), value(id), number(may_be_erased ? 1 : 0)});
}

Node* FunctionLowerer::id_of(const Node& old) {
  const Node* source = old.as<ir::IdOf>().row;
  Node* row = value(source);
  if (source->op == Op::Row) return ir_.select(ir_.not_negative(row), value(source->as<ir::Row>().id), number(0));
  if (!old.range.has(0)) return table_column(old.table(), rel::kIdColumn, row);
  Node* id = ir_.variable(Ty::I64, number(0));
  ir_.if_then(ir_.not_negative(row), [&] { ir_.set(id, table_column(old.table(), rel::kIdColumn, row)); });
  return ir_.get(id);
}

Node* FunctionLowerer::find(const ir::Find& old) {
  const TablePlan& plan = plan_.table(old.table.id);
  return runtime(Intrinsic::Find, {number(old.table.id), number(plan.fields[0].column), number(std::ssize(old.keys)),
                                   number(plan.key_shape), key_words(old.keys)});
}

void FunctionLowerer::erase(const Node& old) {
  const int32_t table = old.table();
  const bool is_plain = plan_.table(table).reach.size() == 1 && !plan_.program().object_types[table].is_relation();
  need_memory(runtime(Intrinsic::Erase, {number(table), value(old.as<ir::Erase>().row), number(is_plain ? 1 : 0)}),
              old.span);
}

Node* FunctionLowerer::new_row(const Node& old) {
  Node* table = number(old.table());
  Node* row = old.op == Op::Spawn
                  ? runtime(Intrinsic::Spawn, {table})
                  : runtime(Intrinsic::Insert, {table, key_words(old.as<ir::Insert>().keys, BufferUse::NewKeys)});
  const rel::Site site = old.site();
  if (plan_.table(old.table()).replaces) fail_if(ir_.test(Op::Eq, row, rel::kInsertLostKey), site);
  fail_if(ir_.test(Op::Lt, row, int64_t{0}), rel::Site::make(rel::Cause::OutOfMemory, site.file(), site.line()));
  return row;
}

Node* FunctionLowerer::bound_column(ir::Memory field, int64_t element) {
  return number(plan_.field(field.id, field.field).column + element);
}

Node* FunctionLowerer::bound(const ir::Bound& old) {
  // A trace cannot follow what the runtime knows, so traced code does without it.
  if (tracing_ != Tracing::Off) return number(ir::kMaxInt);
  Node* kept = runtime(Intrinsic::Bound, {bound_column(old.field, old.element)});
  // A lane may not measure a column.
  if (lane_ != nullptr && !plan_.field(old.field.id, old.field.field).bounded)
    kept = ir_.select(ir_.not_zero(lane_), number(ir::kMaxInt), kept);
  // The runtime's bound is one short for a negative value.
  return ir_.binary(Op::Add, ir_.binary(Op::Min, kept, ir::kMaxInt - 1), 1);
}

}  // namespace relc::lower
