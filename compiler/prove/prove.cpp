// Proves each `conserve` for each rule, and says why where it cannot.
#include "compiler/prove/prove.h"

#include <algorithm>

#include "compiler/base/diagnostics/prove.def"
#include "compiler/desugar/desugar.h"
#include "compiler/prove/counterexample.h"
#include "compiler/prove/matrices.h"
#include "compiler/prove/session.h"
#include "compiler/prove/wording.h"
#include "compiler/sema/effects.h"

namespace relc {
namespace prove {
namespace {

constexpr size_t kMostLabels = 3;

/// What is left of the attempts on a rule that none proved.
struct Failure {
  std::vector<Span> suspects;  ///< The statements that change the quantity, in order.
  std::optional<Counterexample> example;
  bool is_over_budget = true;
};

class Prover {
 public:
  Prover(const Program& program, Diagnostics& diagnostics)
      : program_(program),
        written_(program.as_written()),
        diagnostics_(diagnostics),
        session_(program),
        matrices_(program) {}

  void prove(const Conservation& conservation) {
    const Function& formula = program_.functions[conservation.function];
    conservation_ = &conservation;
    if (prove_by_matrices()) return;
    session_.track({});
    std::optional<Quantity> quantity = session_.measure(conservation.function);
    if (!quantity && !leaks_.empty()) {
      for (const auto& [function, leak] : leaks_)
        report(function, {.example = is_searchable(written_, function) ? search(blank_scenario(written_, function))
                                                                       : std::nullopt,
                          .is_over_budget = false});
      return;
    }
    if (!quantity) {
      diagnostics_.report(diag::kUnweighable, formula.name_span, formula.name)
          .help("write it as a sum of slots, each times a constant");
      return;
    }
    session_.track({std::move(*quantity)});
    is_broken_.clear();
    for (int32_t function = 0; function < std::ssize(program_.functions); ++function) {
      if (must_conserve(function)) check(function);
    }
  }

  bool used_solver() { return session_.solver().has_started(); }

 private:
  /// Notes the rules whose every matrix leaves the weights as they are, and says whether that is all of them.
  bool prove_by_matrices() {
    proved_.clear();
    leaks_.clear();
    const std::optional<Row> weights = matrices_.weights_of(conservation_->function);
    if (!weights) return false;
    CellSet cells(session_.world().size());
    for (const auto& [slot, weight] : *weights) cells.set(World::global(matrices_.global_of(slot)));
    bool are_all_proved = true;
    for (int32_t function = 0; function < std::ssize(program_.functions); ++function) {
      if (!must_conserve(function) || !session_.effects().of_function(function).cells.anyCommon(cells)) continue;
      const std::optional<std::vector<Path>> paths = matrices_.paths_of(function);
      const auto leaks = [&](const Path& path) { return !gain_in(*weights, path).empty(); };
      if (paths && std::ranges::none_of(*paths, leaks)) {
        proved_.insert(function);
        continue;
      }
      are_all_proved = false;
      leaks_[function] = paths ? describe_arguments(function, std::ranges::find_if(*paths, leaks)->arguments) : "";
    }
    return are_all_proved;
  }

  /// `r` is `ingot`, and `n` is 3.
  std::string describe_arguments(int32_t function, const Arguments& arguments) const {
    return join(arguments, ", and ", [&](const auto& argument) {
      const Local& local = program_.functions[function].locals[argument.first];
      const bool is_member = local.type->is(TypeKind::Enum);
      return concat('`', local.name, "` is ",
                    is_member ? concat('`', program_.enums[local.type->declaration].members[argument.second].name, '`')
                              : concat(argument.second));
    });
  }

  bool must_conserve(int32_t function) const {
    const std::vector<int32_t>& exceptions = conservation_->exceptions;
    return is_public_rule(program_.functions[function]) &&
           std::count(exceptions.begin(), exceptions.end(), function) == 0;
  }

  /// Callees go first. Returns whether an error stands for this function or one that it calls: one mistake is enough.
  bool check(int32_t function) {
    if (const auto known = is_broken_.find(function); known != is_broken_.end()) return known->second;
    if (!session_.may_change(function, session_.quantities()[0])) return false;
    bool is_broken = false;
    for_each_effect(program_, program_.functions[function].body, [&](const Effect& effect) {
      const auto* call = effect.as<effect::Call>();
      if (call != nullptr && !call->is_undone && check(call->function)) is_broken = true;
    });
    if (!is_broken && must_conserve(function) && !proved_.contains(function)) {
      const std::optional<Failure> failure = attempt(function);
      if (failure) report(function, *failure);
      is_broken = failure.has_value();
    }
    return is_broken_[function] = is_broken;
  }

  std::optional<Failure> attempt(int32_t function) {
    Failure failure;
    for (const Strategy& strategy : {kDirect, kModular, kThorough}) {
      const std::optional<Run> run = session_.run(function, strategy);
      if (!run) continue;
      std::vector<Term> amounts;
      for (const Change& change : run->changes) amounts.push_back(change.amount);
      const Answer answer = session_.solver().solve(run->assumptions, run->gains[0], Sign::NotZero, amounts);
      if (answer.verdict == Verdict::Impossible) return std::nullopt;
      if (answer.verdict == Verdict::Possible) failure.is_over_budget = false;
      if (is_searchable(written_, function))
        failure.example = search(scenario_of(session_, function, *run, answer.model));
      if (failure.suspects.empty() || failure.example) failure.suspects = suspects(*run, answer.model);
      if (failure.example) return failure;
    }
    if (is_searchable(written_, function)) failure.example = search(blank_scenario(written_, function));
    return failure;
  }

  std::optional<Counterexample> search(const Scenario& hint) {
    if (!search_) search_.emplace(written_);
    return search_->find(conservation_->function, hint);
  }

  /// The statements whose changes do not cancel among themselves in the model.
  static std::vector<Span> suspects(const Run& run, const Model& model) {
    std::vector<Span> all;
    std::vector<Integer> totals;
    for (size_t i = 0; i < run.changes.size(); ++i) {
      const size_t position = std::find(all.begin(), all.end(), run.changes[i].span) - all.begin();
      if (position == all.size()) {
        all.push_back(run.changes[i].span);
        totals.emplace_back(0);
      }
      if (!model.watched.empty()) totals[position] += model.watched[i];
    }
    std::vector<Span> unbalanced;
    for (size_t i = 0; i < all.size(); ++i) {
      if (totals[i] != 0) unbalanced.push_back(all[i]);
    }
    return unbalanced.empty() ? all : unbalanced;
  }

  void report(int32_t function, const Failure& failure) {
    const Function& rule = program_.functions[function];
    const std::string& name = program_.functions[conservation_->function].name;
    const Span span = failure.suspects.empty() ? rule.name_span : failure.suspects.back();
    Diagnostic& error = failure.example ? report_example(rule, span, *failure.example)
                                        : diagnostics_.report(diag::kNotProved, span, rule.name, name);
    for (size_t i = 0; i + 1 < failure.suspects.size() && i < kMostLabels; ++i) {
      error.label(failure.suspects[i], concat("this changes `", name, "` too"));
    }
    if (span != rule.name_span) error.label(rule.name_span, "in this transaction");
    if (!failure.example) {
      if (!leaks_[function].empty()) error.note("the amounts do not cancel where " + leaks_[function]);
      error.note(failure.is_over_budget ? "the proof ran out of its fixed budget, and no counterexample was found"
                                        : "no counterexample was found either");
      error.help("take an amount from one slot and add that same amount to another, within each iteration of a loop");
    }
    error.help(concat("if it is meant to change `", name, "`, list it after `except`: `conserve ", name, " = … except ",
                      rule.name, '`'));
  }

  Diagnostic& report_example(const Function& rule, Span span, const Counterexample& example) {
    const int32_t formula = conservation_->function;
    return diagnostics_
        .report(diag::kNotConserved, span, rule.name, program_.functions[formula].name,
                headline(written_, search_->schema(), formula, example))
        .note("counterexample: " + full_account(written_, search_->schema(), example.scenario));
  }

  const Program& program_;  ///< Desugared.
  const Program& written_;
  Diagnostics& diagnostics_;
  Session session_;
  Matrices matrices_;
  std::set<int32_t> proved_;
  std::map<int32_t, std::string>
      leaks_;  ///< For each rule that its matrices did not prove: the arguments of one that leaks.
  std::optional<CounterexampleSearch> search_;
  const Conservation* conservation_ = nullptr;
  std::map<int32_t, bool> is_broken_;
};

}  // namespace
}  // namespace prove

ProofEffort prove_conservations(const Program& program, Diagnostics& diagnostics) {
  if (program.conservations.empty()) return ProofEffort::Algebra;
  const auto core = desugar(program);
  prove::Prover prover(*core, diagnostics);
  for (const Conservation& conservation : core->conservations) prover.prove(conservation);
  return prover.used_solver() ? ProofEffort::Solver : ProofEffort::Algebra;
}

}  // namespace relc
