#include "compiler/optimise/aliasing.h"

#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

/// The object type that a value is known to refer to, or -1.
int32_t type_referred_to(const Unit& unit, const Node& value) {
  const Program& program = unit.plan.program();
  const Type* type = nullptr;
  if (value.op == Op::IdOf) return value.slot.id;
  if (value.op == Op::Load && value.slot.space == Space::Global) type = program.globals[value.slot.id].type;
  if (value.op == Op::Load && value.slot.space == Space::Field) {
    type = program.object_types[value.slot.id].fields[value.slot.field].type;
  }
  const Function& source = program.functions[unit.function.source];
  if (value.op == Op::Param && value.number <= std::ssize(source.parameters))
    type = source.locals[value.number - 1].type;
  return type != nullptr && type->innermost()->is(TypeKind::Reference) ? type->innermost()->declaration : -1;
}

bool never_equal(const Node* a, const Node* b) {
  const auto base_of = [](const Node* node) {
    return node->op == Op::Add && node->args[1]->is_const() ? node->args[0] : node;
  };
  const auto step_of = [&](const Node* node) { return base_of(node) == node ? 0 : node->args[1]->number; };
  return a->range.meet(b->range).is_empty() || (base_of(a) == base_of(b) && step_of(a) != step_of(b));
}

}  // namespace

bool are_different_rows(const Unit& unit, const Node& a, const Node& b) {
  const auto is_new = [](const Node& row) { return row.op == Op::Spawn || row.op == Op::Insert; };
  if (is_new(a) && is_new(b)) return &a != &b;
  if (a.op != b.op || (a.op != Op::Find && a.op != Op::Row)) return false;
  for (size_t key = 0; key < a.args.size(); ++key) {
    // Both rows exist, so neither reference is `none`.
    const int32_t first = type_referred_to(unit, *a.args[key]);
    const int32_t second = type_referred_to(unit, *b.args[key]);
    if (never_equal(a.args[key], b.args[key]) || (first >= 0 && second >= 0 && first != second)) return true;
  }
  return false;
}

Alias alias(const Unit& unit, const Node& a, const Node& b) {
  if (a.slot != b.slot || never_equal(a.args[0], b.args[0])) return Alias::Never;
  if (ir::row_of(a) == ir::row_of(b)) return a.args[0] == b.args[0] ? Alias::Always : Alias::Maybe;
  return are_different_rows(unit, *ir::row_of(a), *ir::row_of(b)) ? Alias::Never : Alias::Maybe;
}

}  // namespace relc::optimise
