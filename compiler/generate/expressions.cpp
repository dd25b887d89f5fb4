// The dispatch on expressions, and those that choose between values or make arrays.
#include <algorithm>

#include "compiler/generate/generator.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/visit.h"

namespace relc::generate {

Value Generator::evaluate(const Expr& expr, Node* gap) {
  return visit_core<Value>(expr, [&](const auto& node) { return this->evaluate(expr, node, gap); });
}

/// A null operand, which is a pattern's `_`, gives an empty value.
std::vector<Value> Generator::evaluate_all(Operands operands) {
  const auto changes_world = [&](const Expr* later) { return later != nullptr && can_change_world(program_, *later); };
  std::vector<Value> values;
  for (const Expr* operand : operands) {
    Value& value = values.emplace_back(operand != nullptr ? evaluate(*operand) : Value{});
    if (value.array.memory.is_world() && std::ranges::any_of(operands.subspan(values.size()), changes_world)) {
      value = copy(value);
    }
  }
  return values;
}

Value Generator::evaluate(const Expr& expr, const expr::Literal& constant, Node* /*gap*/) {
  return {literal(expr.type, constant.word)};
}

Value Generator::evaluate(const Expr& expr, const expr::Constant& name, Node* /*gap*/) {
  const Constant& constant = program_.constants[name.constant];
  if (expr.type->is_array()) return {.array = constant_table(constant)};
  return {literal(expr.type, constant.value[0])};
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::Local& name, Node* /*gap*/) {
  if (!frame_->function->locals[name.local].is_mutable) return frame_->values[name.local];
  return read(frame_->variables[name.local]);
}

Value Generator::evaluate(const Expr& expr, const expr::Global& /*name*/, Node* /*gap*/) {
  return read(find_place(expr));
}

Node* Generator::checked_index(const expr::Element& access, Span at) {
  Node* index = scalar(*access.index);
  ir_.check(ir_.within(index, {0, access.array->type->length - 1}), site(Cause::OutOfRange, at));
  return index;
}

Value Generator::evaluate(const Expr& expr, const expr::Element& access, Node* gap) {
  Value array = evaluate(*access.array, gap);
  if (array.array.memory.is_world() && can_change_world(program_, *access.index)) array = copy(array);
  return read(element(array.array, expr.type, checked_index(access, expr.at)));
}

Value Generator::evaluate(const Expr& expr, const expr::EnumField& access, Node* gap) {
  Node* member = evaluate(*access.member, gap).scalar;
  const Constant& field = program_.enums[access.member->type->declaration].fields[access.field];
  return read(element(constant_table(field), expr.type, member));
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::Logical& logical, Node* /*gap*/) {
  Node* left = scalar(*logical.left);
  Node* result = ir_.variable(Ty::Bool, left);
  ir_.if_then(logical.is_and ? left : ir_.negation(left), [&] { ir_.set(result, scalar(*logical.right)); });
  return {ir_.get(result)};
}

Value Generator::evaluate(const Expr& expr, const expr::If& choice, Node* /*gap*/) {
  Node* condition = scalar(*choice.condition);
  const View result = temporary(expr.type);
  ir_.if_else(
      condition, [&] { write(result, evaluate(*choice.then)); }, [&] { write(result, evaluate(*choice.otherwise)); });
  return read(result);
}

Value Generator::evaluate(const Expr& expr, const expr::Coalesce& coalesce, Node* /*gap*/) {
  const View result = temporary(expr.type);
  ir_.block([&](Node* done) {
    ir_.block([&](Node* missing) {
      const Value left = evaluate(*coalesce.value, missing);
      if (expr.type->is(TypeKind::Reference)) need(is_some(left.scalar, expr.type), expr.at, missing);
      write(result, left);
      ir_.leave(done);
    });
    write(result, evaluate(*coalesce.fallback));
  });
  return read(result);
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::Sequence& sequence, Node* /*gap*/) {
  const bool outer = std::exchange(in_aggregate_, false);
  block(sequence.block);
  in_aggregate_ = outer;
  return evaluate(*sequence.value);
}

Value Generator::evaluate(const Expr& expr, const expr::Window& window, Node* gap) {
  Value value = evaluate(*window.array, gap);
  value.array.window_first = ir_.binary(Op::Mul, scalar(*window.first), expr.type->element->words);
  value.array.window_words = ir_.binary(Op::Mul, scalar(*window.count), expr.type->element->words);
  return value;
}

Value Generator::evaluate(const Expr& expr, const expr::Reinterpret& cast, Node* /*gap*/) {
  return {ir_.from_word(ir_.to_word(scalar(*cast.value)), type_of(expr.type))};
}

Value Generator::evaluate(const Expr& expr, const expr::ArrayFill& fill, Node* /*gap*/) {
  const Value value = whole(evaluate(*fill.element));
  if (Node* word = value.scalar != nullptr ? value.scalar : value.array.filler) return filled(expr.type, word);
  const View array = temporary(expr.type);
  each_index(expr.type->length, [&](Node* index) { write(element(array, expr.type->element, index), value); });
  return {.array = array};
}

Value Generator::evaluate(const Expr& expr, const expr::ArrayOf& list, Node* /*gap*/) {
  std::vector<Value> elements = evaluate_all(list.elements);
  for (Value& value : elements) value = whole(value);
  std::vector<Word> words;
  for (const Value& value : elements) {
    if (value.scalar != nullptr && value.scalar->is_const()) {
      words.push_back(value.scalar->constant());
    } else if (value.array.memory.space == Space::Data && value.array.offset->is_const(0)) {
      const auto first = shared_.module.data[value.array.memory.id].begin();
      words.insert(words.end(), first, first + expr.type->element->words);
    } else {
      break;
    }
  }
  if (std::ssize(words) == expr.type->words) return {.array = data(expr.type, std::move(words))};
  const View array = temporary(expr.type);
  for (int64_t index = 0; index < expr.type->length; ++index) {
    write(element(array, expr.type->element, ir_.integer(index)), elements[index]);
  }
  return {.array = array};
}

Value Generator::evaluate(const Expr& expr, const expr::ArrayFor& loop, Node* /*gap*/) {
  const View array = temporary(expr.type);
  ir_.count(ir_.integer(0), ir_.integer(expr.type->length), [&](Node* index) {
    bind(loop.local, {ir_.binary(Op::Add, ir_.integer(loop.first), index)});
    write(element(array, expr.type->element, index), evaluate(*loop.element));
  });
  return {.array = array};
}

}  // namespace relc::generate
