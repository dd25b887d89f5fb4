// Slots and objects, as addresses and calls to the runtime.
#include "compiler/ir/walk.h"
#include "compiler/lower/kernel_writer.h"
#include "runtime/table/intrinsics.h"

namespace relc::lower {

Node* KernelWriter::globals(int64_t offset) {
  Node* first = runtime("rel_globals", Ty::Pointer, {number(plan_.column_count()), number(plan_.global_bytes())});
  return offset == 0 ? first : ir_.emit(Op::Offset, Ty::Pointer, {first, number(offset)});
}

Node* KernelWriter::column(Node* index) {
  const auto held = index->is_const() ? held_columns_.find(static_cast<int32_t>(index->number)) : held_columns_.end();
  return held != held_columns_.end() ? held->second : runtime("rel_column", Ty::Pointer, {index});
}

Node* KernelWriter::column_of(const Node& access) {
  const FieldPlan& field = plan_.field(access.slot.id, access.slot.field);
  return field.layout.columns == 1 ? number(field.column) : ir_.binary(Op::Add, value(access.args[0]), field.column);
}

KernelWriter::Element KernelWriter::element(const Node& access) {
  Node* index = value(access.args[0]);
  const int32_t id = access.slot.id;
  switch (access.slot.space) {
    case Space::Global: return {globals(plan_.global(id).offset), index, plan_.global(id).storage};
    case Space::Field: {
      const rel::FieldLayout& layout = plan_.field(id, access.slot.field).layout;
      Node* row = value(ir::row_of(access));
      Node* at = layout.width == 1 ? row : ir_.binary(Op::Add, ir_.binary(Op::Mul, row, layout.width), index);
      return {column(column_of(access)), at, layout.storage};
    }
    case Space::Local: return {arrays_.at(id), index, rel::Storage::I64};
    case Space::Parameter: return {ir_.function().params[id], index, rel::Storage::I64};
    case Space::Data: return {ir_.emit(Op::Data, Ty::Words, {}, {}, id), index, rel::Storage::I64};
    default: return {ir_.get(tally_), index, rel::Storage::I64};
  }
}

Node* KernelWriter::read(ir::Slot slot, const Element& at, Ty type) {
  Node* word = ir_.emit(Op::Read, at.storage == rel::Storage::F32 ? Ty::F32 : Ty::I64, slot, {at.base, at.index});
  word->storage = at.storage;
  return word->type == type ? word : ir_.from_word(word, type);
}

void KernelWriter::write(ir::Slot slot, const Element& at, Node* stored) {
  Node* word = at.storage == rel::Storage::F32 ? stored : ir_.to_word(stored);
  ir_.emit(Op::Write, Ty::Void, slot, {at.base, at.index, word})->storage = at.storage;
}

Node* KernelWriter::load(const Node& old) {
  if (old.slot.space == Space::Random) return runtime("rel_random_state", Ty::I64);
  Node* result = read(old.slot, element(old), old.type);
  result->range = old.range;
  return result;
}

void KernelWriter::store(const Node& old) {
  Node* stored = value(old.args.back());
  if (old.slot.space == Space::Random) {
    runtime("rel_set_random_state", Ty::Void, {stored});
    return;
  }
  const Element at = element(old);
  Node* size = number(rel::size_of(at.storage));
  if (undo_.journaled.contains(&old)) {
    if (old.slot.space == Space::Field) {
      need_memory(runtime("rel_journal", Ty::I64,
                          {number(old.slot.id), column_of(old), size, value(ir::row_of(old)), at.index}),
                  old.span);
    } else {
      Node* offset = ir_.binary(Op::Add, ir_.binary(Op::Mul, at.index, size), plan_.global(old.slot.id).offset);
      need_memory(runtime("rel_journal_global", Ty::I64, {offset, size}), old.span);
    }
  }
  write(old.slot, at, stored);
  if (old.slot.space == Space::Field && plan_.field(old.slot.id, old.slot.field).bounded) {
    runtime("rel_widen_bound", Ty::Void, {column_of(old), stored});
  }
  const bool outlives_turn = old.slot.is_world() || (tracing_ == Tracing::Loop && old.slot.space == Space::Local);
  if (tracing_ != Tracing::Off && outlives_turn) trace_store(at, stored->type != Ty::I64);
}

Node* KernelWriter::table_column(int32_t table, int32_t which, Node* row) {
  const rel::Storage storage = which == rel::kIdColumn ? rel::Storage::I64 : rel::Storage::U8;
  return read({Space::Table, table, which}, {column(number(plan_.table(table).first_column + which)), row, storage},
              which == rel::kIdColumn ? Ty::I64 : Ty::Bool);
}

Node* KernelWriter::key_words(const Node& old) {
  Node* keys = buffer(std::ssize(old.args));
  for (int64_t key = 0; key < std::ssize(old.args); ++key) {
    write(ir::kBufferWords, {keys, number(key), rel::Storage::I64}, value(old.args[key]));
  }
  return keys;
}

Node* KernelWriter::object_operation(const Node& old) {
  Node* table = number(old.slot.id);
  Node* a = old.args.empty() ? nullptr : value(old.args[0]);
  if (old.op == Op::TypeOf) return runtime("rel_type_of", Ty::I64, {a});
  if (old.op == Op::EraseAny) {
    need_memory(runtime("rel_erase_id", Ty::I64, {a}), old.span);
    return nullptr;
  }
  const TablePlan& plan = plan_.table(old.slot.id);
  switch (old.op) {
    case Op::Row:
      if (is_row_of_key(old) && first_ids_.contains(old.slot.id))
        return ir_.binary(Op::Sub, a, first_ids_.at(old.slot.id));
      return runtime("rel_row", Ty::I64, {table, a, number(plan.erasable && old.number != ir::kLiveId ? 1 : 0)});
    case Op::IsLive: return table_column(old.slot.id, rel::kLiveColumn, a);
    case Op::IdOf: {
      const Node& row = *old.args[0];
      if (row.op == Op::Row) return ir_.select(ir_.not_negative(a), value(row.args[0]), number(0));
      if (!old.range.has(0)) return table_column(old.slot.id, rel::kIdColumn, a);
      Node* id = ir_.variable(Ty::I64, number(0));
      ir_.if_then(ir_.not_negative(a), [&] { ir_.set(id, table_column(old.slot.id, rel::kIdColumn, a)); });
      return ir_.get(id);
    }
    case Op::Find:
      return runtime(
          "rel_find", Ty::I64,
          {table, number(plan.fields[0].column), number(std::ssize(old.args)), number(plan.key_shape), key_words(old)});
    case Op::Count: return runtime("rel_count", Ty::I64, {table});
    case Op::Extent: return runtime("rel_rows", Ty::I64, {table});
    case Op::Erase: {
      const bool is_plain = plan.reach.size() == 1 && !plan_.program().object_types[old.slot.id].is_relation();
      need_memory(runtime("rel_erase", Ty::I64, {table, a, number(is_plain ? 1 : 0)}), old.span);
      return nullptr;
    }
    default: break;
  }
  Node* row = old.op == Op::Spawn ? runtime("rel_spawn", Ty::I64, {table})
                                  : runtime("rel_insert", Ty::I64, {table, key_words(old)});
  const rel::Site site = ir::site_of(old);
  if (plan.replaces) fail_if(ir_.test(Op::Eq, row, rel::kInsertLostKey), site);
  fail_if(ir_.test(Op::Lt, row, int64_t{0}), rel::Site::make(rel::Cause::OutOfMemory, site.file(), site.line()));
  return row;
}

Node* KernelWriter::bound_operation(const Node& old) {
  Node* index = number(plan_.field(old.slot.id, old.slot.field).column + old.number);
  // A trace cannot follow what the runtime knows, so traced code does without it.
  if (tracing_ != Tracing::Off) return number(ir::kMaxInt);
  if (old.op == Op::SetBound) return runtime("rel_set_bound", Ty::Void, {index, value(old.args[0])});
  if (old.op == Op::Measure) return runtime("rel_measure_bound", Ty::I64, {index});
  // The runtime's bound is one short for a negative value.
  return ir_.binary(Op::Add, ir_.binary(Op::Min, runtime("rel_bound", Ty::I64, {index}), ir::kMaxInt - 1), 1);
}

}  // namespace relc::lower
