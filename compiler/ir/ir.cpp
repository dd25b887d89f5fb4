#include "compiler/ir/ir.h"

#include <stdexcept>

#include "compiler/base/text.h"

namespace relc::ir {

std::string_view name_of(Op op) {
  static constexpr std::string_view kNames[] = {
#define RELC_OP(enumerator, name, operands, traits) name,
#include "compiler/ir/operations.def"
  };
  return kNames[static_cast<int>(op)];
}

std::string_view name_of(Ty type) {
  constexpr std::string_view kNames[] = {"void", "bool", "i8", "i16", "i32", "i64", "f32", "world", "words", "pointer"};
  return kNames[static_cast<int>(type)];
}

void Node::lacks(const char* what) const { throw std::logic_error(concat("`", name_of(op), "` has no ", what)); }

Access access_of(const Node& node) {
  if (node.op == Op::Load) {
    const auto load = node.as<Load>();
    return {load.memory, load.element, load.row};
  }
  const auto store = node.as<Store>();
  return {store.memory, store.element, store.row};
}

Node* Function::allocate(Ty type) {
  Node& node = nodes_.emplace_back();
  node.type = type;
  node.id = node_count() - 1;
  if (type == Ty::Bool) node.range = node.declared = {0, 1};
  return &node;
}

Node* Function::copy(const Node& node) {
  Node& result = nodes_.emplace_back(node);
  result.id = node_count() - 1;
  result.body.clear();
  result.otherwise.clear();
  return &result;
}

Node* Function::constant(Ty type, int64_t bits) {
  Node*& known = constants_[static_cast<int>(type)][bits];
  if (known == nullptr) {
    known = make(Op::Const, type, Const{bits});
    if (type != Ty::F32) known->range = {bits, bits};
  }
  return known;
}

Node* Function::add_param(Ty type, std::string_view param_name) {
  Node* param = make(Op::Param, type, Param{static_cast<int32_t>(params.size())});
  param->name = param_name;
  return params.emplace_back(param);
}

Memory Function::add_array(int64_t elements, rel::Storage storage) {
  arrays.push_back(elements);
  return array_memory(Space::Local, static_cast<int32_t>(arrays.size()) - 1, storage);
}

}  // namespace relc::ir
