// Spells out the values of one function as C++ expressions.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "compiler/backend/cpp/usage.h"
#include "compiler/ir/ir.h"

namespace relc {

std::string_view cpp_type(ir::Ty type);
std::string cpp_name(const ir::Function& function);
std::string cpp_data_name(int64_t index);
std::string cpp_integer(int64_t number);

class Expressions {
 public:
  Expressions(const ir::Function& function, const Usage& usage)
      : function_(function), usage_(usage), names_(function.node_count()) {}

  /// The author's name with a number, which keeps it apart from keywords, macros and other locals.
  const std::string& name(const ir::Node& node);
  /// How to refer to the node's value: by its name, or by its expression if it is nested.
  std::string value(const ir::Node& node);
  /// The node's `value`, in parentheses if it has an operator.
  std::string operand(const ir::Node& node);
  /// What the node does, without the conversion of its result.
  std::string action(const ir::Node& node);
  std::string expression(const ir::Node& node);

  /// An entry's arguments are the one pointer that is to const.
  bool is_const_pointer(const ir::Node& node) const {
    return function_.role == ir::Role::Entry && node.op == ir::Op::Param && node.as<ir::Param>().position == 1;
  }

 private:
  std::string call(std::string_view callee, const ir::Node& node);
  std::string sized_call(std::string_view callee, const ir::Node& node);
  std::string infix(std::string_view sign, const ir::Node& node);
  std::string arithmetic(std::string_view callee, std::string_view float_sign, const ir::Node& node);
  std::string bitwise(std::string_view sign, const ir::Node& node);
  std::string intrinsic_call(const ir::Node& node);
  std::string converted(const ir::Node& node);

  const ir::Function& function_;
  const Usage& usage_;
  std::vector<std::string> names_;
  std::unordered_map<std::string, int> name_counts_;
};

}  // namespace relc
