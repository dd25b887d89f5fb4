#include "compiler/ir/ir.h"

#include <utility>

namespace relc::ir {
namespace {

struct OperationInfo {
  std::string_view name;
  int traits;
};

constexpr OperationInfo kOperations[] = {
#define RELC_OP(enumerator, name, traits) {name, traits},
#include "compiler/ir/operations.def"
};

}  // namespace

std::string_view name_of(Op op) { return kOperations[static_cast<int>(op)].name; }

bool has_trait(Op op, int traits) { return (kOperations[static_cast<int>(op)].traits & traits) != 0; }

std::string_view name_of(Ty type) {
  constexpr std::string_view kNames[] = {"void", "bool", "i8", "i16", "i32", "i64", "f32", "world", "words", "pointer"};
  return kNames[static_cast<int>(type)];
}

Node* Function::make(Op op, Ty type, std::vector<Node*> args) {
  Node& node = nodes_.emplace_back();
  node.op = op;
  node.type = type;
  node.id = node_count() - 1;
  node.args = std::move(args);
  if (type == Ty::Bool) node.range = node.declared = {0, 1};
  return &node;
}

Node* Function::constant(Ty type, int64_t number) {
  Node*& known = constants_[static_cast<int>(type)][number];
  if (known == nullptr) {
    known = make(Op::Const, type);
    known->number = number;
    if (type != Ty::F32) known->range = {number, number};
  }
  return known;
}

Node* Function::add_param(Ty type, std::string_view param_name) {
  Node* param = make(Op::Param, type);
  param->number = static_cast<int64_t>(params.size());
  param->name = param_name;
  return params.emplace_back(param);
}

Slot Function::add_array(int64_t words) {
  arrays.push_back(words);
  return {Space::Local, static_cast<int32_t>(arrays.size()) - 1};
}

}  // namespace relc::ir
