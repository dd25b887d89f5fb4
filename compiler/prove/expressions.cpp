// The executor's expressions.
#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

constexpr int64_t kMostProductTerms = 4096;

}  // namespace

/// `in_chain` is for the left side of a `??`, where a gap is no fault.
Term Executor::evaluate(const Expr& expr, bool in_chain) {
  const auto operand = [&](size_t position) { return evaluate(*expr.operands[position]); };
  switch (expr.kind) {
    case ExprKind::Literal: return terms_.number(expr.word);
    case ExprKind::Constant: return session_.constant(expr.index);
    case ExprKind::Local: return local(expr.index);
    case ExprKind::Global: return state_.cells[World::global(expr.index)];
    case ExprKind::Field: {
      const Term row = evaluate_object(*expr.operands[0], in_chain);
      const int32_t cell = world_.field(expr.operands[0]->type->declaration, expr.index);
      const Term value = world_.read(state_.cells, cell, row);
      return world_.cell(cell).kind == CellKind::Key ? with_known_keys(row, value) : value;
    }
    case ExprKind::Id: return id_of(*expr.operands[0], in_chain);
    case ExprKind::Element: {
      const Term array = evaluate(*expr.operands[0], in_chain);
      return slice(array, evaluate_offset(expr), *expr.type);
    }
    case ExprKind::EnumField: {
      const Constant& field = program_.enums[expr.operands[0]->type->declaration].fields[expr.index];
      const Term member = evaluate(*expr.operands[0], in_chain);
      return slice(constant_of(terms_, field.value), member * field.type->words, *field.type);
    }
    case ExprKind::Convert: return convert(expr, in_chain && !expr.is_cast);
    case ExprKind::Operation: return operation(expr);
    case ExprKind::And: return select(operand(0), [&] { return operand(1); }, [&] { return terms_.truth(false); });
    case ExprKind::Or: return select(operand(0), [&] { return terms_.truth(true); }, [&] { return operand(1); });
    case ExprKind::Is: {
      const Term id = operand(0);
      const int32_t known = named_type(*expr.operands[0]);
      if (known == kAnyObject) return is_alive(expr.index, id);
      return expr.index == known || expr.index == kAnyObject ? is_alive(known, id) : terms_.truth(false);
    }
    case ExprKind::Coalesce: return coalesce(expr);
    case ExprKind::If: return select(operand(0), [&] { return operand(1); }, [&] { return operand(2); });
    case ExprKind::ArrayOf: return array_of(evaluate_all(expr.operands), expr.type->element->words);
    case ExprKind::ArrayFill:
      return word_at(operand(0), modulo(terms_.index(), terms_.number(expr.type->element->words)));
    case ExprKind::ArrayFor: return comprehension(expr);
    case ExprKind::Call:
    case ExprKind::FieldFormula: return call(expr, in_chain);
    case ExprKind::Try:
    case ExprKind::Can: return attempt(expr);
    case ExprKind::Spawn:
    case ExprKind::Link: return spawn_or_link(expr);
    case ExprKind::Lookup: return look_up(expr.index, evaluate_all(expr.operands));
    case ExprKind::Aggregate: return aggregate(expr, in_chain);
  }
  return unknown(*expr.type);
}

std::vector<Term> Executor::evaluate_all(const std::vector<const Expr*>& exprs) {
  std::vector<Term> values;
  for (const Expr* expr : exprs) values.push_back(expr == nullptr ? Term() : evaluate(*expr));
  return values;
}

/// A reference that must not be none.
Term Executor::evaluate_object(const Expr& expr, bool in_chain) {
  const Term id = evaluate(expr, in_chain);
  need(is_alive(named_type(expr), id), in_chain);
  return id;
}

/// Where an element starts within its array.
Term Executor::evaluate_offset(const Expr& element) {
  const Type& array = *element.operands[0]->type;
  const Term position = evaluate(*element.operands[1]);
  assume(within(position, terms_.number(0), terms_.number(array.length)));
  return position * array.element->words;
}

void Executor::need(Term truth, bool in_chain) {
  if (in_chain) return leave(exits_.missing, negation(truth));
  assume(truth);
}

/// Only the objects that were there from the start have their real IDs here.
Term Executor::id_of(const Expr& reference, bool in_chain) {
  const Term id = in_chain ? evaluate_object(reference, true) : evaluate(reference);
  const Term real = terms_.opaque("id", {id});
  if (strategy_.is_measuring) return real;
  const Term is_old = less(id, world_.initial()[World::kNextId]);
  assume(choose(is_old, same(real, id), at_most(world_.initial()[World::kNextId], real)));
  return gate(is_alive(named_type(reference), id), real);
}

Term Executor::convert(const Expr& expr, bool in_chain) {
  const Expr& operand = *expr.operands[0];
  const Type& from = *operand.type->innermost();
  const Type& to = *expr.type->innermost();
  Term value = evaluate(operand, in_chain);
  if (from.is(TypeKind::Reference)) {
    if (to.is(TypeKind::Bool)) return is_alive(named_type(operand), value);
    if (to.declaration == kAnyObject || to.declaration == named_type(operand)) return value;
    return gate(world_.has_type(value, to.declaration), value);
  }
  if (to.is(TypeKind::Reference)) {
    value = choose(less(value, world_.initial()[World::kNextId]), value, unknown(*expr.type));
    return gate(is_alive(to.declaration, value), value);
  }
  value = convert_number(value, from, to);
  assume_fits(value, *expr.type);
  return value;
}

Term Executor::operation(const Expr& expr) {
  const std::vector<Term> operands = evaluate_all(expr.operands);
  const Type& type = *expr.operands[0]->type;
  switch (expr.op) {
    case Operator::Equal: return equality(expr, operands[0], operands[1]);
    case Operator::NotEqual: return negation(equality(expr, operands[0], operands[1]));
    case Operator::MatrixProduct: return matrix_product(expr, operands[0], operands[1]);
    case Operator::Length: return terms_.number(type.length);
    case Operator::Chance: return random_draw(true);
    case Operator::Divide:
    case Operator::Modulo:
      if (!type.innermost()->is(TypeKind::Float)) assume(throughout(negation(is_zero(operands[1])), *expr.type));
      break;
    default: break;
  }
  const Term value = operate(expr.op, *type.innermost(), operands);
  return expr.type->innermost()->is(TypeKind::Bool) ? negation(is_zero(value)) : value;
}

Term Executor::equality(const Expr& expr, Term left, Term right) {
  const Type& type = *expr.operands[0]->type;
  if (!type.innermost()->is(TypeKind::Reference)) {
    return throughout(operate(Operator::Equal, *type.innermost(), {left, right}), type);
  }
  const Term left_is_alive = is_alive(named_type(*expr.operands[0]), left);
  const Term right_is_alive = is_alive(named_type(*expr.operands[1]), right);
  const Term is_same = right.equals(0) ? terms_.truth(false) : same(left, right);
  return throughout(choose(left_is_alive, is_same, negation(right_is_alive)), type);
}

Term Executor::matrix_product(const Expr& expr, Term left, Term right) {
  const Type& scalar = *expr.type->innermost();
  const int64_t inner = expr.operands[1]->type->length;
  const int64_t columns = expr.operands[1]->type->element->words;
  if (scalar.is(TypeKind::Float) || expr.type->words * inner > kMostProductTerms) return unknown(*expr.type);
  std::vector<Term> words;
  for (int64_t word = 0; word < expr.type->words; ++word) {
    Combination entry;
    for (int64_t i = 0; i < inner; ++i) {
      const Term a = word_at(left, terms_.number(word / columns * inner + i));
      const Term b = word_at(right, terms_.number(i * columns + word % columns));
      entry.add(operate(Operator::Multiply, scalar, {a, b}));
    }
    words.push_back(entry.build(terms_));
  }
  return array_of(words, 1);
}

Term Executor::coalesce(const Expr& expr) {
  const Override<State> gap(exits_.missing, {});
  const Expr& left = *expr.operands[0];
  const Term guard = state_.guard;
  const Term refused = exits_.refused;
  const Term value = left.type->is(TypeKind::Reference) ? evaluate_object(left, true) : evaluate(left, true);
  if (!exits_.missing.is_reached()) return value;
  State present = std::exchange(state_, std::exchange(exits_.missing, {}));
  const Term fallback = evaluate(*expr.operands[1]);
  const Term is_missing = join(state_, std::move(present));
  if (exits_.refused == refused) state_.guard = guard;
  return choose(is_missing, fallback, value);
}

}  // namespace relc::prove
