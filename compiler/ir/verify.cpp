#include "compiler/ir/verify.h"

#include <vector>

#include "compiler/base/text.h"
#include "compiler/ir/walk.h"

namespace relc::ir {
namespace {

bool has_right_types(const Node& node) {
  const auto type = [&](size_t index) { return node.args[index]->type; };
  if (node.op >= Op::Add && node.op <= Op::ShrUnsigned)
    return type(0) == node.type && node.args.back()->type == node.type;
  if (node.op >= Op::Eq && node.op <= Op::SubOverflows) return type(0) == type(1) && node.type == Ty::Bool;
  switch (node.op) {
    case Op::Select: return type(0) == Ty::Bool && type(1) == node.type && type(2) == node.type;
    case Op::If:
    case Op::Check: return type(0) == Ty::Bool;
    case Op::Set: return type(0) == node.target->type;
    case Op::Var: return node.args.empty() || type(0) == node.type;
    case Op::For: return type(0) == Ty::I64 && type(1) == Ty::I64;
    default: return true;
  }
}

class Verifier {
 public:
  Verifier(const Function& function, bool kernel_form) : visible_(function.node_count()), kernel_form_(kernel_form) {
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
    if (kernel_form_ && !is_kernel_form(node.op)) return "is not in the kernel form";
    for (const Node* arg : node.args) {
      if (arg == nullptr || !is_visible(arg)) return "uses a value that is not visible";
    }
    if (node.target != nullptr && !is_visible(node.target)) return "has a target that is not visible";
    return has_right_types(node) ? "" : "has an operand of the wrong type";
  }

  std::vector<const Node*> visible_;
  bool kernel_form_;
};

}  // namespace

std::string verify(const Function& function, bool kernel_form) {
  return Verifier(function, kernel_form).region(function.body);
}

}  // namespace relc::ir
