#include "compiler/optimise/describe.h"

#include <map>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

using ir::Node;
using ir::Op;

constexpr int kMostNodesShown = 40;

/// How tightly an operator binds, as in the language.
enum Level : uint8_t { kAny, kOr, kAnd, kNot, kCompare, kBits, kSum, kProduct, kAtom };

struct Infix {
  std::string_view sign;
  Level level = kAny;
};

Infix infix_of(const Node& node) {
  static const std::map<Op, Infix> kOfNumbers = {
      {Op::Add, {"+", kSum}},     {Op::Sub, {"-", kSum}},          {Op::Mul, {"*", kProduct}},
      {Op::Div, {"/", kProduct}}, {Op::FloorDiv, {"/", kProduct}}, {Op::FloorMod, {"%", kProduct}},
      {Op::And, {"&", kBits}},    {Op::Or, {"|", kBits}},          {Op::Xor, {"^", kBits}},
      {Op::Shl, {"<<", kBits}},   {Op::Shr, {">>", kBits}},        {Op::ShrUnsigned, {">>>", kBits}},
      {Op::Eq, {"==", kCompare}}, {Op::Lt, {"<", kCompare}},       {Op::Le, {"<=", kCompare}},
  };
  if (node.type == ir::Ty::Bool && node.op == Op::And) return {"and", kAnd};
  if (node.type == ir::Ty::Bool && node.op == Op::Or) return {"or", kOr};
  const auto found = kOfNumbers.find(node.op);
  return found == kOfNumbers.end() ? Infix{} : found->second;
}

std::string constant_text(const Node& node) {
  constexpr int64_t kNearAnEnd = int64_t{1} << 32;
  if (node.type == ir::Ty::Bool) return node.constant() != 0 ? "true" : "false";
  if (node.type == ir::Ty::F32) return ir::float_name(node.constant());
  if (node.constant() == ir::kMaxInt || node.constant() == ir::kMinInt)
    return node.constant() > 0 ? "MAX_INT" : "MIN_INT";
  if (node.constant() > ir::kMaxInt - kNearAnEnd) return concat("MAX_INT - ", ir::kMaxInt - node.constant());
  if (node.constant() < ir::kMinInt + kNearAnEnd) return concat("MIN_INT + ", node.constant() - ir::kMinInt);
  return concat(node.constant());
}

bool is_row(const Node& node) {
  return node.op == Op::Row || node.op == Op::Find ||
         (node.op == Op::Select && node.as<ir::Select>().condition->op == Op::IsLive);
}

/// The row that a sifted loop takes from its list, which has the name of the loop's variable.
bool is_flagged_row(const Node& node) {
  if (node.op != Op::Add) return false;
  const auto is_from_list = [](const Node* part) { return part->op == Op::Load && part->name == kFlaggedName; };
  return is_from_list(node.left()) || is_from_list(node.right());
}

class Describer {
 public:
  explicit Describer(const Program& program) : program_(program) {}

  std::string place(const ir::Access& access) {
    const Node& element = *access.element;
    const Type* type = nullptr;
    std::string text;
    Subscripts subscripts;
    if (access.memory.space == ir::Space::Field) {
      const Field& field = program_.object_types[access.memory.id].fields[access.memory.field];
      text = concat(value(*access.row, kAtom), ".", field.name);
      type = field.type;
      subscripts = field.subscripts;
    } else if (access.memory.space == ir::Space::Global) {
      text = program_.globals[access.memory.id].name;
      type = program_.globals[access.memory.id].type;
      subscripts = program_.globals[access.memory.id].subscripts;
    } else {
      if (access.memory.is_world()) return "random state";
      return concat(access.memory.space == ir::Space::Tally ? "tally[" : "table[", value(element, kAny), "]");
    }
    size_t depth = 0;
    const auto add_index = [&](const std::string& index) {
      return text.insert(text.size() - (depth < subscripts.size() ? subscripts[depth++] : 0), concat('[', index, ']'));
    };
    if (!element.is_const()) return add_index(value(element, kAny));
    for (int64_t index = element.constant(); type->is_array(); index %= (type = type->element)->words) {
      const int64_t position = index / type->element->words;
      const bool is_member = type->declaration >= 0 && position >= 0 && position < type->length;
      add_index(is_member ? program_.enums[type->declaration].members[position].name : concat(position));
    }
    return text;
  }

  std::string value(const Node& node, int level) {
    if (node.is_const()) return constant_text(node);
    if (++shown_ > kMostNodesShown || is_flagged_row(node)) return node.name.empty() ? "…" : std::string(node.name);
    const Infix infix = infix_of(node);
    if (infix.level == kAny) return term(node, level);
    const std::string text = binary(node, infix);
    return infix.level < level ? concat("(", text, ")") : text;
  }

 private:
  std::string binary(const Node& node, Infix infix) {
    const Node& a = *node.left();
    const Node& b = *node.right();
    if (node.op == Op::Le && a.is_const(0) && is_row(b)) return concat(value(b, kBits), " != none");
    if (node.op == Op::Le && b.is_const(-1) && is_row(a)) return concat(value(a, kBits), " == none");
    if (infix.level == kCompare && a.is_const()) {
      return concat(value(b, kBits), node.op == Op::Lt ? " > " : " >= ", value(a, kBits));
    }
    const std::string left = value(a, infix.level);
    if (node.op == Op::Add && b.is_const() && b.type == ir::Ty::I64 && b.constant() < 0 &&
        b.constant() != ir::kMinInt) {
      return concat(left, " - ", -b.constant());
    }
    return concat(left, " ", infix.sign, " ", value(b, infix.level + 1));
  }

  std::string call(std::string_view name, const Node& node) {
    return concat(name, "(", join(node.operands(), ", ", [&](const Node* operand) { return value(*operand, kAny); }),
                  ")");
  }

  std::string negation(const Node& test) {
    if (!ir::is_overflow_test(test.op) && test.op != Op::Eq) return concat("not ", value(test, kNot));
    const std::string left = value(*test.left(), kSum);
    const std::string right = value(*test.right(), kProduct);
    if (test.op == Op::Eq) return concat(left, " != ", right);
    if (test.op == Op::MulOverflows) return concat(left, " * ", right, " fits");
    return concat(left, test.op == Op::AddOverflows ? " + " : " - ", right, " fits");
  }

  std::string choice(const Node& node, int level) {
    const auto select = node.as<ir::Select>();
    // A row that is looked at again after an erasure.
    if (select.condition->op == Op::IsLive && select.if_false->is_const(-1)) return value(*select.if_true, level);
    const std::string condition = value(*select.condition, kAny);
    const std::string then = value(*select.if_true, kAny);
    const std::string text = concat("if ", condition, " { ", then, " } else { ", value(*select.if_false, kAny), " }");
    return level == kAny ? text : concat("(", text, ")");
  }

  std::string term(const Node& node, int level) {
    const auto table = [&] { return program_.object_types[node.table()].name; };
    const Op op = node.op;
    if (op == Op::Load && (node.memory.is_world() || node.name.empty())) return place(ir::access_of(node));
    if (op == Op::Resize || op == Op::IntToFloat) return value(*node.operand(), level);
    if (op == Op::Row) return value(*node.as<ir::Row>().id, kBits);
    if (op == Op::IdOf) return concat(value(*node.as<ir::IdOf>().row, level), level >= kSum ? ".id" : "");
    if (op == Op::Not) return level > kNot ? concat("(", negation(*node.operand()), ")") : negation(*node.operand());
    if (op == Op::Neg) return concat("-", value(*node.operand(), kAtom));
    if (op == Op::Select) return choice(node, level);
    if (op == Op::IsLive) return concat(value(*node.as<ir::IsLive>().row, kAtom), " != none");
    if (op == Op::Find || op == Op::Insert) return call(table(), node);
    if (op == Op::Spawn) return concat("(new ", table(), ")");
    if (op == Op::Extent) return concat("rows(", table(), ")");
    if (op == Op::Count) return concat("count(", table(), ")");
    if (op == Op::Helper) {
      const auto [callee, arguments] = node.as<ir::IntrinsicCall>();
      if (callee == ir::Intrinsic::SafeIndex) return value(*arguments.front(), kAtom);
      if (callee == ir::Intrinsic::MulHigh) return concat("random(0..", value(*arguments.back(), kAtom), ")");
      return call(ir::info_of(callee).symbol.substr(std::string_view("rel_").size()), node);
    }
    if (op == Op::Get && !node.target->name.empty()) return std::string(node.target->name);
    if (op != Op::Load && ir::has_trait(op, ir::kPure | ir::kReads) && !node.operands().empty())
      return call(ir::name_of(op), node);
    return node.name.empty() ? "…" : std::string(node.name);
  }

  const Program& program_;
  int shown_ = 0;
};

}  // namespace

std::string describe(const ir::Node& value, const Program& program) { return Describer(program).value(value, kAny); }

std::string describe_place(const ir::Access& access, const Program& program) {
  return Describer(program).place(access);
}

}  // namespace relc::optimise
