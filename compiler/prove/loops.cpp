// The executor's loops: what they run over, and the short ones iteration by iteration.
#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/executor.h"
#include "compiler/prove/loop_summary.h"
#include "compiler/prove/values.h"
#include "compiler/sema/visit.h"

namespace relc::prove {

Executor::Traversal Executor::traversal_of(const Source& source) {
  return visit_core<Traversal>(
      source,
      [&](const source::Range& range) {
        const Term first = evaluate(*range.first);
        return range_traversal(first, evaluate(*range.end) + (range.includes_end ? 1 : 0));
      },
      [&](const source::Objects& objects) { return object_traversal(objects.object_type, {}); },
      [&](const source::Pattern& pattern) { return object_traversal(pattern.relation, evaluate_all(pattern.keys)); },
      [&](const source::Elements& elements) {
        const Term array = evaluate(*elements.array);
        Traversal traversal = range_traversal(terms_.number(0), terms_.number(elements.array->type->length));
        traversal.array = array;
        return traversal;
      });
}

Executor::Traversal Executor::range_traversal(Term low, Term end) {
  const Term variable = terms_.new_variable();
  const Term length = end - low;
  Traversal traversal{
      .extent = {variable, kIntegers, within(variable, low, end), gate(decide(not_negative(length)), length)}};
  traversal.is_listed =
      length.is_number() && length->constant <= std::max<int64_t>(1, strategy_.most_iterations / copies_);
  for (int64_t i = 0; traversal.is_listed && length->constant > i; ++i) traversal.points.push_back(low + i);
  return traversal;
}

/// `keys` is empty, or has an entry for each key of the relation, which is null for `_`.
Executor::Traversal Executor::object_traversal(int32_t type, std::vector<Term> keys) {
  const Term variable = terms_.new_variable();
  Traversal traversal{.extent = {variable, type, world_.is_alive(state_.cells, type, variable)}};
  const auto is_missing = [&](int32_t key) { return keys.empty() || keys[key].is_null(); };
  for (const int32_t finder : world_.finders(type)) {
    const std::vector<int32_t>& needed = world_.cell(finder).keys;
    if (strategy_.is_measuring || std::any_of(needed.begin(), needed.end(), is_missing)) continue;
    traversal.is_listed = true;
    traversal.points = {world_.find(state_.cells, finder, keys)};
    for (const int32_t key : needed) keys[key] = Term();  // What is found has them.
    break;
  }
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].is_null()) continue;
    const Term matches = same(world_.key(type, static_cast<int32_t>(i), variable), keys[i]);
    traversal.extent.condition = both(traversal.extent.condition, matches);
  }
  return traversal;
}

void Executor::bind_local(int32_t index, const Traversal& traversal, Term point) {
  const Type& type = *function_->locals[index].type;
  local(index) = traversal.array.is_null() ? point : slice(traversal.array, point * type.words, type);
}

void Executor::run_for(const Stmt& whole, const stmt::For& loop) {
  const Clause& clause = loop.clause;
  const Traversal traversal = traversal_of(clause.source);
  const auto body = [&] { rejoin(kNextIteration, [&] { execute(loop.body); }); };
  run_loop({whole, traversal, [&](Term point) {
              bind_local(clause.local, traversal, point);
              branch(clause.filter == nullptr ? terms_.truth(true) : evaluate(*clause.filter), body, [] {});
            }});
}

void Executor::run_repeat(const Stmt& whole, const stmt::Repeat& loop) {
  run_loop({whole, range_traversal(terms_.number(0), evaluate(*loop.count)),
            [&](Term) { rejoin(kNextIteration, [&] { execute(loop.body); }); }});
}

void Executor::erase_matches(const Stmt& whole, const source::Pattern& pattern) {
  run_loop({whole, traversal_of(pattern), [&](Term fact) { erase(pattern.relation, fact); }});
}

void Executor::run_loop(const Loop& loop) {
  if (loop.traversal.is_listed) return unroll(loop);
  LoopSummary(*this, loop).run();
}

/// `point` was in the traversal when the loop began. An object that has gone since then is skipped.
void Executor::iterate(const Loop& loop, Term point) {
  const int32_t domain = loop.traversal.extent.domain;
  branch(domain == kIntegers ? terms_.truth(true) : is_alive(domain, point), [&] { loop.body(point); }, [] {});
}

void Executor::unroll(const Loop& loop) {
  const Traversal& traversal = loop.traversal;
  const Override<int64_t> copies(copies_, copies_ * std::max<int64_t>(1, std::ssize(traversal.points)));
  rejoin(kAfterLoop, [&] {
    for (const Term point : traversal.points) {
      if (!state_.is_reached()) return;
      branch(
          substitute(traversal.extent.condition, traversal.extent.variable, point), [&] { iterate(loop, point); },
          [] {});
    }
  });
}

}  // namespace relc::prove
