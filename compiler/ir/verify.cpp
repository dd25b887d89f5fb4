#include "compiler/ir/verify.h"

#include <algorithm>
#include <vector>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"

namespace relc::ir {
namespace {

/// Whether each field has a type that its struct allows.
template <typename Struct>
bool fits_struct(const Node& node) {
  bool fits = result_of<Struct>() == Ty::Void || node.type == result_of<Struct>();
  const auto fields = node.as<Struct>();
  each_field(fields, [&]<typename Field>([[maybe_unused]] const Field& field) {
    if constexpr (IsOperand<Field>) fits &= field.node == nullptr ? Field::kIsOptional : Field::accepts(field->type);
    if constexpr (IsTarget<Field>) fits &= field.node != nullptr && field->op == Field::kTargetOp;
  });
  return fits;
}

bool fits_signature(const Node& node) {
  const auto call = node.as<IntrinsicCall>();
  const IntrinsicInfo& info = info_of(call.callee);
  const auto fits = [](const Node* argument, Ty parameter) {
    return argument->type == parameter || (parameter == Ty::Pointer && argument->type == Ty::Words);
  };
  // Lowering adds the world.
  return node.type == info.result &&
         std::ranges::equal(call.arguments, info.parameters.subspan(node.op == Op::Service ? 1 : 0), fits);
}

/// The rules that tie the types of a node's operands to each other, and to its own.
bool types_agree(const Node& node) {
  const auto has_own_type = [&](const Node* operand) { return operand->type == node.type; };
  if (is_comparison(node.op) || is_overflow_test(node.op))
    return node.left()->type == node.right()->type && node.type == Ty::Bool;
  if (node.has_two_sides() || node.op == Op::Not || node.op == Op::Neg || node.op == Op::Var) {
    return std::ranges::all_of(node.operands(), has_own_type);
  }
  if (node.op == Op::Select) return has_own_type(node.as<Select>().if_true) && has_own_type(node.as<Select>().if_false);
  if (node.op == Op::Set) return stored_value(node)->type == node.target->type;
  if (is_access(node)) return (row_of(node) != nullptr) == (node.memory.space == Space::Field);
  return !node.is<IntrinsicCall>() || fits_signature(node);
}

bool has_right_types(const Node& node) {
  static constexpr bool (*kFitsStruct[])(const Node&) = {
#define RELC_OP(enumerator, name, operands, traits) fits_struct<operands>,
#include "compiler/ir/operations.def"
  };
  return kFitsStruct[static_cast<int>(node.op)](node) && types_agree(node);
}

class Verifier {
 public:
  Verifier(const Function& function, bool lowered) : visible_(function.node_count()), lowered_(lowered) {
    for (const Node* param : function.params) visible_[param->id] = param;
  }

  std::string region(const Region& nodes) {
    for (const Node* node : nodes) {
      if (const std::string_view fault = fault_of(*node); !fault.empty()) return concat(name_of(node->op), " ", fault);
      visible_[node->id] = node;
      for (const Region* inner : {&node->body, &node->otherwise}) {
        if (std::string fault = region(*inner); !fault.empty()) return fault;
      }
      if (node->op == Op::Block || has_trait(node->op, kLoop)) visible_[node->id] = nullptr;
    }
    for (const Node* node : nodes) visible_[node->id] = nullptr;
    return {};
  }

 private:
  bool is_visible(const Node* node) const {
    return node->is_const() || (node->id < std::ssize(visible_) && visible_[node->id] == node);
  }

  std::string_view fault_of(const Node& node) const {
    if (lowered_ && !is_lowered(node.op)) return "is not in the lowered IR";
    for (const Node* operand : node.operands()) {
      if (operand == nullptr || !is_visible(operand)) return "uses a value that is not visible";
    }
    if (node.target != nullptr && !is_visible(node.target)) return "has a target that is not visible";
    return has_right_types(node) ? "" : "has an operand of the wrong type";
  }

  std::vector<const Node*> visible_;
  bool lowered_;
};

}  // namespace

std::string verify(const Function& function, bool lowered) { return Verifier(function, lowered).region(function.body); }

}  // namespace relc::ir
