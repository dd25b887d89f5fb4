#include "compiler/optimise/describe.h"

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
  const bool is_logic = node.type == ir::Ty::Bool;
  switch (node.op) {
    case Op::Add: return {"+", kSum};
    case Op::Sub: return {"-", kSum};
    case Op::Mul: return {"*", kProduct};
    case Op::Div:
    case Op::FloorDiv: return {"/", kProduct};
    case Op::FloorMod: return {"%", kProduct};
    case Op::And: return is_logic ? Infix{"and", kAnd} : Infix{"&", kBits};
    case Op::Or: return is_logic ? Infix{"or", kOr} : Infix{"|", kBits};
    case Op::Xor: return {"^", kBits};
    case Op::Shl: return {"<<", kBits};
    case Op::Shr: return {">>", kBits};
    case Op::ShrUnsigned: return {">>>", kBits};
    case Op::Eq: return {"==", kCompare};
    case Op::Lt: return {"<", kCompare};
    case Op::Le: return {"<=", kCompare};
    default: return {};
  }
}

std::string constant_text(const Node& node) {
  constexpr int64_t kNearAnEnd = int64_t{1} << 32;
  if (node.type == ir::Ty::Bool) return node.number != 0 ? "true" : "false";
  if (node.type == ir::Ty::F32) return ir::float_name(node.number);
  if (node.number == ir::kMaxInt || node.number == ir::kMinInt) return node.number > 0 ? "MAX_INT" : "MIN_INT";
  if (node.number > ir::kMaxInt - kNearAnEnd) return concat("MAX_INT - ", ir::kMaxInt - node.number);
  if (node.number < ir::kMinInt + kNearAnEnd) return concat("MIN_INT + ", node.number - ir::kMinInt);
  return concat(node.number);
}

bool is_row(const Node& node) {
  return node.op == Op::Row || node.op == Op::Find || (node.op == Op::Select && node.args[0]->op == Op::IsLive);
}

class Describer {
 public:
  explicit Describer(const Program& program) : program_(program) {}

  std::string place(const Node& access) {
    const Node& element = *access.args[0];
    const Type* type = nullptr;
    std::string text;
    if (access.slot.space == ir::Space::Field) {
      const Field& field = program_.object_types[access.slot.id].fields[access.slot.field];
      text = concat(value(*ir::row_of(access), kAtom), ".", field.name);
      type = field.type;
    } else if (access.slot.space == ir::Space::Global) {
      text = program_.globals[access.slot.id].name;
      type = program_.globals[access.slot.id].type;
    } else {
      if (access.slot.is_world()) return "random state";
      return concat(access.slot.space == ir::Space::Tally ? "tally[" : "table[", value(element, kAny), "]");
    }
    if (!element.is_const()) return concat(text, "[", value(element, kAny), "]");
    for (int64_t index = element.number; type->is_array(); index %= (type = type->element)->words) {
      const int64_t position = index / type->element->words;
      const bool is_member = type->declaration >= 0 && position >= 0 && position < type->length;
      append(text, "[", is_member ? program_.enums[type->declaration].members[position].name : concat(position), "]");
    }
    return text;
  }

  std::string value(const Node& node, int level) {
    if (node.is_const()) return constant_text(node);
    if (++shown_ > kMostNodesShown) return node.name.empty() ? "…" : std::string(node.name);
    const Infix infix = infix_of(node);
    if (infix.level == kAny) return term(node, level);
    const std::string text = binary(node, infix);
    return infix.level < level ? concat("(", text, ")") : text;
  }

 private:
  std::string binary(const Node& node, Infix infix) {
    const Node& a = *node.args[0];
    const Node& b = *node.args[1];
    if (node.op == Op::Le && a.is_const(0) && is_row(b)) return concat(value(b, kBits), " != none");
    if (node.op == Op::Le && b.is_const(-1) && is_row(a)) return concat(value(a, kBits), " == none");
    if (infix.level == kCompare && a.is_const()) {
      return concat(value(b, kBits), node.op == Op::Lt ? " > " : " >= ", value(a, kBits));
    }
    const std::string left = value(a, infix.level);
    if (node.op == Op::Add && b.is_const() && b.type == ir::Ty::I64 && b.number < 0 && b.number != ir::kMinInt) {
      return concat(left, " - ", -b.number);
    }
    return concat(left, " ", infix.sign, " ", value(b, infix.level + 1));
  }

  std::string call(std::string_view name, const Node& node) {
    return concat(name, "(", join(node.args, ", ", [&](const Node* arg) { return value(*arg, kAny); }), ")");
  }

  std::string negation(const Node& test) {
    const bool is_overflow = test.op == Op::AddOverflows || test.op == Op::SubOverflows || test.op == Op::MulOverflows;
    if (!is_overflow && test.op != Op::Eq) return concat("not ", value(test, kNot));
    const std::string left = value(*test.args[0], kSum);
    const std::string right = value(*test.args[1], kProduct);
    if (test.op == Op::Eq) return concat(left, " != ", right);
    if (test.op == Op::MulOverflows) return concat(left, " * ", right, " fits");
    return concat(left, test.op == Op::AddOverflows ? " + " : " - ", right, " fits");
  }

  std::string choice(const Node& node, int level) {
    // A row that is looked at again after an erasure.
    if (node.args[0]->op == Op::IsLive && node.args[2]->is_const(-1)) return value(*node.args[1], level);
    const std::string condition = value(*node.args[0], kAny);
    const std::string then = value(*node.args[1], kAny);
    const std::string text = concat("if ", condition, " { ", then, " } else { ", value(*node.args[2], kAny), " }");
    return level == kAny ? text : concat("(", text, ")");
  }

  std::string term(const Node& node, int level) {
    const auto table = [&] { return program_.object_types[node.slot.id].name; };
    switch (node.op) {
      case Op::Load:
        if (node.slot.is_world() || node.name.empty()) return place(node);
        break;
      case Op::Resize:
      case Op::IntToFloat: return value(*node.args[0], level);
      case Op::Row: return value(*node.args[0], kBits);
      case Op::IdOf: return concat(value(*node.args[0], level), level >= kSum ? ".id" : "");
      case Op::Not: return level > kNot ? concat("(", negation(*node.args[0]), ")") : negation(*node.args[0]);
      case Op::Neg: return concat("-", value(*node.args[0], kAtom));
      case Op::Select: return choice(node, level);
      case Op::IsLive: return concat(value(*node.args[0], kAtom), " != none");
      case Op::Find:
      case Op::Insert: return call(table(), node);
      case Op::Spawn: return concat("(new ", table(), ")");
      case Op::Count: return concat("count(", table(), ")");
      case Op::Helper:
        return node.symbol == "rel_mul_high" ? concat("random(0..", value(*node.args[1], kAtom), ")")
                                             : call(node.symbol.substr(4), node);
      case Op::Get:
        if (!node.target->name.empty()) return std::string(node.target->name);
        break;
      default:
        if (ir::has_trait(node.op, ir::kPure | ir::kReads) && !node.args.empty())
          return call(ir::name_of(node.op), node);
    }
    return node.name.empty() ? "…" : std::string(node.name);
  }

  const Program& program_;
  int shown_ = 0;
};

}  // namespace

std::string describe(const ir::Node& value, const Program& program) { return Describer(program).value(value, kAny); }

std::string describe_place(const ir::Node& access, const Program& program) { return Describer(program).place(access); }

}  // namespace relc::optimise
