#include "compiler/ir/builder.h"

#include "compiler/ir/infer_range.h"

namespace relc::ir {

Node* identity_of(const Node& node) {
  const Op op = node.op;
  if (op == Op::Select) {
    const auto select = node.as<Select>();
    if (select.condition->is_const()) return select.condition->is_const(0) ? select.if_false : select.if_true;
    return select.if_true == select.if_false ? select.if_true.node : nullptr;
  }
  if (op == Op::Not) return node.operand()->op == Op::Not ? node.operand()->operand() : nullptr;
  if (op == Op::Resize) return node.operand()->type == node.type ? node.operand() : nullptr;
  if (node.type == Ty::F32 || !node.has_two_sides()) return nullptr;
  Node* a = node.left();
  Node* b = node.right();
  const auto other_than = [&](int64_t unit) -> Node* {
    if (b->is_const(unit)) return a;
    return a->is_const(unit) ? b : nullptr;
  };
  if (a == b && (op == Op::And || op == Op::Or || op == Op::Min || op == Op::Max)) return a;
  if (op == Op::Add || op == Op::Or || op == Op::Xor) return other_than(0);
  if (op == Op::And) return other_than(node.type == Ty::Bool ? 1 : -1);
  if (op == Op::Mul) return other_than(1);
  if (op == Op::Sub || op == Op::Shl || op == Op::Shr || op == Op::ShrUnsigned) return b->is_const(0) ? a : nullptr;
  return op == Op::FloorDiv && b->is_const(1) ? a : nullptr;
}

Node* Builder::make_like(const Node& old, Ty type) {
  Node* node = function_.copy(old);
  node->type = type;
  node->span = span_;
  node->range = node->declared = type == Ty::Bool ? Range{0, 1} : Range{};
  return node;
}

Node* Builder::append(Node* node) {
  if (Node* same = identity_of(*node)) return same;
  node->range = infer_range(*node, [](const Node* operand) { return operand->range; });
  if (has_trait(node->op, kPure) && node->range.is_point()) return function_.constant(node->type, node->range.low);
  if (node->op == Op::IntToFloat && node->operand()->is_const()) {
    return function_.constant(Ty::F32, rel::word_from_float(static_cast<float>(node->operand()->constant())));
  }
  return region_->emplace_back(node);
}

Node* Builder::binary(Op op, Node* a, Node* b) {
  return op == Op::FloorDiv || op == Op::FloorMod ? add(op, Division{a, b}) : add(op, Binary{a, b}, a->type);
}

Node* Builder::within(Node* a, Range range) {
  Node* above = test(Op::Le, integer(range.low), a);
  return binary(Op::And, above, test(Op::Le, a, range.high));
}

Node* Builder::intrinsic(Intrinsic callee, const std::vector<Node*>& arguments, Range declared) {
  const IntrinsicInfo& info = info_of(callee);
  Node* node = make(info.effects == kPure ? Op::Helper : Op::Runtime, info.result, IntrinsicCall{callee, arguments});
  node->declared = info.range.meet(declared);
  return append(node);
}

Node* Builder::to_word(Node* value) {
  if (value->is_const()) return integer(value->constant());
  return unary(value->type == Ty::F32 ? Op::FloatBits : Op::Resize, Ty::I64, value);
}

Node* Builder::from_word(Node* word, Ty type) {
  if (type == Ty::Bool) return not_zero(word);
  return type == Ty::F32 ? unary(Op::BitsToFloat, type, word) : word;
}

Node* Builder::variable(Ty type, Node* initial, std::string_view name) {
  Node* node = make(Var{initial}, type);
  node->name = name;
  return append(node);
}

Node* Builder::load(Ty type, Memory memory, Node* element, Node* row, Range declared) {
  Node* node = make(Load{memory, element, row}, type);
  node->declared = node->declared.meet(declared);
  return append(node);
}

void Builder::check(Node* condition, rel::Site site) {
  if (!condition->is_const(1)) add(Check{condition, site});
}

}  // namespace relc::ir
