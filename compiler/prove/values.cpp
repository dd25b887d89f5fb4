// Arrays, arithmetic and conversions on terms.
#include "compiler/prove/values.h"

#include <algorithm>
#include <bit>

#include "compiler/base/text.h"
#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"

namespace relc::prove {
namespace {

constexpr int64_t kMostListedWords = 64;
constexpr int64_t kHighestExpandedPower = 64;

/// A balanced tree of choices, so that reading one of many elements is quick. `elements[0]` is element `first`.
Term element_tree(llvm::ArrayRef<Term> elements, int64_t first, int64_t stride) {
  Terms& terms = elements[0].terms();
  const Term index = terms.index();
  if (elements.size() == 1) return substitute(elements[0], index, index + -first * stride);
  const auto half = static_cast<int64_t>(elements.size() / 2);
  const Term lower = element_tree(elements.take_front(half), first, stride);
  const Term upper = element_tree(elements.drop_front(half), first + half, stride);
  return choose(less(index, terms.number((first + half) * stride)), lower, upper);
}

Extent positions_below(Terms& terms, int64_t count) {
  const Term position = terms.new_variable();
  return {position, kIntegers, within(position, terms.number(0), terms.number(count)), terms.number(count)};
}

Term opaque_operation(Operator op, const Type& type, const std::vector<Term>& operands) {
  const bool is_truth = op >= Operator::Equal && op <= Operator::GreaterEqual;
  const std::string name =
      concat("operator ", static_cast<int>(op), ' ', static_cast<int>(type.kind), ' ', operands.size());
  return operands[0].terms().opaque(name, operands, is_truth);
}

std::optional<int64_t> word_of(Term term) { return term.is_number() ? narrow(term->constant) : std::nullopt; }

Term multiply(const Type& type, Term left, Term right) {
  return type.is(TypeKind::Fixed) ? quotient(left * right, left.terms().number(rel::kFixedOne)) : left * right;
}

Term extreme(Operator op, const std::vector<Term>& operands) {
  Term best = operands[0];
  for (const Term next : llvm::ArrayRef(operands).drop_front()) {
    best = choose(op == Operator::Min ? less(next, best) : less(best, next), next, best);
  }
  return best;
}

/// Null unless the exponent is a small number.
Term power(const Type& type, Term base, Term exponent) {
  const std::optional<int64_t> times = word_of(exponent);
  if (!times || *times > kHighestExpandedPower) return {};
  Term result = base.terms().number(type.is(TypeKind::Fixed) ? rel::kFixedOne : 1);
  for (int64_t i = 0; i < *times; ++i) result = multiply(type, result, base);
  return result;
}

/// Null where arithmetic cannot say it.
Term bitwise(Operator op, Term left, Term right) {
  Terms& terms = left.terms();
  if (left->is_truth && right->is_truth && op <= Operator::BitXor) {
    if (op == Operator::BitXor) return choose(left, negation(right), right);
    return op == Operator::BitAnd ? both(left, right) : either(left, right);
  }
  const std::optional<int64_t> a = word_of(left);
  const std::optional<int64_t> b = word_of(right);
  if (!b) return {};
  const bool is_shift_count = *b >= 0 && *b < 63;
  const uint64_t mask_end = static_cast<uint64_t>(*b) + 1;
  if (op == Operator::ShiftRight && is_shift_count) return floor_divide(left, terms.number(int64_t{1} << *b));
  if (op == Operator::BitAnd && *b >= 0 && std::has_single_bit(mask_end)) return modulo(left, right + 1);
  if (op == Operator::ShiftLeft && is_shift_count) {
    const Term half = terms.number(INT64_MAX) + 1;
    return modulo(left * (int64_t{1} << *b) + half, half * 2) - half;
  }
  if (!a || op > Operator::BitXor) return {};
  return terms.number(op == Operator::BitAnd ? *a & *b : op == Operator::BitOr ? *a | *b : *a ^ *b);
}

Term exact_operation(Operator op, const Type& type, const std::vector<Term>& operands) {
  const Term a = operands.front();
  const Term b = operands.back();
  const Term one = a.terms().number(rel::kFixedOne);
  switch (op) {
    case Operator::Add: return a + b;
    case Operator::Subtract: return a - b;
    case Operator::Multiply: return multiply(type, a, b);
    case Operator::Divide: return type.is(TypeKind::Fixed) ? quotient(a * one, b) : floor_divide(a, b);
    case Operator::Modulo: return modulo(a, b);
    case Operator::Negate: return -a;
    case Operator::Min:
    case Operator::Max: return extreme(op, operands);
    case Operator::Clamp: return extreme(Operator::Min, {extreme(Operator::Max, {a, operands[1]}), b});
    case Operator::Abs: return choose(not_negative(a), a, -a);
    case Operator::BitAnd:
    case Operator::BitOr:
    case Operator::BitXor:
    case Operator::ShiftLeft:
    case Operator::ShiftRight: return bitwise(op, a, b);
    case Operator::BitNot: return -a + -1;
    case Operator::Equal: return same(a, b);
    case Operator::Less: return less(a, b);
    case Operator::LessEqual: return at_most(a, b);
    case Operator::Greater: return less(b, a);
    case Operator::GreaterEqual: return at_most(b, a);
    case Operator::Not: return is_zero(a);
    case Operator::Floor: return floor_divide(a, one);
    case Operator::Ceil: return -floor_divide(-a, one);
    case Operator::Round: return quotient(a * 2 + choose(not_negative(a), one, -one), one * 2);
    case Operator::Pow: return power(type, a, b);
    default: return {};
  }
}

}  // namespace

Term slice(Term array, Term offset, const Type& type) {
  return word_at(array, type.is_array() ? offset + array.terms().index() : offset);
}

Term word_at(Term array, Term offset) { return substitute(array, array.terms().index(), offset); }

Term array_of(llvm::ArrayRef<Term> elements, int64_t stride) { return element_tree(elements, 0, stride); }

Term constant_of(Terms& terms, llvm::ArrayRef<Word> words) {
  if (std::equal(words.begin() + 1, words.end(), words.begin())) return terms.number(words[0]);
  std::vector<Term> elements;
  for (const Word word : words) elements.push_back(terms.number(word));
  return array_of(elements, 1);
}

Term total(Terms& terms, int64_t count, llvm::function_ref<Term(Term)> value) {
  if (count > kMostListedWords) {
    const Extent positions = positions_below(terms, count);
    return sum(positions, value(positions.variable));
  }
  Combination all;
  for (int64_t i = 0; i < count; ++i) all.add(value(terms.number(i)));
  return all.build(terms);
}

Term throughout(Term truth, const Type& type) {
  Terms& terms = truth.terms();
  if (!truth.mentions(terms.index())) return truth;
  if (type.words > kMostListedWords) {
    const Extent positions = positions_below(terms, type.words);
    return negation(exists(positions, negation(word_at(truth, positions.variable))));
  }
  std::vector<Term> truths;
  for (int64_t i = 0; i < type.words; ++i) truths.push_back(word_at(truth, terms.number(i)));
  return conjunction(terms, truths);
}

Term fits(Term value, const Type& type) {
  Terms& terms = value.terms();
  const Type& scalar = *type.innermost();
  if (!scalar.is_range() && !scalar.is(TypeKind::Enum)) return terms.truth(true);
  return within(value, terms.number(scalar.low), terms.number(scalar.high) + 1);
}

Term operate(Operator op, const Type& operand_type, const std::vector<Term>& operands) {
  const Term exact = operand_type.is(TypeKind::Float) ? Term() : exact_operation(op, operand_type, operands);
  return exact.is_null() ? opaque_operation(op, operand_type, operands) : exact;
}

Term convert_number(Term value, const Type& from, const Type& to) {
  Terms& terms = value.terms();
  if (from.kind == to.kind) return value;
  if (from.is(TypeKind::Float) || to.is(TypeKind::Float)) {
    return terms.opaque(concat("convert ", static_cast<int>(from.kind), ' ', static_cast<int>(to.kind)), {value});
  }
  if (to.is(TypeKind::Bool)) return negation(is_zero(value));
  if (to.is(TypeKind::Fixed)) return value * rel::kFixedOne;
  return from.is(TypeKind::Fixed) ? quotient(value, terms.number(rel::kFixedOne)) : value;
}

}  // namespace relc::prove
