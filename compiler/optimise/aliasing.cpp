#include "compiler/optimise/aliasing.h"

#include <algorithm>

namespace relc::optimise {
namespace {

/// The object type that a value is known to refer to, or -1.
int32_t type_referred_to(const Unit& unit, const Node& value) {
  const Program& program = unit.plan.program();
  const Type* type = nullptr;
  if (value.op == Op::IdOf) return value.table();
  if (value.op == Op::Load && value.memory.space == Space::Global) type = program.globals[value.memory.id].type;
  if (value.op == Op::Load && value.memory.space == Space::Field) {
    type = program.object_types[value.memory.id].fields[value.memory.field].type;
  }
  const Function& source = program.functions[unit.function.source];
  if (value.op == Op::Param) {
    // The world comes first.
    const int32_t parameter = value.as<ir::Param>().position - 1;
    if (parameter < std::ssize(source.parameters)) type = source.locals[parameter].type;
  }
  return type != nullptr && type->innermost()->is(TypeKind::Reference) ? type->innermost()->declaration : -1;
}

bool never_equal(const Node* a, const Node* b) {
  const auto base_of = [](const Node* node) {
    return node->op == Op::Add && node->right()->is_const() ? node->left() : node;
  };
  const auto step_of = [&](const Node* node) { return base_of(node) == node ? 0 : node->right()->constant(); };
  return a->range.meet(b->range).is_empty() || (base_of(a) == base_of(b) && step_of(a) != step_of(b));
}

}  // namespace

bool are_different_rows(const Unit& unit, const Node& a, const Node& b) {
  const auto is_new = [](const Node& row) { return row.op == Op::Spawn || row.op == Op::Insert; };
  if (is_new(a) && is_new(b)) return &a != &b;
  if (a.op != b.op || (a.op != Op::Find && a.op != Op::Row)) return false;
  // Both rows exist, so no key is `none`.
  const auto may_be_equal = [&](const Node* left, const Node* right) {
    const int32_t first = type_referred_to(unit, *left);
    const int32_t second = type_referred_to(unit, *right);
    return !never_equal(left, right) && (first < 0 || second < 0 || first == second);
  };
  return !std::ranges::equal(a.operands(), b.operands(), may_be_equal);
}

Alias alias(const Unit& unit, const ir::Access& a, const ir::Access& b) {
  if (a.memory != b.memory || never_equal(a.element, b.element)) return Alias::Never;
  if (a.row == b.row) return a.element == b.element ? Alias::Always : Alias::Maybe;
  return are_different_rows(unit, *a.row, *b.row) ? Alias::Never : Alias::Maybe;
}

}  // namespace relc::optimise
