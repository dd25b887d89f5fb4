// The forks, calls and statements of a linear run.
#include "compiler/prove/linear_run.h"

#include "compiler/interp/failure.h"
#include "compiler/prove/term.h"
#include "compiler/sema/visit.h"

namespace relc::prove {
namespace {

constexpr uint64_t kMostChoices = 50'000;

}  // namespace

std::optional<Path> LinearRun::run(int32_t function, const Arguments& given) {
  entry_ = &program_.functions[function];
  const auto parameters = static_cast<int32_t>(entry_->parameters.size());
  next_column_ = matrices_.column_of_parameter(parameters);
  std::vector<Rows> arguments(parameters);
  for (int32_t index = 0; index < parameters; ++index) {
    const Type& type = *entry_->locals[index].type;
    if (type.is_scalar()) arguments[index] = {{{matrices_.column_of_parameter(index), Integer(1)}}};
    while (std::ssize(arguments[index]) < type.words) arguments[index].push_back(unknown());
  }
  for (const auto& [index, value] : given) chosen_[matrices_.column_of_parameter(index)] = constant_row(value);
  try {
    const Rows result = call(*entry_, std::move(arguments));
    if (result.size() == 1) path_.result = settled(result[0]);
  } catch (const Failed&) {
    return std::nullopt;
  } catch (const interp::Failure&) {
    return std::nullopt;
  }
  for (auto& [slot, row] : path_.rows) row = settled(row);
  for (int32_t index = 0; index < parameters; ++index) {
    const auto found = chosen_.find(matrices_.column_of_parameter(index));
    if (found != chosen_.end()) path_.arguments[index] = *known(found->second);
  }
  return std::move(path_);
}

void LinearRun::spend(int64_t steps) {
  steps_ -= steps;
  if (steps_ < 0) throw NotLinear();
}

int64_t LinearRun::fork(int64_t ways) {
  if (next_fork_ == forks_.size()) forks_.push_back({0, ways});
  return forks_[next_fork_++].taken;
}

Row LinearRun::unknown() {
  spend(1);
  return {{next_column_++, Integer(1)}};
}

Row LinearRun::unknown(const Expr& operation, int32_t which, Rows operands) {
  for (Row& operand : operands) operand = settled(operand);
  const auto [found, is_new] = unknowns_.try_emplace({operation.index(), which, operation.type, std::move(operands)});
  if (is_new) found->second = unknown();
  return found->second;
}

Row LinearRun::settled(const Row& row) const { return chosen_.empty() ? row : matrix::pull_back(row, chosen_); }

std::optional<Word> LinearRun::known(const Row& row) const {
  const Row value = row.empty() || row.rbegin()->first == kOneColumn ? row : settled(row);
  if (!value.empty() && value.rbegin()->first != kOneColumn) return std::nullopt;
  const std::optional<Word> word = narrow(matrix::entry(value, kOneColumn));
  if (!word) throw NotLinear();  // It may be a part of a sum, which need not fit.
  return word;
}

Word LinearRun::choose(const Row& row, Word low, Word high) {
  if (const std::optional<Word> word = known(row)) return *word >= low && *word <= high ? *word : throw Failed();
  Row value = settled(row);
  const Integer offset = matrix::entry(value, kOneColumn);
  value.erase(kOneColumn);
  const auto& [column, weight] = *value.begin();
  const int32_t parameter = column - matrices_.slots();
  const bool is_column = value.size() == 1 && weight == 1 && parameter >= 0;
  const bool is_argument = is_column && parameter < std::ssize(entry_->parameters);
  if (is_argument && offset == 0) {
    low = std::max(low, entry_->locals[parameter].type->low);
    high = std::min(high, entry_->locals[parameter].type->high);
  }
  if (high < low) throw Failed();
  if (static_cast<uint64_t>(high) - static_cast<uint64_t>(low) >= kMostChoices) throw NotLinear();
  const Word word = low + fork(high - low + 1);
  path_.is_conditional |= !is_argument;
  if (const std::optional<Word> own = narrow(Integer(word) - offset); is_column && own)
    chosen_[column] = constant_row(*own);
  return word;
}

bool LinearRun::holds(const Expr& condition) { return choose(scalar(condition), 0, 1) != 0; }

LinearRun::Rows LinearRun::call(const Function& function, std::vector<Rows> arguments) {
  if (std::ranges::any_of(function.parameters, [](const Parameter& one) { return one.passing != Passing::Value; }))
    throw NotLinear();
  spend(std::ssize(function.locals));
  Frame frame{function, std::move(arguments)};
  frame.locals.resize(function.locals.size());
  Frame* caller = std::exchange(frame_, &frame);
  execute(function.body);
  frame_ = caller;
  return std::move(frame.result);
}

void LinearRun::store(const Location& place, Rows value) {
  spend(std::ssize(value));
  for (int64_t at = place.offset; Row & row : value) {
    (place.local != nullptr ? place.local->at(at) : path_.rows[static_cast<int32_t>(at)]) = std::move(row);
    ++at;
  }
}

bool LinearRun::visit_clause(const Clause& clause, const std::function<bool()>& visit) {
  const auto visit_with = [&](Rows element) {
    spend(1);
    frame_->locals[clause.local] = std::move(element);
    return (clause.filter == nullptr || holds(*clause.filter)) && visit();
  };
  if (const auto* elements = clause.source.as<source::Elements>()) {
    const Rows all = evaluate(*elements->array);
    const int64_t words = elements->array->type->element->words;
    for (auto at = all.begin(); at != all.end(); at += words) {
      if (visit_with({at, at + words})) return true;
    }
    return false;
  }
  const auto* range = clause.source.as<source::Range>();
  const std::optional<Word> first = range != nullptr ? known(scalar(*range->first)) : std::nullopt;
  const std::optional<Word> end = range != nullptr ? known(scalar(*range->end)) : std::nullopt;
  if (!first || !end) throw NotLinear();
  const interp::Wide past = interp::Wide{*end} + (range->includes_end ? 1 : 0);
  if (past - *first > steps_) throw NotLinear();
  for (interp::Wide at = *first; at < past; ++at) {
    if (visit_with({constant_row(static_cast<Word>(at))})) return true;
  }
  return false;
}

LinearRun::Flow LinearRun::loop(const Block& body, const std::function<bool(const std::function<bool()>&)>& each) {
  Flow flow = Flow::Next;
  each([&] {
    flow = execute(body);
    return flow != Flow::Next && flow != Flow::Continue;
  });
  return flow == Flow::Break || flow == Flow::Continue ? Flow::Next : flow;
}

LinearRun::Flow LinearRun::execute(const Block& block) {
  for (const Stmt* stmt : block) {
    if (const Flow flow = execute(*stmt); flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

LinearRun::Flow LinearRun::execute(const Stmt& stmt) {
  spend(1);
  const auto place_of = [&](const Expr& place) {
    const std::optional<Location> found = locate(place);
    return found ? *found : throw NotLinear();
  };
  const auto insist = [&](const Expr& condition) {
    if (known(scalar(condition)) == 0) throw Failed();
    return Flow::Next;
  };
  const auto declare = [&](int32_t local, bool starts_at_zero) {
    const Type& type = *frame_->function.locals[local].type;
    spend(type.words);
    frame_->locals[local].assign(type.words, constant_row(starts_at_zero ? type.zero() : 0));
    return Flow::Next;
  };
  const auto drop_all = [&](const Exprs& values) {
    for (const Expr* value : values) evaluate(*value);
    return Flow::Next;
  };
  return visit_core<Flow>(
      stmt,
      [&](const stmt::Let& let) {
        if (let.value == nullptr) return declare(let.local, true);
        frame_->locals[let.local] = evaluate(*let.value);
        return Flow::Next;
      },
      [&](const stmt::Reserve& reserve) { return declare(reserve.local, false); },
      [&](const stmt::Assign& assign) {
        std::vector<Location> places;
        std::vector<Rows> values;
        for (const Expr* place : assign.places) places.push_back(place_of(*place));
        for (const Expr* value : assign.values) values.push_back(evaluate(*value));
        for (size_t at = 0; at < places.size(); ++at) store(places[at], std::move(values[at]));
        return Flow::Next;
      },
      [&](const stmt::Update& update) {
        const Location place = place_of(*update.place);
        frame_->locals[update.operand_local] = evaluate(*update.operand);
        frame_->locals[update.old_local] = read(place, update.place->type->words);
        store(place, evaluate(*update.result));
        return Flow::Next;
      },
      [&](const stmt::Apply& apply) {
        if (!apply.erasures.empty()) throw NotLinear();
        std::vector<Location> places(apply.entries.size());
        for (int32_t at = 0; at < std::ssize(places); ++at) {
          const bool is_stored = std::ranges::count(apply.stores, at, &stmt::Apply::Store::entry) > 0;
          if (is_stored) places[at] = place_of(*apply.entries[at].value);
          frame_->locals[apply.entries[at].local] =
              is_stored ? read(places[at], 1) : evaluate(*apply.entries[at].value);
        }
        std::vector<Rows> values;
        for (const stmt::Apply::Store& row : apply.stores) values.push_back(evaluate(*row.value));
        for (size_t at = 0; at < values.size(); ++at) store(places[apply.stores[at].entry], std::move(values[at]));
        return Flow::Next;
      },
      [&](const stmt::If& branch) { return execute(holds(*branch.condition) ? branch.then : branch.otherwise); },
      [&](const stmt::For& each) {
        return loop(each.body, [&](const auto& visit) { return visit_clause(each.clause, visit); });
      },
      [&](const stmt::Repeat& repeat) {
        const std::optional<Word> count = known(scalar(*repeat.count));
        if (!count || *count > steps_) throw NotLinear();
        return loop(repeat.body, [&](const auto& visit) {
          for (Word done = 0; done < *count && !visit(); ++done) spend(1);
          return false;
        });
      },
      [](const stmt::Break&) { return Flow::Break; }, [](const stmt::Continue&) { return Flow::Continue; },
      [&](const stmt::Return& leave) {
        if (leave.value != nullptr) frame_->result = evaluate(*leave.value);
        return Flow::Return;
      },
      [&](const stmt::Labelled& labelled) {
        const Flow flow = execute(labelled.body);
        return flow == Flow::Leave && label_ == labelled.label ? Flow::Next : flow;
      },
      [&](const stmt::Leave& leave) {
        label_ = leave.label;
        return Flow::Leave;
      },
      [&](const stmt::Require& require) { return insist(*require.condition); },
      [&](const stmt::Check& check) { return insist(*check.condition); },
      [&](const stmt::Emit& emit) { return drop_all(emit.values); },
      [&](const stmt::Print& print) { return drop_all(print.message.holes); },
      [&](const stmt::Evaluate& evaluation) { return drop_all({evaluation.value}); },
      [](const stmt::Erase&) -> Flow { throw NotLinear(); },
      [](const stmt::EraseMatches&) -> Flow { throw NotLinear(); },
      [](const stmt::Expect&) -> Flow { throw NotLinear(); },
      [](const stmt::ExpectFault&) -> Flow { throw NotLinear(); },
      [](const stmt::LetOrLeave&) -> Flow { throw NotLinear(); });
}

}  // namespace relc::prove
