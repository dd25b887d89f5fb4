// Runs every rule symbolically, and reads flows, conserved quantities and the steps of loops off its gains.
#include "compiler/tools/analyze/economy.h"

#include <algorithm>
#include <set>

#include "compiler/base/text.h"
#include "compiler/desugar/desugar.h"
#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"
#include "compiler/schema/schema.h"
#include "compiler/tools/analyze/loops.h"
#include "compiler/tools/analyze/outcomes.h"
#include "compiler/tools/analyze/plays.h"
#include "compiler/tools/analyze/tables.h"

namespace relc::analyze {
namespace {

using matrix::add_multiple;
using matrix::dot;
using matrix::NullSpace;
using matrix::primitive;
using matrix::scaled;
using prove::Sign;
using prove::Term;
using prove::Verdict;

constexpr const char* kTooLarge = "it is too large to follow";

/// False if the term's form alone shows that it cannot have this sign.
bool form_allows(Term term, bool is_positive) {
  if (term->is_truth) return is_positive && !term.equals(0);
  if (term.is(prove::Op::Sum)) return form_allows(term.operand(1), is_positive);
  if (term.is(prove::Op::Choice) && prove::as_gate(term).value != term) {
    return form_allows(prove::as_gate(term).value, is_positive);
  }
  if (!term.is(prove::Op::Linear)) return true;
  const prove::Combination all(term);
  const auto allows = [&](const auto& part) { return form_allows(part.atom, (part.weight > 0) == is_positive); };
  return (is_positive ? all.constant > 0 : all.constant < 0) || std::any_of(all.parts.begin(), all.parts.end(), allows);
}

/// The direction, or its opposite, whichever starts with a positive entry.
Row line_of(const Row& row) { return scaled(primitive(row), Integer(row.begin()->second < 0 ? -1 : 1)); }

bool is_constant(const Call& call) {
  return std::all_of(call.gains.begin(), call.gains.end(), [](Term gain) { return gain.is_number(); });
}

class Study {
 public:
  explicit Study(const Program& program)
      : program_(program), session_(program), matrices_(program), schema_block_(build_schema(program.as_written())) {}

  Economy run() {
    stocks_ = stocks_of(session_, schema(), find_tables());
    for (int32_t index = 0; index < std::ssize(stocks_); ++index) {
      const prove::Cell& cell = session_.world().cell(stocks_[index].cell);
      if (cell.kind == prove::CellKind::Global && stocks_[index].element >= 0)
        stock_of_slot_[matrices_.slot(cell.index, stocks_[index].element)] = index;
    }
    measure_declared();
    std::vector<prove::Quantity> quantities;
    for (const Stock& stock : stocks_) {
      quantities.push_back(quantity_of(session_, stock));
      if (stock.role != StockRole::Flag) economy_.resources.push_back(stock.resource);
    }
    session_.track(std::move(quantities));
    for (const int32_t rule : rules_of(program_, schema())) add_rule(rule);
    find_conserved();
    find_profit_loops(steps_, economy_);
    if (!economy_.gaps.empty()) search_plays(program_.as_written(), economy_);
    return std::move(economy_);
  }

 private:
  const rel::Schema& schema() const { return schema_block_.root<rel::Schema>(); }
  int32_t resources() const { return static_cast<int32_t>(economy_.resources.size()); }

  bool writes(int32_t rule, int32_t cell) { return session_.effects().of_function(rule).cells[cell]; }

  /// Picks the rules that are read off their matrices, and gives the elements that they store to in each long array
  /// that no other rule writes.
  std::map<int32_t, std::set<int64_t>> find_tables() {
    const std::vector<int32_t> rules = rules_of(program_, schema());
    std::map<int32_t, std::set<int64_t>> elements;
    for (int32_t global = 0; global < std::ssize(program_.globals); ++global) {
      if (program_.globals[global].type->words > kMostParts) elements[prove::World::global(global)];
    }
    for (const int32_t rule : rules) {
      std::optional<TableRule> table = TableRule::of(matrices_, rule);
      const bool writes_long =
          std::ranges::any_of(elements, [&](const auto& array) { return writes(rule, array.first); });
      if (table && (writes_long || table->is_large_or_random())) tables_.emplace(rule, std::move(*table));
    }
    for (const int32_t rule : rules) {
      std::erase_if(elements, [&](const auto& array) { return !tables_.contains(rule) && writes(rule, array.first); });
    }
    std::erase_if(tables_, [&](const auto& table) {
      return std::ranges::any_of(table.second.written_slots(), [&](int32_t slot) {
        const int32_t global = matrices_.global_of(slot);
        return program_.globals[global].type->words > kMostParts && !elements.contains(prove::World::global(global));
      });
    });
    for (const auto& [rule, table] : tables_) {
      for (const int32_t slot : table.written_slots()) {
        const int32_t global = matrices_.global_of(slot);
        const auto array = elements.find(prove::World::global(global));
        if (array != elements.end()) array->second.insert(slot - matrices_.slot(global, 0));
      }
    }
    // A rule that has just been handed to the solver may write others of them.
    for (const int32_t rule : rules) {
      for (auto& [cell, own] : elements) {
        for (int64_t at = 0;
             !tables_.contains(rule) && writes(rule, cell) && at < session_.world().cell(cell).type->words; ++at)
          own.insert(at);
      }
    }
    return elements;
  }

  /// Why the stocks do not show all that the rule changes, or nothing.
  std::string blind_spot(int32_t rule) {
    for (const Stock& stock : stocks_) {
      if (stock.element < 0 && stock.resource.name.starts_with("sum(") && writes(rule, stock.cell)) {
        return concat("it changes an array that is followed only as `", stock.resource.name, '`');
      }
    }
    const std::vector<Global>& globals = program_.as_written().globals;
    int32_t leaf = 0;
    for (const Global& global : globals) {
      const Type& type = *global.type->innermost();
      if ((type.is(TypeKind::Big) || type.is(TypeKind::Float)) && writes(rule, prove::World::global(leaf))) {
        return concat("it changes `", global.name, "`, and amounts of ", type.is(TypeKind::Big) ? "`big`" : "`float`",
                      " are rounded");
      }
      leaf += static_cast<int32_t>(global.type->leaves.size());
    }
    return "";
  }

  void add_table(const TableRule& table) {
    TableRule::Findings found = table.findings(schema(), stock_of_slot_);
    for (Move& move : found.moves) {
      move.changes.erase(move.changes.lower_bound(resources()), move.changes.end());
      if (!move.changes.empty()) economy_.moves.push_back(std::move(move));
    }
    std::ranges::move(found.steps, std::back_inserter(steps_));
    std::ranges::move(found.directions, std::back_inserter(directions_));
  }

  std::optional<Row> declared_weights(int32_t formula) {
    if (const std::optional<Row> by_slot = matrices_.weights_of(formula)) {
      Row weights;
      for (const auto& [slot, weight] : *by_slot) {
        if (stock_of_slot_.contains(slot)) weights[stock_of_slot_[slot]] = weight;
      }
      if (weights.size() == by_slot->size() || !tables_.empty()) return weights;
    }
    const std::optional<prove::Quantity> quantity = session_.measure(formula);
    return quantity ? weights_of(*quantity, stocks_) : std::nullopt;
  }

  void measure_declared() {
    for (const Conservation& conservation : program_.conservations) {
      const std::optional<Row> weights = declared_weights(conservation.function);
      if (!weights || weights->empty()) continue;
      declared_.try_emplace(line_of(*weights), program_.functions[conservation.function].name);
    }
  }

  void add_rule(int32_t rule) {
    const auto is_changed = [&](const prove::Quantity& quantity) { return session_.may_change(rule, quantity); };
    const bool changes_stocks = std::ranges::any_of(session_.quantities(), is_changed);
    const std::string& name = program_.functions[rule].name;
    std::string gap = blind_spot(rule);
    economy_.rules += changes_stocks || !gap.empty() ? 1 : 0;
    if (tables_.contains(rule)) {
      add_table(tables_.at(rule));
    } else if (std::string other = changes_stocks ? solve_rule(rule) : ""; !other.empty()) {
      gap = std::move(other);
    }
    if (!gap.empty()) economy_.gaps.push_back({name, std::move(gap)});
  }

  /// Returns why the steps that it adds are not all that the rule can do, or nothing.
  std::string solve_rule(int32_t rule) {
    const std::string& name = program_.functions[rule].name;
    const RuleCalls calls = calls_of(session_, schema(), stocks_, rule);
    renew_budget(session_, calls.general.size());
    for (const Call& call : calls.general) {
      Move move{name, call.text, changes_of(call)};
      if (!move.changes.empty()) economy_.moves.push_back(std::move(move));
    }
    calls_.push_back(calls.general);
    renew_budget(session_, calls.concrete.size());
    return add_steps(calls);
  }

  std::map<int32_t, Change> changes_of(const Call& call) {
    std::map<int32_t, Change> changes;
    for (int32_t i = 0; i < resources(); ++i) {
      const Term gain = call.gains[i];
      Change change{session_.only_value(call.assumptions, gain)};
      if (change.amount) {
        change.may_grow = *change.amount > 0;
        change.may_shrink = *change.amount < 0;
      } else {
        change = directions_of(both(call.assumptions, reads_no_debt(gain)), gain);
        if (!change.may_grow && !change.may_shrink) change = directions_of(call.assumptions, gain);
      }
      if (change.may_grow || change.may_shrink) changes[i] = change;
    }
    return changes;
  }

  Change directions_of(Term assumptions, Term gain) {
    const auto may_be = [&](Sign sign) {
      return form_allows(gain, sign == Sign::Positive) &&
             session_.solver().solve(assumptions, gain, sign).verdict != Verdict::Impossible;
    };
    return {.may_grow = may_be(Sign::Positive), .may_shrink = may_be(Sign::Negative)};
  }

  /// That no slot which `gain` reads is negative. Or `gold += miners` would be a sink, with fewer than no miners.
  Term reads_no_debt(Term gain) {
    const prove::World& world = session_.world();
    prove::Terms& terms = session_.terms();
    std::vector<Term> truths;
    contains(gain, [&](Term slot) {
      const int32_t index = world.initial_cell(slot);
      const Type* type = index < 0 ? nullptr : world.cell(index).type;
      if (type == nullptr || !is_amount(*type)) return false;
      if (slot->variables.empty()) {
        truths.push_back(not_negative(slot));
      } else if (!type->is_array()) {
        const prove::Extent rows{terms.new_variable(), world.cell(index).owner, terms.truth(true)};
        truths.push_back(always(rows, not_negative(world.read(world.initial(), index, rows.variable))));
      }
      return false;
    });
    return conjunction(terms, truths);
  }

  /// Adds a step for each outcome of each call. Returns why those are not all that the rule can do, or nothing.
  std::string add_steps(const RuleCalls& calls) {
    if (calls.is_too_large) return kTooLarge;
    std::set<Row> directions;
    std::set<Row> lines;
    bool is_complete = true;
    bool is_random = false;
    for (const Call& call : calls.concrete) {
      const Outcomes outcomes = outcomes_of(session_, stocks_, call);
      if (session_.solver().is_spent() && !is_constant(call)) return kTooLarge;
      is_complete = is_complete && outcomes.is_complete;
      is_random = is_random || outcomes.is_random;
      for (const Row& effect : outcomes.effects) {
        if (effect.empty() || !directions.insert(primitive(effect)).second) continue;
        lines.insert(line_of(effect));
        steps_.push_back(
            {call.text, call.general_text, Integer(1), effect, !outcomes.is_complete || outcomes.effects.size() > 1});
      }
    }
    if (is_random) return "what it does depends on a random draw";
    if (!is_complete) return concat(lines.empty() ? "" : "in some cases ", "its amounts depend on the world");
    const bool scales = !calls.rounds && lines.size() <= calls.general.size();
    return calls.is_sampled && !scales ? "only some values of its arguments were tried" : "";
  }

  void find_conserved() {
    NullSpace space(resources());
    for (const Row& direction : directions_) space.exclude(direction);
    // Constant calls go first, since they leave fewer candidates for the solver at no cost.
    for (const bool constant : {true, false}) {
      for (const std::vector<Call>& calls : calls_) {
        renew_budget(session_, calls.size());
        for (const Call& call : calls) {
          if (is_constant(call) != constant) continue;
          if (constant || !exclude_by_examples(call, space)) exclude_by_atoms(call, space);
        }
      }
    }
    for (const Row& weights : space.reduced_basis()) {
      const auto declared = declared_.find(weights);
      economy_.conserved.push_back({per_whole_unit(weights), declared == declared_.end() ? "" : declared->second});
    }
  }

  /// Asks for a call that changes a candidate, and excludes its gains, until no candidate is left that can change.
  /// False if the solver cannot tell.
  bool exclude_by_examples(const Call& call, NullSpace& space) {
    const std::vector<Term> gains(call.gains.begin(), call.gains.begin() + resources());
    for (size_t proved = 0; proved < space.basis().size();) {
      const Row candidate = space.basis()[proved];
      prove::Combination gain;
      for (const auto& [resource, weight] : candidate) gain.add(gains[resource], weight);
      const prove::Answer answer =
          session_.solver().solve(call.assumptions, gain.build(session_.terms()), Sign::NotZero, gains);
      if (answer.verdict == Verdict::Impossible) {
        ++proved;
        continue;
      }
      Row example;
      for (int32_t i = 0; i < std::ssize(answer.model.watched); ++i) {
        if (answer.model.watched[i] != 0) example[i] = answer.model.watched[i];
      }
      // Excluding changes no candidate before the first that the example changes, so those stay proved.
      const auto is_changed = [&](const Row& row) { return dot(row, example) != 0; };
      const auto first = std::find_if(space.basis().begin(), space.basis().end(), is_changed);
      if (first != space.basis().begin() + static_cast<ptrdiff_t>(proved)) return false;
      space.exclude(example);
    }
    return true;
  }

  /// Takes each atom of the gains to be free. That may exclude too much, but never too little.
  void exclude_by_atoms(const Call& call, NullSpace& space) const {
    Row constants;
    prove::TermMap<Row> by_atom;
    for (int32_t i = 0; i < resources(); ++i) {
      const prove::Combination gain(call.gains[i]);
      if (gain.constant != 0) constants[i] = gain.constant;
      for (const prove::Combination::Part& part : gain.parts) by_atom[part.atom][i] = part.weight;
    }
    space.exclude(constants);
    for (const auto& [atom, row] : by_atom) space.exclude(row);
  }

  Row per_whole_unit(Row weights) const {
    for (auto& [resource, weight] : weights) {
      if (economy_.resources[resource].is_fixed) weight *= rel::kFixedOne;
    }
    return primitive(std::move(weights));
  }

  const Program& program_;
  prove::Session session_;
  prove::Matrices matrices_;
  std::map<int32_t, TableRule> tables_;
  std::map<int32_t, int32_t> stock_of_slot_;
  std::vector<Row> directions_;  ///< Of the rules in `tables_`.
  DataBlock schema_block_;
  std::vector<Stock> stocks_;
  std::map<Row, std::string> declared_;   ///< By `line_of` its weights.
  std::vector<std::vector<Call>> calls_;  ///< The general ones of each rule.
  std::vector<Step> steps_;
  Economy economy_;
};

}  // namespace

Economy study_economy(const Program& program) { return Study(*desugar(program)).run(); }

}  // namespace relc::analyze
