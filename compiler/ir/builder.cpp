#include "compiler/ir/builder.h"

#include "compiler/ir/infer_range.h"

namespace relc::ir {

Node* identity_of(const Node& node) {
  if (node.args.empty()) return nullptr;
  Node* a = node.args[0];
  if (node.op == Op::Select) {
    if (a->is_const()) return node.args[a->number != 0 ? 1 : 2];
    return node.args[1] == node.args[2] ? node.args[1] : nullptr;
  }
  if (node.op == Op::Not) return a->op == Op::Not ? a->args[0] : nullptr;
  if (node.op == Op::Resize) return a->type == node.type ? a : nullptr;
  if (node.type == Ty::F32 || node.args.size() != 2) return nullptr;
  Node* b = node.args[1];
  const auto other_than = [&](int64_t unit) -> Node* {
    if (b->is_const(unit)) return a;
    return a->is_const(unit) ? b : nullptr;
  };
  switch (node.op) {
    case Op::Add:
    case Op::Xor: return other_than(0);
    case Op::Or: return a == b ? a : other_than(0);
    case Op::And: return a == b ? a : other_than(node.type == Ty::Bool ? 1 : -1);
    case Op::Mul: return other_than(1);
    case Op::Min:
    case Op::Max: return a == b ? a : nullptr;
    case Op::Sub:
    case Op::Shl:
    case Op::Shr:
    case Op::ShrUnsigned: return b->is_const(0) ? a : nullptr;
    case Op::FloorDiv: return b->is_const(1) ? a : nullptr;
    default: return nullptr;
  }
}

Node* Builder::make(Op op, Ty type, std::vector<Node*> args) {
  Node* node = function_.make(op, type, std::move(args));
  node->span = span_;
  return node;
}

Node* Builder::append(Node* node) {
  if (Node* same = identity_of(*node)) return same;
  const auto range_of = [&](size_t index) { return index < node->args.size() ? node->args[index]->range : Range{}; };
  node->range = infer_range(*node, range_of(0), range_of(1), range_of(2));
  if (has_trait(node->op, kPure) && node->range.is_point()) return function_.constant(node->type, node->range.low);
  if (node->op == Op::IntToFloat && node->args[0]->is_const()) {
    return function_.constant(Ty::F32, rel::word_from_float(static_cast<float>(node->args[0]->number)));
  }
  return region_->emplace_back(node);
}

Node* Builder::emit(Op op, Ty type, Slot slot, std::vector<Node*> args, int64_t number) {
  Node* node = make(op, type, std::move(args));
  node->slot = slot;
  node->number = number;
  return append(node);
}

Node* Builder::within(Node* a, Range range) {
  Node* above = test(Op::Le, integer(range.low), a);
  return binary(Op::And, above, test(Op::Le, a, range.high));
}

Node* Builder::helper(std::string_view symbol, Ty type, std::vector<Node*> args, Range declared) {
  Node* node = make(Op::Helper, type, std::move(args));
  node->symbol = symbol;
  node->declared = declared;
  return append(node);
}

Node* Builder::to_word(Node* value) {
  if (value->is_const()) return integer(value->number);
  return emit(value->type == Ty::F32 ? Op::FloatBits : Op::Resize, Ty::I64, {value});
}

Node* Builder::from_word(Node* word, Ty type) {
  if (type == Ty::Bool) return not_zero(word);
  return type == Ty::F32 ? emit(Op::BitsToFloat, type, {word}) : word;
}

Node* Builder::variable(Ty type, Node* initial, std::string_view name) {
  Node* node = make(Op::Var, type);
  if (initial != nullptr) node->args = {initial};
  node->name = name;
  return append(node);
}

Node* Builder::get(Node* variable) {
  Node* node = make(Op::Get, variable->type);
  node->target = variable;
  return append(node);
}

void Builder::set(Node* variable, Node* value) { emit(Op::Set, Ty::Void, {value})->target = variable; }

Node* Builder::load(Ty type, Slot slot, Node* element, Node* row, Range declared) {
  Node* node = make(Op::Load, type, {element});
  if (row != nullptr) node->args.push_back(row);
  node->slot = slot;
  node->declared = node->declared.meet(declared);
  return append(node);
}

Node* Builder::store(Slot slot, Node* element, Node* row, Node* value) {
  if (row == nullptr) return emit(Op::Store, Ty::Void, slot, {element, value});
  return emit(Op::Store, Ty::Void, slot, {element, row, value});
}

void Builder::check(Node* condition, rel::Site site) {
  if (!condition->is_const(1)) emit(Op::Check, Ty::Void, {}, {condition}, static_cast<int64_t>(site.bits));
}

void Builder::fail(rel::Site site) { emit(Op::Fail, Ty::Void, {}, {}, static_cast<int64_t>(site.bits)); }

void Builder::leave(Node* block) { emit(Op::Break, Ty::Void)->target = block; }

}  // namespace relc::ir
