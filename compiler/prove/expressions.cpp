// The executor's expressions.
#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/values.h"
#include "compiler/sema/visit.h"

namespace relc::prove {
namespace {

constexpr int64_t kMostProductTerms = 4096;

}  // namespace

/// `in_chain` is for the left side of a `??`, where a gap is no fault.
Term Executor::evaluate(const Expr& expr, bool in_chain) {
  const Type& type = *expr.type;
  const auto later = [&](const Expr* part) { return [this, part] { return evaluate(*part); }; };
  return visit_core<Term>(
      expr, [&](const expr::Literal& literal) { return terms_.number(literal.word); },
      [&](const expr::Constant& read) { return session_.constant(read.constant); },
      [&](const expr::Local& read) {
        // A `Sequence` that no path reaches leaves its locals without values.
        return local(read.local).is_null() ? unknown(type) : local(read.local);
      },
      [&](const expr::Global& read) { return state_.cells[World::global(read.global)]; },
      [&](const expr::Field& field) { return read_field(field, in_chain); },
      [&](const expr::Id& id) { return id_of(*id.object, in_chain); },
      [&](const expr::Element& element) {
        const Term array = evaluate(*element.array, in_chain);
        return slice(array, evaluate_offset(element), type);
      },
      [&](const expr::EnumField& read) {
        const Constant& field = program_.enums[read.member->type->declaration].fields[read.field];
        const Term member = evaluate(*read.member, in_chain);
        return slice(constant_of(terms_, field.value), member * field.type->words, *field.type);
      },
      [&](const expr::Convert& conversion) {
        return convert(*conversion.value, type, in_chain && !conversion.is_cast);
      },
      [&](const expr::Unary& unary) { return operate(unary.op, *type.innermost(), evaluate(*unary.operand)); },
      [&](const expr::Binary& operation) { return binary(operation, type); },
      [&](const expr::Compare& comparison) { return compare(comparison); },
      [&](const expr::BuiltinCall& call) { return builtin(call, type); },
      [&](const expr::Logical& logical) {
        const Term left = evaluate(*logical.left);
        const auto settled = [&] { return terms_.truth(!logical.is_and); };
        return logical.is_and ? select(left, later(logical.right), settled)
                              : select(left, settled, later(logical.right));
      },
      [&](const expr::Is& test) { return is_of_type(test); },
      [&](const expr::Coalesce& choice) { return coalesce(choice); },
      [&](const expr::If& choice) {
        return select(evaluate(*choice.condition), later(choice.then), later(choice.otherwise));
      },
      [&](const expr::ArrayOf& array) { return array_of(evaluate_all(array.elements), type.element->words); },
      [&](const expr::ArrayFill& array) {
        return word_at(evaluate(*array.element), modulo(terms_.index(), terms_.number(type.element->words)));
      },
      [&](const expr::ArrayFor& array) { return comprehension(array, type); },
      [&](const expr::Call& written) { return call(prepare(written.function, written.arguments)); },
      [&](const expr::FieldFormula& formula) {
        return call({formula.function, {formula.object}, {evaluate_object(*formula.object, in_chain)}});
      },
      [&](const expr::Attempt& written) { return attempt(written); },
      [&](const expr::Create& creation) { return spawn_or_link(creation); },
      [&](const expr::Lookup& lookup) { return look_up(lookup.relation, evaluate_all(lookup.keys)); },
      [&](const expr::Aggregate& written) { return aggregate(written, type, in_chain); },
      [&](const expr::Sequence& sequence) {
        execute(sequence.block);
        return evaluate(*sequence.value);
      },
      [&](const expr::Window& window) { return evaluate(*window.array); },
      [&](const expr::Reinterpret& word) { return reinterpret(*word.value, type); },
      [&](const expr::Scratch& scratch) {
        const std::vector<Term> operands = evaluate_all(scratch.operands);
        const bool reads_answer = scratch.op == ScratchOp::Read && scratch.vector == program_.course.answer_vector;
        if (reads_answer && !answer_.is_null() && operands[0].equals(0)) return answer_;
        return type.is(TypeKind::Void) ? terms_.number(0) : unknown(type);
      },
      [&](const expr::BigStep& step) {
        evaluate_all(step.operands);
        return unknown(type);
      });
}

std::vector<Term> Executor::evaluate_all(const Exprs& exprs) {
  std::vector<Term> values;
  for (const Expr* expr : exprs) values.push_back(expr == nullptr ? Term() : evaluate(*expr));
  return values;
}

/// A reference that must not be none.
Term Executor::evaluate_object(const Expr& expr, bool in_chain) {
  const Term id = evaluate(expr, in_chain);
  need(is_alive(named_object_type(expr), id), in_chain);
  return id;
}

/// Where an element starts within its array.
Term Executor::evaluate_offset(const expr::Element& element) {
  const Type& array = *element.array->type;
  const Term position = evaluate(*element.index);
  assume(within(position, terms_.number(0), terms_.number(array.length)));
  return position * array.element->words;
}

void Executor::need(Term truth, bool in_chain) {
  if (in_chain) return jump(kFallback, negation(truth));
  assume(truth);
}

Term Executor::read_field(const expr::Field& field, bool in_chain) {
  const Term row = evaluate_object(*field.object, in_chain);
  const int32_t cell = world_.field(field.object->type->declaration, field.field);
  const Term value = world_.read(state_.cells, cell, row);
  return world_.cell(cell).kind == CellKind::Key ? with_known_keys(row, value) : value;
}

Term Executor::is_of_type(const expr::Is& test) {
  const Term id = evaluate(*test.object);
  const int32_t known = named_object_type(*test.object);
  if (known == kAnyObjectType) return is_alive(test.object_type, id);
  return test.object_type == known || test.object_type == kAnyObjectType ? is_alive(known, id) : terms_.truth(false);
}

/// Only the objects that were there from the start have their real IDs here.
Term Executor::id_of(const Expr& reference, bool in_chain) {
  const Term id = in_chain ? evaluate_object(reference, true) : evaluate(reference);
  const Term real = terms_.opaque("id", {id});
  if (strategy_.is_measuring) return real;
  const Term is_old = less(id, world_.initial()[World::kNextId]);
  assume(choose(is_old, same(real, id), at_most(world_.initial()[World::kNextId], real)));
  return gate(is_alive(named_object_type(reference), id), real);
}

Term Executor::convert(const Expr& operand, const Type& result, bool in_chain) {
  const Type& from = *operand.type->innermost();
  const Type& to = *result.innermost();
  Term value = evaluate(operand, in_chain);
  if (from.is(TypeKind::Reference)) {
    if (to.is(TypeKind::Bool)) return is_alive(named_object_type(operand), value);
    if (to.declaration == kAnyObjectType || to.declaration == named_object_type(operand)) return value;
    return gate(world_.has_type(value, to.declaration), value);
  }
  if (to.is(TypeKind::Reference)) {
    value = choose(less(value, world_.initial()[World::kNextId]), value, unknown(result));
    return gate(is_alive(to.declaration, value), value);
  }
  value = convert_number(value, from, to);
  assume_fits(value, result);
  return value;
}

/// The words of floats and references are not what their terms stand for, so nothing is known of those.
Term Executor::reinterpret(const Expr& operand, const Type& result) {
  const Term value = evaluate(operand);
  const auto is_opaque = [](const Type& type) { return type.is(TypeKind::Float) || type.is(TypeKind::Reference); };
  if (is_opaque(*operand.type) || is_opaque(result)) return unknown(result);
  return result.is(TypeKind::Bool) ? negation(is_zero(value)) : value;
}

Term Executor::binary(const expr::Binary& operation, const Type& result) {
  if (operation.op == BinaryOperator::MatrixProduct) return matrix_product(operation, result);
  const Term left = evaluate(*operation.left);
  const Term right = evaluate(*operation.right);
  const Type& scalar = *result.innermost();
  const bool divides = operation.op == BinaryOperator::Divide || operation.op == BinaryOperator::Modulo;
  if (divides && !scalar.is(TypeKind::Float)) assume(throughout(negation(is_zero(right)), result));
  return operate(operation.op, scalar, left, right);
}

Term Executor::compare(const expr::Compare& comparison) {
  const Term left = evaluate(*comparison.left);
  const Term right = evaluate(*comparison.right);
  if (comparison.op == Comparison::Equal) return equality(comparison, left, right);
  if (comparison.op == Comparison::NotEqual) return negation(equality(comparison, left, right));
  return operate(comparison.op, *comparison.left->type, left, right);
}

Term Executor::equality(const expr::Compare& comparison, Term left, Term right) {
  const Type& type = *comparison.left->type;
  if (!type.innermost()->is(TypeKind::Reference)) {
    return throughout(operate(Comparison::Equal, *type.innermost(), left, right), type);
  }
  const Term left_is_alive = is_alive(named_object_type(*comparison.left), left);
  const Term right_is_alive = is_alive(named_object_type(*comparison.right), right);
  const Term is_same = right.equals(0) ? terms_.truth(false) : same(left, right);
  return throughout(choose(left_is_alive, is_same, negation(right_is_alive)), type);
}

Term Executor::matrix_product(const expr::Binary& product, const Type& result) {
  const Term left = evaluate(*product.left);
  const Term right = evaluate(*product.right);
  const Type& scalar = *result.innermost();
  const int64_t inner = product.right->type->length;
  const int64_t width = product.right->type->element->words;
  if (scalar.is(TypeKind::Float) || result.words * inner > kMostProductTerms) return unknown(result);
  std::vector<Term> words;
  for (int64_t word = 0; word < result.words; ++word) {
    Combination entry;
    for (int64_t i = 0; i < inner; ++i) {
      const Term a = word_at(left, terms_.number(word / width * inner + i));
      const Term b = word_at(right, terms_.number(i * width + word % width));
      entry.add(operate(BinaryOperator::Multiply, scalar, a, b));
    }
    words.push_back(entry.build(terms_));
  }
  return array_of(words, 1);
}

Term Executor::builtin(const expr::BuiltinCall& call, const Type& result) {
  const std::vector<Term> arguments = evaluate_all(call.arguments);
  if (row_of(call.builtin).typing == Typing::Draw) return random_draw(result.is(TypeKind::Bool));
  std::vector<const Type*> types;
  for (const Expr* argument : call.arguments) types.push_back(argument->type);
  const Term value = apply_builtin(call.builtin, types, arguments, result);
  return value.is_null() ? unknown(result) : value;
}

Term Executor::coalesce(const expr::Coalesce& choice) {
  const Expr& left = *choice.value;
  const Term guard = state_.guard;
  const Term refused = exits_.refused;
  Term value;
  State missing = divert(kFallback, [&] {
    value = left.type->is(TypeKind::Reference) ? evaluate_object(left, true) : evaluate(left, true);
  });
  if (!missing.is_reached()) return value;
  State present = std::exchange(state_, std::move(missing));
  const Term fallback = evaluate(*choice.fallback);
  const Term is_missing = join(state_, std::move(present));
  if (exits_.refused == refused) state_.guard = guard;
  return choose(is_missing, fallback, value);
}

}  // namespace relc::prove
