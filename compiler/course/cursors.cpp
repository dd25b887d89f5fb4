// A loop that may wait keeps its position in locals, which are saved like any others.
#include <algorithm>
#include <utility>

#include "compiler/base/text.h"
#include "compiler/course/lifter.h"
#include "compiler/sema/limits.h"
#include "compiler/sema/walk.h"

namespace relc::course {

const Expr* Lifter::named(const Expr* value, std::string name, Block& out) {
  const Expr* local = write_.let(value, out, true);
  write_.function().locals[local_of(local)].name = std::move(name);
  return local;
}

void Lifter::stop_if(const Expr* condition, Block& out) {
  write_.when(condition, {write_.statement(stmt::Break{}, condition->span)}, out);
}

void Lifter::repeat(const stmt::Repeat& loop, Span span, Block& out) {
  const Expr* left = named(loop.count, "$repeats", out);
  Block step;
  stop_if(write_.compare(Comparison::LessEqual, left, write_.integer(0, span), span), step);
  write_.assign(left, write_.plus(left, -1), span, step);
  append(step, block(loop.body));
  write_.forever(std::move(step), span, out);
}

void Lifter::loop(stmt::For loop, Span span, Block& out) {
  Clause& clause = loop.clause;
  const bool filter_waits = clause.filter != nullptr && waits(*clause.filter);
  if (!filter_waits && !waits(loop.body)) return write_.add(std::move(loop), span, out);
  if (!clause.keys.empty() || clause.source.is<source::Reachable>()) {
    return filter_waits ? refuse(clause.filter->span, "in the `where` of this loop") : over_list_of(loop, span, out);
  }
  if (const auto* elements = clause.source.as<source::Elements>()) {
    if (!write_.holder.is_frozen(*elements->array)) {
      const Expr* copy = named(elements->array, write_.function().locals[clause.local].name + "$items", out);
      write_.holder.finish(copy);
      clause.source = source::Elements{copy};
    }
  } else if (!clause.has_options()) {
    return visits_objects(clause.source) ? over_objects(loop, span, out) : over_range(loop, span, out);
  }
  Block plain;
  desugaring::expand_loop(write_, clause, loop.body, span, plain);
  append(out, block(plain));
}

void Lifter::finish_loop(Block step, const stmt::For& loop, const Expr* element, Span span, Block& out) {
  const int32_t local = loop.clause.local;
  write_.add(stmt::Let{local, write_.as(write_.function().locals[local].type, element)}, span, step);
  Block body = loop.body;
  if (loop.clause.filter != nullptr) body = {write_.statement(stmt::If{loop.clause.filter, std::move(body)}, span)};
  if (visits_objects(loop.clause.source))
    body = {write_.statement(stmt::If{write_.is_some(write_.read(local, span)), std::move(body)}, span)};
  append(step, block(body));
  write_.forever(std::move(step), span, out);
}

void Lifter::over_range(const stmt::For& loop, Span span, Block& out) {
  const source::Range& range = *loop.clause.source.as<source::Range>();
  const std::string name = write_.function().locals[loop.clause.local].name;
  const Expr* next = named(write_.word(range.first), name + "$next", out);
  const Expr* end = named(write_.word(range.end), name + "$end", out);
  Block step;
  stop_if(write_.compare(range.includes_end ? Comparison::Greater : Comparison::GreaterEqual, next, end, span), step);
  const Expr* element = write_.let(next, step);
  const Stmt* advance = write_.statement(stmt::Assign{{next}, {write_.plus(next, 1)}}, span);
  // An end that is included may be the largest int.
  const Stmt* close =
      write_.statement(stmt::Assign{{next, end}, {write_.integer(1, span), write_.integer(0, span)}}, span);
  write_.when(write_.compare(Comparison::Less, next, end, span), {advance}, step, {close});
  finish_loop(std::move(step), loop, element, span, out);
}

/// It saves only two IDs. The objects between them are listed in a scratch vector each time that it is entered.
void Lifter::over_objects(const stmt::For& loop, Span span, Block& out) {
  const Local own = write_.function().locals[loop.clause.local];
  Source source = loop.clause.source;
  replace_parts(source, {[&](const Expr& key) { return named(&key, own.name + "$key", out); }});
  const auto each_id = [&](Block& into, const auto& visit) {
    const int32_t object = write_.add_local(own.type, false, span);
    write_.add(stmt::For{{source, object, nullptr, span},
                         visit(write_.make(expr::Id{write_.read(object, span)}, write_.types().integer(), span))},
               span, into);
  };
  const Expr* zero = write_.integer(0, span);
  const Expr* last = named(zero, own.name + "$last", out);
  each_id(out, [&](const Expr* id) { return Block{write_.statement(stmt::Assign{{last}, {id}}, span)}; });
  const Expr* reached = named(zero, own.name + "$id", out);
  const Expr* position = write_.let(zero, out, true);
  transients.insert(local_of(position));

  const int32_t vector = write_.program().scratch_vectors++;
  Block list;
  write_.work(ScratchOp::Resize, vector, {zero}, span, list);
  each_id(list, [&](const Expr* id) {
    Block push;
    write_.work(ScratchOp::Push, vector, {id}, span, push);
    const Exprs is_between = {write_.compare(Comparison::Greater, id, reached, span),
                              write_.compare(Comparison::LessEqual, id, last, span)};
    return Block{write_.statement(stmt::If{write_.join(true, is_between), push}, span)};
  });
  Block step;
  write_.when(write_.compare(Comparison::Equal, position, zero, span), std::move(list), step);
  stop_if(write_.compare(Comparison::GreaterEqual, position,
                         write_.scratch(ScratchOp::Size, vector, {}, zero->type, span), span),
          step);
  write_.assign(reached, write_.scratch(ScratchOp::Read, vector, {position}, zero->type, span), span, step);
  write_.assign(position, write_.plus(position, 1), span, step);
  finish_loop(std::move(step), loop, reached, span, out);
}

/// The elements are all found first, and kept in a list.
void Lifter::over_list_of(const stmt::For& loop, Span span, Block& out) {
  const Local own = write_.function().locals[loop.clause.local];
  Clause found = loop.clause;
  found.local = write_.add_local(own.type, false, span);
  const Substitution renamed = {{loop.clause.local, write_.read(found.local, span)}};
  // A filter without keys is tested as each element comes up.
  const bool is_sorted = !found.keys.empty();
  Clause later{{}, loop.clause.local, is_sorted ? nullptr : std::exchange(found.filter, nullptr), loop.clause.span};
  replace_parts(found, {[&](const Expr& part) { return substitute(write_, part, renamed); }});
  if (!is_sorted) later.limit = std::exchange(found.limit, nullptr);
  const auto* elements = found.source.as<source::Elements>();
  const Type* type =
      write_.types().list(own.type, elements != nullptr ? elements->array->type->length : kMaxWaitingItems);
  later.source = source::Elements{write_.make(expr::Collect{{found}, write_.read(found.local, span)}, type, span)};
  Block body = loop.body;
  if (visits_objects(found.source) || found.source.is<source::Reachable>()) {
    const Expr* is_alive = write_.is_some(write_.read(later.local, span));
    later.filter = later.filter == nullptr ? is_alive : write_.join(true, Exprs{is_alive, later.filter});
  }
  this->loop({later, std::move(body)}, span, out);
}

}  // namespace relc::course
