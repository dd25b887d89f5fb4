// The executor's loops: their sources, and the short ones turn by turn.
#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/loop_summary.h"
#include "compiler/prove/values.h"

namespace relc::prove {

Executor::Source Executor::source_of(const Clause& clause) {
  if (clause.kind == SourceKind::Range) {
    const std::vector<Term> ends = evaluate_all(clause.operands);
    return range_source(ends[0], ends[1] + (clause.inclusive ? 1 : 0));
  }
  if (clause.kind != SourceKind::Array) return object_source(clause);
  const Term array = evaluate(*clause.operands[0]);
  Source source = range_source(terms_.number(0), terms_.number(clause.operands[0]->type->length));
  source.array = array;
  return source;
}

Executor::Source Executor::range_source(Term low, Term end) {
  const Term variable = terms_.new_variable();
  const Term length = end - low;
  Source source{
      .extent = {variable, kIntegers, within(variable, low, end), gate(decide(not_negative(length)), length)}};
  source.is_listed = length.is_number() && length->constant <= std::max<int64_t>(1, strategy_.most_turns / copies_);
  for (int64_t i = 0; source.is_listed && length->constant > i; ++i) source.points.push_back(low + i);
  return source;
}

Executor::Source Executor::object_source(const Clause& clause) {
  const int32_t type = clause.object_type;
  std::vector<Term> keys = evaluate_all(clause.operands);
  const Term variable = terms_.new_variable();
  Source source{.extent = {variable, type, world_.is_alive(state_.cells, type, variable)}};
  const auto is_missing = [&](int32_t key) { return keys.empty() || keys[key].is_null(); };
  for (const int32_t finder : world_.finders(type)) {
    const std::vector<int32_t>& needed = world_.cell(finder).keys;
    if (strategy_.is_measuring || std::any_of(needed.begin(), needed.end(), is_missing)) continue;
    source.is_listed = true;
    source.points = {world_.find(state_.cells, finder, keys)};
    for (const int32_t key : needed) keys[key] = Term();  // What is found has them.
    break;
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].is_null()) continue;
    const Term matches = same(world_.key(type, static_cast<int32_t>(i), variable), keys[i]);
    source.extent.condition = both(source.extent.condition, matches);
  }
  return source;
}

void Executor::bind_local(const Clause& clause, const Source& source, Term point) {
  if (clause.local < 0) return;
  const Type& type = *function_->locals[clause.local].type;
  local(clause.local) = source.array.is_null() ? point : slice(source.array, point * type.words, type);
}

void Executor::loop(const Stmt& stmt) {
  const Loop loop{stmt, stmt.kind == StmtKind::Repeat ? range_source(terms_.number(0), evaluate(*stmt.values[0]))
                                                      : source_of(stmt.clause)};
  if (loop.source.is_listed) return unroll(loop);
  LoopSummary(*this, loop).run();
}

/// `point` was in the source when the loop began.
void Executor::take_turn(const Loop& loop, Term point) {
  const Clause& clause = loop.stmt.clause;
  const auto body = [&] {
    if (loop.stmt.kind == StmtKind::EraseMatches) return erase(clause.object_type, point);
    rejoin(&Exits::continued, [&] { execute(loop.stmt.body); });
  };
  const auto filtered_body = [&] {
    bind_local(clause, loop.source, point);
    branch(clause.filter == nullptr ? terms_.truth(true) : evaluate(*clause.filter), body, [] {});
  };
  const int32_t domain = loop.source.extent.domain;
  branch(domain == kIntegers ? terms_.truth(true) : is_alive(domain, point), filtered_body, [] {});
}

void Executor::unroll(const Loop& loop) {
  const Source& source = loop.source;
  const Override<int64_t> copies(copies_, copies_ * std::max<int64_t>(1, std::ssize(source.points)));
  rejoin(&Exits::broken, [&] {
    for (const Term point : source.points) {
      if (!state_.is_reached()) return;
      branch(
          substitute(source.extent.condition, source.extent.variable, point), [&] { take_turn(loop, point); }, [] {});
    }
  });
}

}  // namespace relc::prove
