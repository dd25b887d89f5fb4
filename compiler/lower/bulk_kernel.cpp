#include "compiler/lower/bulk_kernel.h"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <unordered_map>

#include "compiler/base/text.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/lower/division.h"

namespace relc::lower {
namespace {

using ir::Node;
using ir::Op;
using ir::Space;
using ir::Ty;

Ty narrowest_type(const Node& node) {
  if (node.type != Ty::I64) return node.type;
  if (node.range.within({INT8_MIN, INT8_MAX})) return Ty::I8;
  if (node.range.within({INT16_MIN, INT16_MAX})) return Ty::I16;
  return node.range.within({INT32_MIN, INT32_MAX}) ? Ty::I32 : Ty::I64;
}

int64_t truncated(int64_t value, Ty type) {
  if (type == Ty::I8) return static_cast<int8_t>(value);
  if (type == Ty::I16) return static_cast<int16_t>(value);
  return type == Ty::I32 ? static_cast<int32_t>(value) : value;
}

class BulkWriter {
 public:
  BulkWriter(const Node& loop, const StoragePlan& plan, ir::Function& kernel)
      : loop_(loop), nodes_(loop.body), plan_(plan), kernel_(kernel), ir_(kernel, kernel.body) {
    kernel.result = Ty::Void;
    ir_.set_span(loop.span);
  }

  KernelInputs write() {
    const bool has_range = !loop_.operands().empty();
    Node* first = has_range ? kernel_.add_param(Ty::I64, "first") : ir_.integer(0);
    Node* end = kernel_.add_param(Ty::I64, has_range ? "end" : "rows");
    find_inputs();
    ir_.count(first, end, [&](Node* row) {
      values_[&loop_] = row;
      row->name = loop_.name;
      for (const Node* old : nodes_) {
        ir_.set_span(old->span);
        values_[old] = node(*old);
      }
    });
    ir_.set_span({});
    Node* out = inputs_.totals.empty() ? nullptr : kernel_.add_param(Ty::Words, "totals");
    for (int64_t index = 0; index < std::ssize(inputs_.totals); ++index) {
      Node* total = ir_.to_word(ir_.get(values_.at(inputs_.totals[index])));
      ir_.add(ir::Write{ir::kBufferWords, rel::Storage::I64, out, ir_.integer(index), total});
    }
    ir_.add(ir::Return{});
    return inputs_;
  }

 private:
  static bool is_in_array(const Node& old) {
    return ir::is_access(old) && (old.memory.space == Space::Global || old.memory.space == Space::Local);
  }

  /// An index that was narrowed and widened again would hide from the vectoriser that it moves steadily.
  Node* wide_index(const Node* old) {
    const bool is_step = old->op == Op::Add || old->op == Op::Sub || old->op == Op::Mul;
    if (!is_step || std::ranges::count(nodes_, old) == 0) return as(Ty::I64, old);
    Node* left = wide_index(old->left());
    return ir_.binary(old->op, left, wide_index(old->right()));
  }

  /// The column that a node reads or writes, or -1.
  int32_t column_of(const Node& old) const {
    if (old.op == Op::IdOf) return plan_.table(old.memory.id).first_column + rel::kIdColumn;
    if (old.op == Op::IsLive) return plan_.table(old.memory.id).first_column + rel::kLiveColumn;
    if (old.memory.space != Space::Field) return -1;
    return plan_.field(old.memory.id, old.memory.field).column + static_cast<int32_t>(ir::element_of(old)->constant());
  }

  void find_inputs() {
    for (const Node* old : nodes_) {
      if (is_in_array(*old) && !arrays_.contains(old->memory)) {
        const bool is_global = old->memory.space == Space::Global;
        const std::string_view name =
            is_global ? std::string_view(plan_.program().globals[old->memory.id].name) : "array";
        arrays_[old->memory] = nullptr;
        array_names_.push_back(name);
        inputs_.arrays.push_back(old->memory);
      }
      const int32_t index = column_of(*old);
      if (index < 0 || columns_.contains(index)) continue;
      std::string_view name = old->op == Op::IdOf ? "ids" : "live";
      if (old->memory.space == Space::Field)
        name = plan_.program().object_types[old->memory.id].fields[old->memory.field].name;
      columns_[index] = kernel_.add_param(Ty::Pointer, name);
      inputs_.columns.push_back(index);
    }
    for (size_t i = 0; i < inputs_.arrays.size(); ++i) {
      arrays_[inputs_.arrays[i]] =
          kernel_.add_param(inputs_.arrays[i].is_words() ? Ty::Words : Ty::Pointer, array_names_[i]);
    }
    values_[&loop_] = nullptr;
    for (const Node* old : nodes_) {
      for (const Node* operand : old->operands()) {
        if (operand->is_const() || values_.contains(operand)) continue;
        values_[operand] = kernel_.add_param(operand->type, operand->name);
        inputs_.values.push_back(operand);
      }
      if (old->target != nullptr && !values_.contains(old->target)) {
        const Ty type = narrowest_type(*old->target);
        values_[old->target] = ir_.variable(type, as(type, old->target->as<ir::Var>().initial), old->target->name);
        inputs_.totals.push_back(old->target);
      }
      values_[old] = nullptr;
    }
  }

  /// Narrowing keeps the low bits, which is all that a wrapping operation with a narrow result looks at.
  Node* as(Ty type, const Node* old) {
    if (old->is_const()) return kernel_.constant(type, truncated(old->constant(), type));
    Node* value = type != Ty::Bool && bytes_of_bools_.contains(old) ? bytes_of_bools_.at(old) : values_.at(old);
    if (value->is_const()) return kernel_.constant(type, truncated(value->constant(), type));
    return value->type == type ? value : ir_.unary(Op::Resize, type, value);
  }

  Node* same_operation(const Node& old, Ty result, Ty operands) {
    Node* node = ir_.make_like(old, result);
    for (Node*& operand : node->operands()) operand = as(operand->type == Ty::I64 ? operands : operand->type, operand);
    return ir_.append(node);
  }

  /// The sign bit of this says whether a sum overflowed. Unlike the processor's flag, it vectorises.
  Node* overflow_test(const Node& old) {
    Node* a = as(Ty::I64, old.left());
    Node* b = as(Ty::I64, old.right());
    const bool adds = old.op == Op::AddOverflows;
    Node* result = ir_.binary(adds ? Op::Add : Op::Sub, a, b);
    Node* changed_sign = ir_.binary(Op::Xor, result, a);
    Node* bits = ir_.binary(Op::And, changed_sign, ir_.binary(Op::Xor, adds ? result : a, b));
    return ir_.test(Op::Lt, bits, int64_t{0});
  }

  Node* access(const Node& old) {
    const bool is_field = old.memory.space == Space::Field;
    rel::Storage storage = old.op == Op::IsLive ? rel::Storage::U8 : rel::Storage::I64;
    if (is_field) storage = plan_.field(old.memory.id, old.memory.field).layout.storage;
    if (is_in_array(old))
      storage = old.memory.is_words() ? ir::storage_of(old.memory) : plan_.global(old.memory.id).storage;
    const bool is_data = old.memory.space == Space::Data;
    Node* base = is_data            ? ir_.add(ir::Data{old.memory.id})
                 : is_in_array(old) ? arrays_.at(old.memory)
                                    : columns_.at(column_of(old));
    Node* index = is_data || is_in_array(old) ? wide_index(ir::element_of(old)) : values_.at(&loop_);
    const ir::Memory memory =
        old.op == Op::IsLive ? ir::Memory{Space::Table, old.memory.id, rel::kLiveColumn} : old.memory;
    if (old.op == Op::Store) {
      const Node* stored = ir::stored_value(old);
      Node* value = as(stored->type == Ty::Bool ? Ty::I8 : narrowest_type(*stored), stored);
      ir_.add(ir::Write{memory, storage, base, index, value});
      return nullptr;
    }
    Ty type = old.type == Ty::Bool ? Ty::I8 : narrowest_type(old);
    if (is_data && old.type == Ty::F32) type = Ty::I64;
    Node* word = ir_.add(ir::Read{memory, storage, base, index}, type);
    word->name = old.name;
    if (old.type == Ty::Bool) bytes_of_bools_[&old] = word;
    return old.type == Ty::I64 || type == Ty::F32 ? word : ir_.from_word(word, old.type);
  }

  Node* node(const Node& old) {
    const Ty narrow = narrowest_type(old);
    Ty widest = Ty::I8;
    for (const Node* operand : old.operands())
      widest = operand->type == Ty::I64 ? std::max(widest, narrowest_type(*operand)) : widest;
    switch (old.op) {
      case Op::Add:
      case Op::Sub:
      case Op::Mul:
      case Op::And:
      case Op::Or:
      case Op::Xor:
      case Op::Select: return same_operation(old, narrow, narrow);
      case Op::Resize: return as(narrow, old.operand());
      case Op::Min:
      case Op::Max: return same_operation(old, widest, widest);
      case Op::Eq:
      case Op::Lt:
      case Op::Le: return same_operation(old, Ty::Bool, widest);
      case Op::IntToFloat: return same_operation(old, Ty::F32, std::max(widest, Ty::I32));
      case Op::AddOverflows:
      case Op::SubOverflows: return overflow_test(old);
      case Op::MulOverflows:
        return ir_.not_zero(
            ir_.intrinsic(ir::Intrinsic::MulOverflows, {as(Ty::I64, old.left()), as(Ty::I64, old.right())}));
      case Op::FloorDiv:
      case Op::FloorMod: {
        const bool is_natural = old.as<ir::Division>().is_natural;
        const bool is_narrow = is_natural && widest < Ty::I64;
        Node* a = as(is_narrow ? widest : Ty::I64, old.left());
        Node* b = as(a->type, old.right());
        return is_narrow ? ir_.binary(old.op == Op::FloorDiv ? Op::Div : Op::Rem, a, b)
                         : write_division(ir_, old.op, {a, b, is_natural});
      }
      case Op::Load:
      case Op::Store:
      case Op::IdOf:
      case Op::IsLive: return access(old);
      case Op::Get: return ir_.get(values_.at(old.target));
      case Op::Set:
        ir_.set(values_.at(old.target), as(narrowest_type(*old.target), ir::stored_value(old)));
        return nullptr;
      case Op::Div:
      case Op::Rem:
      case Op::Neg:
      case Op::Not:
      case Op::Shl:
      case Op::Shr:
      case Op::ShrUnsigned:
      case Op::FloatBits:
      case Op::BitsToFloat:
      case Op::Helper: return same_operation(old, old.type, Ty::I64);
      case RELC_MACHINE_OPS:
      case RELC_TABLE_CHANGE_OPS:
      case RELC_ROW_LOOP_OPS:
      case RELC_BOOKKEEPING_OPS:
      case Op::Const:
      case Op::Param:
      case Op::Var:
      case Op::Call:
      case Op::If:
      case Op::For:
      case Op::Block:
      case Op::Break:
      case Op::Address:
      case Op::Row:
      case Op::TypeOf:
      case Op::Find:
      case Op::Count:
      case Op::Extent:
      case Op::FastForward:
      case Op::Output:
      case Op::Check:
      case Op::Fail:
      case Op::Atomic: break;
    }
    throw std::logic_error(concat("a kernel cannot hold `", ir::name_of(old.op), "`"));
  }

  const Node& loop_;
  const ir::Region& nodes_;
  const StoragePlan& plan_;
  ir::Function& kernel_;
  ir::Builder ir_;
  KernelInputs inputs_;
  std::map<int32_t, Node*> columns_;
  std::map<ir::Memory, Node*> arrays_;
  std::vector<std::string_view> array_names_;
  std::unordered_map<const Node*, Node*> bytes_of_bools_;  ///< As they were read, which is 0 or 1.
  std::unordered_map<const Node*, Node*> values_;
};

}  // namespace

KernelInputs write_bulk_kernel(const ir::Node& loop, const StoragePlan& plan, ir::Function& kernel) {
  return BulkWriter(loop, plan, kernel).write();
}

}  // namespace relc::lower
