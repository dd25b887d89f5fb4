// The dispatch on expressions, and those that choose between values or make arrays.
#include <algorithm>

#include "compiler/generate/generator.h"

namespace relc::generate {

bool has_effects(const Program& program, const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Spawn:
    case ExprKind::Link:
    case ExprKind::Try: return true;
    case ExprKind::Call:
      if (program.functions[expr.index].changes_world()) return true;
      break;
    default: break;
  }
  return std::any_of(expr.operands.begin(), expr.operands.end(),
                     [&](const Expr* operand) { return has_effects(program, *operand); });
}

/// `gap` is the block to leave if the expression is the left side of a `??` and turns out missing.
Value Generator::evaluate(const Expr& expr, Node* gap) {
  switch (expr.kind) {
    case ExprKind::Literal: return {literal(expr.type, expr.word)};
    case ExprKind::Constant: {
      const Constant& constant = program_.constants[expr.index];
      if (expr.type->is_array()) return {.array = constant_table(constant)};
      return {literal(expr.type, constant.value[0])};
    }
    case ExprKind::Local:
      if (!frame_->function->locals[expr.index].is_mutable) return frame_->values[expr.index];
      return read(frame_->places[expr.index]);
    case ExprKind::Global: return read(find_place(expr));
    case ExprKind::Field: return read(field_place(expr, gap));
    case ExprKind::Id: {
      Node* id = alive(evaluate(*expr.operands[0], gap).scalar, expr.operands[0]->type);
      if (gap != nullptr) need(ir_.not_zero(id), expr.at, gap);
      return {id};
    }
    case ExprKind::Element: return element_of(expr, gap);
    case ExprKind::EnumField: return enum_field(expr, gap);
    case ExprKind::Convert: return conversion(expr, gap);
    case ExprKind::Operation: return operation(expr);
    case ExprKind::And:
    case ExprKind::Or: return short_circuit(expr);
    case ExprKind::Is: return {ir_.not_zero(validated(scalar(*expr.operands[0]), expr.index))};
    case ExprKind::Coalesce: return coalesce(expr);
    case ExprKind::If: return choice(expr);
    case ExprKind::ArrayOf: return array_of(expr);
    case ExprKind::ArrayFill: return array_fill(expr);
    case ExprKind::ArrayFor: return array_for(expr);
    case ExprKind::Call:
    case ExprKind::FieldFormula: return call(expr, gap);
    case ExprKind::Try:
    case ExprKind::Can: return attempt(expr);
    case ExprKind::Spawn:
    case ExprKind::Link: return make_object(expr);
    case ExprKind::Lookup: return {id_of(expr.index, find_fact(expr.index, evaluate_all(expr.operands)))};
    case ExprKind::Aggregate: return aggregate(expr, gap);
  }
  return {};
}

/// A null expression, which is a pattern's `_`, gives an empty value.
std::vector<Value> Generator::evaluate_all(Exprs exprs) {
  std::vector<Value> values;
  for (size_t index = 0; index < exprs.size(); ++index) {
    Value& value = values.emplace_back(exprs[index] != nullptr ? evaluate(*exprs[index]) : Value{});
    const Exprs later = exprs.subspan(index + 1);
    const auto changes_world = [&](const Expr* expr) { return expr != nullptr && has_effects(program_, *expr); };
    if (value.array.slot.is_world() && std::any_of(later.begin(), later.end(), changes_world)) value = copy(value);
  }
  return values;
}

Node* Generator::checked_index(const Expr& access) {
  Node* index = scalar(*access.operands[1]);
  ir_.check(ir_.within(index, {0, access.operands[0]->type->length - 1}), site(Cause::OutOfRange, access.at));
  return index;
}

Value Generator::element_of(const Expr& expr, Node* gap) {
  Value array = evaluate(*expr.operands[0], gap);
  if (array.array.slot.is_world() && has_effects(program_, *expr.operands[1])) array = copy(array);
  return read(element(array.array, expr.type, checked_index(expr)));
}

Value Generator::enum_field(const Expr& expr, Node* gap) {
  Node* member = evaluate(*expr.operands[0], gap).scalar;
  const Constant& field = program_.enums[expr.operands[0]->type->declaration].fields[expr.index];
  return read(element(constant_table(field), expr.type, member));
}

Value Generator::short_circuit(const Expr& expr) {
  Node* left = scalar(*expr.operands[0]);
  Node* result = ir_.variable(Ty::Bool, left);
  ir_.if_then(expr.kind == ExprKind::And ? left : ir_.negation(left),
              [&] { ir_.set(result, scalar(*expr.operands[1])); });
  return {ir_.get(result)};
}

Value Generator::choice(const Expr& expr) {
  Node* condition = scalar(*expr.operands[0]);
  const Place result = temporary(expr.type);
  ir_.if_else(
      condition, [&] { write(result, evaluate(*expr.operands[1])); },
      [&] { write(result, evaluate(*expr.operands[2])); });
  return read(result);
}

Value Generator::coalesce(const Expr& expr) {
  const Place result = temporary(expr.type);
  ir_.block([&](Node* done) {
    ir_.block([&](Node* gap) {
      const Value left = evaluate(*expr.operands[0], gap);
      if (expr.type->is(TypeKind::Reference)) need(is_some(left.scalar, expr.type), expr.at, gap);
      write(result, left);
      ir_.leave(done);
    });
    write(result, evaluate(*expr.operands[1]));
  });
  return read(result);
}

Value Generator::array_fill(const Expr& expr) {
  const Value value = evaluate(*expr.operands[0]);
  if (Node* filler = value.scalar != nullptr ? value.scalar : value.array.filler) {
    return {.array = {.type = expr.type, .filler = filler, .offset = ir_.integer(0), .range = filler->range}};
  }
  const Place array = temporary(expr.type);
  each_index(expr.type->length, [&](Node* index) { write(element(array, expr.type->element, index), value); });
  return {.array = array};
}

Value Generator::array_of(const Expr& expr) {
  const std::vector<Value> elements = evaluate_all(expr.operands);
  std::vector<Word> words;
  for (const Value& value : elements) {
    if (value.scalar != nullptr && value.scalar->is_const()) {
      words.push_back(value.scalar->number);
    } else if (value.array.slot.space == Space::Data && value.array.offset->is_const(0)) {
      const auto first = shared_.module.data[value.array.slot.id].begin();
      words.insert(words.end(), first, first + expr.type->element->words);
    } else {
      break;
    }
  }
  if (std::ssize(words) == expr.type->words) return {.array = data(expr.type, std::move(words))};
  const Place array = temporary(expr.type);
  for (int64_t index = 0; index < expr.type->length; ++index) {
    write(element(array, expr.type->element, ir_.integer(index)), elements[index]);
  }
  return {.array = array};
}

Value Generator::array_for(const Expr& expr) {
  const Clause& clause = expr.clauses[0];
  Node* first = scalar(*clause.operands[0]);
  const Place array = temporary(expr.type);
  ir_.count(ir_.integer(0), ir_.integer(expr.type->length), [&](Node* index) {
    bind(clause.local, {ir_.binary(Op::Add, first, index)});
    write(element(array, expr.type->element, index), evaluate(*expr.operands[0]));
  });
  return {.array = array};
}

}  // namespace relc::generate
