// Arrays, arithmetic and conversions on terms.
#include "compiler/prove/values.h"

#include <llvm/Support/ErrorHandling.h>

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

/// An operation of which only its name and its operands' type are known.
Term opaque_operation(std::string_view sort, auto op, const Type& type, const std::vector<Term>& operands,
                      bool is_truth) {
  const std::string name = concat(sort, ' ', static_cast<int>(op), ' ', static_cast<int>(type.kind));
  return operands[0].terms().opaque(name, operands, is_truth);
}

/// Whether the words of this scalar type are the numbers that they stand for, at a fixed scale.
bool is_exact(const Type& type) { return !type.is(TypeKind::Float); }

std::optional<int64_t> word_of(Term term) { return term.is_number() ? narrow(term->constant) : std::nullopt; }

Term multiply(const Type& type, Term left, Term right) {
  return type.is(TypeKind::Fixed) ? quotient(left * right, left.terms().number(rel::kFixedOne)) : left * right;
}

Term extreme(Builtin which, const std::vector<Term>& operands) {
  Term best = operands[0];
  for (const Term next : llvm::ArrayRef(operands).drop_front()) {
    best = choose(which == Builtin::Min ? less(next, best) : less(best, next), next, best);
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
Term bitwise(BinaryOperator op, Term left, Term right) {
  using enum BinaryOperator;
  Terms& terms = left.terms();
  const bool is_shift = op == ShiftLeft || op == ShiftRight;
  if (left->is_truth && right->is_truth && !is_shift) {
    if (op == BitXor) return choose(left, negation(right), right);
    return op == BitAnd ? both(left, right) : either(left, right);
  }
  const std::optional<int64_t> a = word_of(left);
  const std::optional<int64_t> b = word_of(right);
  if (!b) return {};
  const bool is_shift_count = *b >= 0 && *b < 63;
  const uint64_t mask_end = static_cast<uint64_t>(*b) + 1;
  if (op == ShiftRight && is_shift_count) return floor_divide(left, terms.number(int64_t{1} << *b));
  if (op == BitAnd && *b >= 0 && std::has_single_bit(mask_end)) return modulo(left, right + 1);
  if (op == ShiftLeft && is_shift_count) {
    const Term half = terms.number(INT64_MAX) + 1;
    return modulo(left * (int64_t{1} << *b) + half, half * 2) - half;
  }
  if (!a || is_shift) return {};
  return terms.number(op == BitAnd ? *a & *b : op == BitOr ? *a | *b : *a ^ *b);
}

/// Null where arithmetic cannot say it.
Term exact_operation(BinaryOperator op, const Type& type, Term a, Term b) {
  switch (op) {
    case BinaryOperator::Add: return a + b;
    case BinaryOperator::Subtract: return a - b;
    case BinaryOperator::Multiply: return multiply(type, a, b);
    case BinaryOperator::Divide: return type.is(TypeKind::Fixed) ? quotient(a * rel::kFixedOne, b) : floor_divide(a, b);
    case BinaryOperator::Modulo: return modulo(a, b);
    case BinaryOperator::BitAnd:
    case BinaryOperator::BitOr:
    case BinaryOperator::BitXor:
    case BinaryOperator::ShiftLeft:
    case BinaryOperator::ShiftRight: return bitwise(op, a, b);
    case BinaryOperator::MatrixProduct: break;
  }
  llvm_unreachable("a matrix product does not work element by element");
}

/// The built-ins that arithmetic can say, for a first argument of this scalar type. Null for all others.
Term exact_builtin(Builtin builtin, const Type& type, const std::vector<Term>& arguments) {
  if (!is_exact(type)) return {};
  const Term a = arguments.front();
  const Term b = arguments.back();
  const Term one = a.terms().number(rel::kFixedOne);
  if (builtin == Builtin::Min || builtin == Builtin::Max) return extreme(builtin, arguments);
  if (builtin == Builtin::Clamp) return extreme(Builtin::Min, {extreme(Builtin::Max, {a, arguments[1]}), b});
  if (builtin == Builtin::Abs) return choose(not_negative(a), a, -a);
  if (builtin == Builtin::Floor) return floor_divide(a, one);
  if (builtin == Builtin::Ceil) return -floor_divide(-a, one);
  if (builtin == Builtin::Round) return quotient(a * 2 + choose(not_negative(a), one, -one), one * 2);
  return builtin == Builtin::Pow ? power(type, a, b) : Term();
}

/// Null if an argument is a reference, whose meaning changes with the world, or an array too long to list.
Term opaque_builtin(Builtin builtin, const std::vector<const Type*>& types, const std::vector<Term>& arguments,
                    const Type& result) {
  const Typing typing = row_of(builtin).typing;
  const bool is_elementwise = typing == Typing::Numbers || typing == Typing::Ordered;
  std::string name(row_of(builtin).name);
  std::vector<Term> operands;
  for (size_t i = 0; i < types.size(); ++i) {
    const int64_t words = is_elementwise ? 1 : types[i]->words;
    if (types[i]->innermost()->is(TypeKind::Reference) || words > kMostListedWords) return {};
    append(name, ' ', static_cast<int>(types[i]->innermost()->kind), '*', words);
    for (int64_t word = 0; word < words; ++word) {
      operands.push_back(is_elementwise ? arguments[i] : word_at(arguments[i], arguments[i].terms().number(word)));
    }
  }
  Terms& terms = arguments[0].terms();
  if (!is_elementwise && result.is_array()) operands.push_back(terms.index());
  return terms.opaque(name, operands, result.innermost()->is(TypeKind::Bool));
}

/// The normal form must know a bool to be a truth.
Term as_value_of(const Type& scalar, Term value) {
  return scalar.is(TypeKind::Bool) ? negation(is_zero(value)) : value;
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
  if (scalar.is(TypeKind::Float) || (!scalar.is_range() && !scalar.is(TypeKind::Enum))) return terms.truth(true);
  return within(value, terms.number(scalar.low), terms.number(scalar.high) + 1);
}

Term operate(UnaryOperator op, const Type& type, Term operand) {
  if (!is_exact(type)) return opaque_operation("unary", op, type, {operand}, false);
  switch (op) {
    case UnaryOperator::Negate: return -operand;
    case UnaryOperator::BitNot: return -operand + -1;
    case UnaryOperator::Not: return is_zero(operand);
  }
  llvm_unreachable("an operator has no case");
}

Term operate(BinaryOperator op, const Type& type, Term left, Term right) {
  const Term exact = is_exact(type) ? exact_operation(op, type, left, right) : Term();
  return as_value_of(type, exact.is_null() ? opaque_operation("binary", op, type, {left, right}, false) : exact);
}

Term operate(Comparison op, const Type& type, Term left, Term right) {
  if (!is_exact(type)) return opaque_operation("comparison", op, type, {left, right}, true);
  switch (op) {
    case Comparison::Equal: return same(left, right);
    case Comparison::NotEqual: return negation(same(left, right));
    case Comparison::Less: return less(left, right);
    case Comparison::LessEqual: return at_most(left, right);
    case Comparison::Greater: return less(right, left);
    case Comparison::GreaterEqual: return at_most(right, left);
  }
  llvm_unreachable("a comparison has no case");
}

Term apply_builtin(Builtin builtin, const std::vector<const Type*>& types, const std::vector<Term>& arguments,
                   const Type& result) {
  if (arguments.empty()) return {};
  if (builtin == Builtin::Length) return arguments[0].terms().number(types[0]->length);
  const Term exact = exact_builtin(builtin, *types[0]->innermost(), arguments);
  return exact.is_null() ? opaque_builtin(builtin, types, arguments, result) : as_value_of(*result.innermost(), exact);
}

Term convert_number(Term value, const Type& from, const Type& to) {
  Terms& terms = value.terms();
  if (from.kind == to.kind) return value;
  if (!is_exact(from) || !is_exact(to)) {
    return terms.opaque(concat("convert ", static_cast<int>(from.kind), ' ', static_cast<int>(to.kind)), {value});
  }
  if (to.is(TypeKind::Bool)) return negation(is_zero(value));
  if (to.is(TypeKind::Fixed)) return value * rel::kFixedOne;
  return from.is(TypeKind::Fixed) ? quotient(value, terms.number(rel::kFixedOne)) : value;
}

}  // namespace relc::prove
