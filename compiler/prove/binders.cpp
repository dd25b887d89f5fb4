// Substitution, and the normal form of sums.
#include "compiler/prove/binders.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/ErrorHandling.h>

#include <algorithm>

#include "compiler/prove/algebra.h"

namespace relc::prove {
namespace {

/// Naming the variable after the height makes equal binders one term, and no binder inside can capture it.
Term bind(Op op, Term variable, int32_t domain, std::vector<Term> operands) {
  Terms& terms = variable.terms();
  int32_t height = 1;
  for (const Term operand : operands) height = std::max(height, operand->height + 1);
  for (Term& operand : operands) operand = substitute(operand, variable, terms.bound(height));
  return terms.intern({.op = op, .index = domain, .operands = std::move(operands), .constant = Integer(height)});
}

/// Rebuilds a term from the leaves up, in normal form.
class Rewriter {
 public:
  /// `before` may settle a term by returning one. `after` gets each rebuilt application.
  Rewriter(llvm::function_ref<Term(Term)> before, llvm::function_ref<Term(Term)> after)
      : before_(before), after_(after) {}

  Term operator()(Term term) {
    if (term.is_number()) return term;
    if (const Term settled = before_(term); !settled.is_null()) return settled;
    if (const auto known = done_.find(term->id); known != done_.end()) return known->second;
    const Term result = term.is_binder() ? rebuild_binder(term) : rebuild(term);
    done_[term->id] = result;
    return result;
  }

 private:
  Term rebuild(Term term) {
    Terms& terms = term.terms();
    terms.spend(1);
    if (term.is(Op::Choice)) {
      const Term condition = (*this)(term.operand(0));
      if (condition.is_number()) return (*this)(term.operand(condition.equals(1) ? 1 : 2));
    }
    std::vector<Term> parts;
    for (const Term operand : term->operands) parts.push_back((*this)(operand));
    if (parts == term->operands) return term.is(Op::Apply) ? after_(term) : term;
    switch (term->op) {
      case Op::Apply: return after_(terms.intern({.op = Op::Apply, .index = term->index, .operands = parts}));
      case Op::Floor: return floor_divide(parts[0], parts[1]);
      case Op::Quotient: return quotient(parts[0], parts[1]);
      case Op::Choice: return choose(parts[0], parts[1], parts[2]);
      case Op::IsZero: return is_zero(parts[0]);
      case Op::NotNegative: return not_negative(parts[0]);
      case Op::And: return conjunction(terms, parts);
      case Op::Product: return product(parts);
      case Op::Linear: return combine(term, parts);
      case Op::Variable:
      case Op::Sum:
      case Op::Exists:
      case Op::Always: break;
    }
    llvm_unreachable("a variable has no operands, and a binder is rebuilt apart");
  }

  static Term product(const std::vector<Term>& factors) {
    Term result = factors[0];
    for (size_t i = 1; i < factors.size(); ++i) result = result * factors[i];
    return result;
  }

  static Term combine(Term linear, const std::vector<Term>& parts) {
    Combination all;
    all.constant = linear->constant;
    for (size_t i = 0; i < parts.size(); ++i) all.add(parts[i], linear->weights[i]);
    return all.build(linear.terms());
  }

  Term rebuild_binder(Term term) {
    Terms& terms = term.terms();
    const Term variable = terms.new_variable();
    const Term truth = (*this)(open(term, 0, variable));
    if (term.is(Op::Sum)) return sum({variable, term->index, truth}, (*this)(open(term, 1, variable)));
    const Extent everywhere{variable, term->index, terms.truth(true)};
    return term.is(Op::Exists) ? exists(everywhere, truth) : always(everywhere, truth);
  }

  llvm::function_ref<Term(Term)> before_;
  llvm::function_ref<Term(Term)> after_;
  llvm::DenseMap<uint32_t, Term> done_;
};

bool may_contain(Term term, Term atom) {
  return std::includes(term->variables.begin(), term->variables.end(), atom->variables.begin(), atom->variables.end());
}

/// A product of terms, as the part that depends on a variable and the part that does not.
struct Factors {
  Term varying;
  Term steady;
};

Factors split_factors(const std::vector<Term>& factors, Term variable, Term (*multiply)(Term, Term)) {
  Factors split{variable.terms().number(1), variable.terms().number(1)};
  for (const Term factor : factors) {
    Term& side = factor.mentions(variable) ? split.varying : split.steady;
    side = multiply(side, factor);
  }
  return split;
}

Term sum_of_atom(const Extent& extent, Term atom) {
  const Term variable = extent.variable;
  const auto [inner_condition, value] = as_gate(atom);
  const Term condition = both(extent.condition, inner_condition);
  if (condition.equals(0)) return condition;
  const std::vector<Term> tests = conjuncts(condition);
  for (const Term test : tests) {
    const Term point = only_solution(test, variable);
    if (!point.is_null()) return gate(substitute(condition, variable, point), substitute(value, variable, point));
  }
  const Factors where = split_factors(tests, variable, both);
  const Factors what = split_factors(value.is(Op::Product) ? value->operands : std::vector{value}, variable, operator*);
  const bool counts_all = !extent.size.is_null() && where.varying == extent.condition && what.varying.equals(1);
  const Term total = counts_all ? extent.size : bind(Op::Sum, variable, extent.domain, {where.varying, what.varying});
  return gate(where.steady, what.steady * total);
}

}  // namespace

Term substitute(Term term, const Substitution& substitution) {
  const auto settle = [&](Term part) {
    bool is_concerned = false;
    for (const auto& [atom, value] : substitution) {
      if (part == atom) return value;
      is_concerned = is_concerned || may_contain(part, atom);
    }
    return is_concerned ? Term() : part;
  };
  return Rewriter(settle, [](Term application) { return application; })(term);
}

Term substitute(Term term, Term atom, Term value) { return substitute(term, {{atom, value}}); }

Term replace_applications(Term term, llvm::function_ref<Term(Term)> replace, Term variable) {
  const auto settle = [&](Term part) { return variable.is_null() || part.mentions(variable) ? Term() : part; };
  return Rewriter(settle, replace)(term);
}

Term with_operands_of(Term application, Term term) {
  const Symbol& symbol = application.terms().symbol(application);
  Substitution operands;
  for (size_t i = 0; i < symbol.parameters.size(); ++i) {
    if (symbol.parameters[i] != application.operand(i))
      operands.emplace_back(symbol.parameters[i], application.operand(i));
  }
  return substitute(term, operands);
}

bool contains(Term term, llvm::function_ref<bool(Term)> test) {
  llvm::DenseSet<uint32_t> seen;
  for (std::vector<Term> waiting = {term}; !waiting.empty();) {
    const Term part = waiting.back();
    waiting.pop_back();
    if (!seen.insert(part->id).second) continue;
    if (test(part)) return true;
    waiting.insert(waiting.end(), part->operands.begin(), part->operands.end());
  }
  return false;
}

Term only_solution(Term truth, Term variable) {
  if (!truth.is(Op::IsZero) || !truth.mentions(variable)) return {};
  for (const Term candidate : {variable - truth.operand(0), variable + truth.operand(0)}) {
    if (!candidate.mentions(variable)) return candidate;
  }
  return {};
}

Term sum(const Extent& extent, Term value) {
  Terms& terms = value.terms();
  const Combination all(value);
  Combination total;
  if (all.constant != 0) total.add(sum_of_atom(extent, terms.number(1)), all.constant);
  for (const Combination::Part& part : all.parts) total.add(sum_of_atom(extent, part.atom), part.weight);
  return total.build(terms);
}

Term exists(const Extent& extent, Term truth) {
  const Term body = both(extent.condition, truth);
  return body.mentions(extent.variable) ? bind(Op::Exists, extent.variable, extent.domain, {body}) : body;
}

Term always(const Extent& extent, Term truth) {
  const Term body = implies(extent.condition, truth);
  return body.mentions(extent.variable) ? bind(Op::Always, extent.variable, extent.domain, {body}) : body;
}

Term open(Term binder, size_t position, Term point) {
  return substitute(binder.operand(position), binder.terms().bound(binder->height), point);
}

}  // namespace relc::prove
