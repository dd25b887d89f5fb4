// One C++ expression for each operation of the lowered IR. prelude.h has the functions that they call.
#include "compiler/backend/cpp/expressions.h"

#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "compiler/base/text.h"

namespace relc {
namespace {

using ir::Node;
using ir::Op;
using ir::Ty;

std::string_view storage_type(rel::Storage storage) {
  constexpr std::string_view kNames[] = {"uint8_t",  "int8_t",  "uint16_t", "int16_t",
                                         "uint32_t", "int32_t", "int64_t",  "float"};
  return kNames[static_cast<int>(storage)];
}

std::string cast(Ty type, const std::string& value) { return concat("static_cast<", cpp_type(type), ">(", value, ")"); }

std::string float_literal(rel::Word bits) {
  const float number = rel::float_from_word(bits);
  if (!std::isfinite(number)) return concat("float_from_word(", bits, ")");
  char digits[32];
  const std::string_view text(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
  return concat(text, text.find_first_of(".e") == std::string_view::npos ? ".0F" : "F");
}

std::string literal(const Node& node) {
  if (node.type == Ty::Bool) return node.constant() != 0 ? "true" : "false";
  if (node.type == Ty::F32) return float_literal(node.constant());
  return ir::is_integer(node.type) ? cpp_integer(node.constant()) : cast(node.type, "nullptr");
}

std::string site_literal(rel::Site site) {
  constexpr std::string_view kCauses[] = {"Ok",           "Required",    "BadArgument", "Ended",  "Overflow",
                                          "DivideByZero", "OutOfRange",  "None",        "Empty",  "SameSlot",
                                          "OutOfMemory",  "Expectation", "Interrupted", "Runaway"};
  return concat("site(Cause::", kCauses[static_cast<int>(site.cause())], ", ", site.file(), ", ", site.line(),
                site.text() != 0 ? concat(", ", site.text()) : "", ")");
}

/// Lower case, with no underscore at either end or beside another: those forms are reserved, or taken by macros.
std::string plain_word(std::string_view name) {
  std::string word;
  for (const unsigned char letter : name) {
    if (word.empty() ? std::isalpha(letter) : std::isalnum(letter)) {
      word += static_cast<char>(std::tolower(letter));
    } else if (!word.empty() && word.back() != '_') {
      word += '_';
    }
  }
  if (word.ends_with('_')) word.pop_back();
  return word;
}

std::string_view default_name(const Node& node) {
  if (node.op == Op::For) return "i";
  if (node.op == Op::Block) return "after";
  if (node.op == Op::Buffer) return "buffer";
  if (node.op != Op::Runtime) return "t";
  const std::string_view symbol = ir::info_of(node.as<ir::IntrinsicCall>().callee).symbol;
  return symbol.substr(symbol.find('_') + 1);
}

/// Whether the text has a space outside all brackets, which only an operator puts there.
bool has_operator(std::string_view text) {
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '(') - (letter == ')');
    if (letter == ' ' && depth == 0) return true;
  }
  return text.starts_with('-') || text.starts_with('!');
}

}  // namespace

std::string_view cpp_type(Ty type) {
  constexpr std::string_view kNames[] = {"void",    "bool",  "int8_t", "int16_t", "int32_t",
                                         "int64_t", "float", "World*", "Word*",   "void*"};
  return kNames[static_cast<int>(type)];
}

std::string cpp_name(const ir::Function& function) { return concat("rule_", function.name, "_fn"); }
std::string cpp_data_name(int64_t index) { return concat("kData", index); }
std::string cpp_integer(int64_t number) {
  if (number == ir::kMinInt) return "INT64_MIN";
  return number == ir::kMaxInt ? "INT64_MAX" : concat(number);
}

const std::string& Expressions::name(const Node& node) {
  std::string& known = names_[node.id];
  if (!known.empty()) return known;
  if (node.op == Op::Param && node.type == Ty::World) return known = "world";
  std::string word = plain_word(node.name);
  if (word.empty()) word = default_name(node);
  return known = concat(word, '_', ++name_counts_[word]);
}

std::string Expressions::value(const Node& node) {
  if (node.op == Op::Const) return literal(node);
  if (is_const_pointer(node)) return concat("const_cast<Word*>(", name(node), ")");
  return usage_.is_nested(node) ? expression(node) : name(node);
}

std::string Expressions::operand(const Node& node) {
  const std::string text = value(node);
  return has_operator(text) ? concat('(', text, ')') : text;
}

std::string Expressions::call(std::string_view callee, const Node& node) {
  return concat(callee, '(', join(node.operands(), ", ", [&](const Node* argument) { return value(*argument); }), ')');
}

std::string Expressions::sized_call(std::string_view callee, const Node& node) {
  return call(node.type == Ty::I64 ? std::string(callee) : concat(callee, '<', cpp_type(node.type), '>'), node);
}

std::string Expressions::infix(std::string_view sign, const Node& node) {
  const std::string left = operand(*node.left());
  return concat(left, ' ', sign, ' ', operand(*node.right()));
}

std::string Expressions::arithmetic(std::string_view callee, std::string_view float_sign, const Node& node) {
  return node.type == Ty::F32 ? infix(float_sign, node) : sized_call(callee, node);
}

/// On bools too, since `&&` and `||` would bring back branches that the middle end took out.
std::string Expressions::bitwise(std::string_view sign, const Node& node) {
  return node.type == Ty::I8 || node.type == Ty::I16 ? cast(node.type, infix(sign, node)) : infix(sign, node);
}

std::string Expressions::intrinsic_call(const Node& node) {
  const auto [callee, arguments] = node.as<ir::IntrinsicCall>();
  const std::string_view symbol = ir::info_of(callee).symbol;
  if (callee != ir::Intrinsic::Fail || !arguments.back()->is_const()) return call(symbol, node);
  const rel::Site site{static_cast<uint64_t>(arguments.back()->constant())};
  return concat(symbol, '(', value(*arguments.front()), ", ", site_literal(site), ')');
}

std::string Expressions::action(const Node& node) {
  if (node.is<ir::IntrinsicCall>()) return intrinsic_call(node);
  if (node.op == Op::Offset) return call("offset", node);
  if (node.op != Op::Read) return expression(node);
  const auto read = node.as<ir::Read>();
  const std::string address = is_const_pointer(*read.base) ? name(*read.base) : value(*read.base);
  return concat("load<", storage_type(read.storage), ">(", address, ", ", value(*read.index), ")");
}

/// For an operation whose C++ gives an element or an untyped address.
std::string Expressions::converted(const Node& node) {
  if (node.type == Ty::Bool) return action(node) + " != 0";
  const bool is_exact =
      node.op == Op::Read ? storage_type(node.as<ir::Read>().storage) == cpp_type(node.type) : node.type == Ty::Pointer;
  return is_exact ? action(node) : cast(node.type, action(node));
}

std::string Expressions::expression(const Node& node) {
  switch (node.op) {
    case Op::Add: return arithmetic("add", "+", node);
    case Op::Sub: return arithmetic("sub", "-", node);
    case Op::Mul: return arithmetic("mul", "*", node);
    case Op::Div: return arithmetic("div", "/", node);
    case Op::Rem: return sized_call("rem", node);
    case Op::Neg: return "-" + operand(*node.operand());
    case Op::Min: return sized_call("least", node);
    case Op::Max: return sized_call("most", node);
    case Op::And: return bitwise("&", node);
    case Op::Or: return bitwise("|", node);
    case Op::Xor: return bitwise("^", node);
    case Op::Not: return "!" + operand(*node.operand());
    case Op::Shl: return call("shl", node);
    case Op::Shr: return call("shr", node);
    case Op::ShrUnsigned: return call("shr_unsigned", node);
    case Op::Select: return sized_call("choose", node);
    case Op::Eq: return infix("==", node);
    case Op::Lt: return infix("<", node);
    case Op::Le: return infix("<=", node);
    case Op::AddOverflows: return call("add_overflows", node);
    case Op::SubOverflows: return call("sub_overflows", node);
    case Op::Resize:
    case Op::IntToFloat: return cast(node.type, value(*node.operand()));
    case Op::FloatBits: return call("word_from_float", node);
    case Op::BitsToFloat: return call("float_from_word", node);
    case Op::Var: return node.operands().empty() ? "{}" : value(*node.as<ir::Var>().initial);
    case Op::Get: return name(*node.target);
    case Op::Data: return concat("const_cast<Word*>(", cpp_data_name(node.as<ir::Data>().index), ")");
    case Op::Code: return concat("reinterpret_cast<void*>(&", cpp_name(*node.as<ir::Code>().function), ")");
    case Op::Set: return concat(name(*node.target), " = ", value(*node.as<ir::Set>().value));
    case Op::Write: return call(concat("store<", storage_type(node.as<ir::Write>().storage), '>'), node);
    case Op::Call: return call(cpp_name(*node.as<ir::Call>().callee), node);
    case Op::Helper:
    case Op::Runtime: return intrinsic_call(node);
    case Op::Read:
    case Op::Offset: return converted(node);
    case Op::Const: return literal(node);
    case Op::Param:
    case Op::Buffer: return name(node);
    case Op::If:
    case Op::For:
    case Op::Loop:
    case Op::Block:
    case Op::Break:
    case Op::Return:
    case RELC_UNLOWERED_OPS: break;
  }
  throw std::logic_error(concat("`", ir::name_of(node.op), "` is not an expression of the lowered IR"));
}

}  // namespace relc
