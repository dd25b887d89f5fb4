// Loops and aggregates. One over an array of compound values runs over its indexes instead.
#include <set>
#include <utility>

#include "compiler/desugar/splitter.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/visit.h"

namespace relc::desugaring {

source::Pattern Splitter::pattern(const source::Pattern& written, Block& out) {
  Exprs given = written.keys;
  std::erase(given, nullptr);
  given = flat_operands(given, out);
  source::Pattern result = written;
  auto next = given.begin();
  for (const Expr*& key : result.keys) {
    if (key != nullptr) key = *next++;
  }
  return result;
}

Clause Splitter::source(const Clause& written, Indexed& indexed, Block& out) {
  const Span span = written.span;
  const Source made = visit_core<Source>(
      written.source, [&](const source::Objects& objects) { return objects; },
      [&](const source::Pattern& matches) { return pattern(matches, out); },
      [&](const source::Range& range) {
        const Exprs ends = flat_operands({range.first, range.end}, out);
        return source::Range{ends[0], ends[1], range.includes_end};
      },
      [&](const source::Elements& elements) -> Source {
        if (!elements.array->type->is_compound()) return source::Elements{single(*elements.array, out)};
        indexed = {leaves(*elements.array, out),
                   write_.read(write_.add_local(program_.types.integer(), false, span), span)};
        return source::Range{write_.integer(0, span), write_.integer(elements.array->type->length, span)};
      });
  return {made, indexed.index != nullptr ? local_of(indexed.index) : renumbered(written.local), nullptr, span};
}

void Splitter::loop(const Clause& written, const Block& body, Span span, Block& out) {
  Indexed indexed;
  stmt::For made{source(written, indexed, out)};
  Part filter = written.filter != nullptr ? part(*written.filter) : Part{};
  made.body = block(body);
  if (written.filter != nullptr && filter.before.empty() && indexed.index == nullptr) {
    made.clause.filter = filter.leaves[0];
  } else if (written.filter != nullptr) {
    filter.before.push_back(write_.statement(stmt::If{filter.leaves[0], std::move(made.body)}, span));
    made.body = std::move(filter.before);
  }
  if (indexed.index != nullptr) {
    Writes writes(program_);
    writes.add(made.body);
    std::set<int32_t> used;
    for_each_effect(program_, made.body, [&](const Effect& effect) {
      if (const auto* read = effect.as<effect::ReadLocal>()) used.insert(read->local);
    });
    Block start;
    for (size_t leaf = 0; leaf < indexed.arrays.size(); ++leaf) {
      const int32_t local = local_of(locals_[written.local][leaf]);
      if (leaf > 0 && !used.contains(local)) continue;
      const Expr* array = holder_.hold(indexed.arrays[leaf], writes, out);
      start.push_back(write_.statement(stmt::Let{local, write_.element(array, indexed.index, span)}, span));
    }
    made.body.insert(made.body.begin(), start.begin(), start.end());
  }
  out.push_back(write_.statement(std::move(made), span));
}

Exprs Splitter::aggregate(const Expr& expr, const expr::Aggregate& written, Block& out, Gap gap) {
  expr::Aggregate made{written.aggregate};
  Indexed indexed;
  std::vector<std::pair<int32_t, Exprs>> replaced;
  for (const Clause& clause : written.clauses) {
    Block before;
    indexed = {};
    Clause& own = made.clauses.emplace_back(source(clause, indexed, before));
    // An aggregate is pure, so its variable can stand for the element where that lies.
    Exprs elements;
    for (const Expr*& array : indexed.arrays) {
      array = holder_.hold(array, Writes(program_), before);
      elements.push_back(write_.element(array, indexed.index, clause.span));
    }
    if (!elements.empty()) replaced.emplace_back(clause.local, std::exchange(locals_[clause.local], elements));
    if (made.clauses.size() == 1) {
      append(out, before);
    } else {
      enclose_source(own.source, std::move(before));
    }
    if (clause.filter != nullptr) own.filter = enclosed(*clause.filter);
  }
  made.element = enclosed(*written.element);
  for (auto& [local, reads] : replaced) locals_[local] = std::move(reads);
  if (!expr.type->is_compound()) return {write_.remake(expr, std::move(made))};

  // What is left is `argmin` or `argmax`, which now gives the index.
  const Expr* index =
      holder_.freeze(write_.remake({{}, program_.types.integer(), expr.span, expr.at}, std::move(made)), out, gap);
  return variable(expr, all_leaves(expr.type),
                  [&](int32_t leaf) { return expr::Element{indexed.arrays[leaf], index}; });
}

/// Puts `before` into the first expression that the source evaluates.
void Splitter::enclose_source(Source& source, Block before) {
  const auto wrap = [&](const Expr*& first) { first = enclose(std::exchange(before, {}), first); };
  std::visit(
      Overloaded{[](source::Objects&) {}, [](source::Reachable&) {}, [&](source::Range& range) { wrap(range.first); },
                 [&](source::Elements& elements) { wrap(elements.array); },
                 [&](source::Pattern& matches) {
                   for (const Expr*& key : matches.keys) {
                     if (key != nullptr) wrap(key);
                   }
                 }},
      source.variant());
}

}  // namespace relc::desugaring
