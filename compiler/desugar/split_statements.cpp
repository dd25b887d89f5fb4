// The dispatch on statements, and those that store.
#include <algorithm>
#include <utility>

#include "compiler/desugar/splitter.h"
#include "compiler/sema/visit.h"

namespace relc::desugaring {

Block Splitter::block(const Block& written) {
  Block out;
  for (const Stmt* stmt : written) statement(*stmt, out);
  return out;
}

void Splitter::statement(const Stmt& stmt, Block& out) {
  const Span span = stmt.span;
  const auto add = [&](StmtNode node) { out.push_back(write_.statement(std::move(node), span)); };
  const auto one = [&](const Expr* value) { return single(*value, out); };
  visit_core(
      stmt, [&](const stmt::Let& made) { let(made, span, out); },
      [&](const stmt::Assign& made) { assign(made, span, out); },
      [&](const stmt::Update& made) { update(made, span, out); },
      [&](const stmt::If& made) { add(stmt::If{one(made.condition), block(made.then), block(made.otherwise)}); },
      [&](const stmt::For& made) { loop(made.clause, made.body, span, out); },
      [&](const stmt::Repeat& made) { add(stmt::Repeat{one(made.count), block(made.body)}); },
      [&](const stmt::Break& made) { add(made); }, [&](const stmt::Continue& made) { add(made); },
      [&](const stmt::Return& made) { return_statement(made, span, out); },
      [&](const stmt::Require& made) { add(stmt::Require{one(made.condition), reason(made.reason)}); },
      [&](const stmt::Erase& made) { add(stmt::Erase{one(made.object)}); },
      [&](const stmt::EraseMatches& made) { add(stmt::EraseMatches{pattern(made.pattern, out)}); },
      [&](const stmt::Emit& made) { add(stmt::Emit{made.event, flat_operands(made.values, out)}); },
      [&](const stmt::Print& made) { add(stmt::Print{{made.message.text, flat_operands(made.message.holes, out)}}); },
      [&](const stmt::Apply& made) { apply(made, span, out); },
      [&](const stmt::Evaluate& made) {
        if (const Expr* rest = one(made.value); !holder_.is_frozen(*rest)) add(stmt::Evaluate{rest});
      },
      [&](const stmt::Expect& made) { add(stmt::Expect{one(made.condition), reason(made.reason)}); },
      [&](const stmt::ExpectFault& made) { add(stmt::ExpectFault{enclosed(*made.call), made.text}); },
      [&](const stmt::Reserve& made) {
        for (const Expr* leaf : locals_[made.local]) add(stmt::Reserve{local_of(leaf)});
      },
      [&](const stmt::Labelled& made) { add(stmt::Labelled{made.label, block(made.body)}); },
      [&](const stmt::Leave& made) { add(made); },
      [&](const stmt::LetOrLeave& made) {
        const Exprs values = leaves(*made.value, out, {Gap{made.label}});
        for (size_t leaf = 0; leaf < values.size(); ++leaf) {
          add(stmt::LetOrLeave{local_of(locals_[made.local][leaf]), values[leaf], made.label});
        }
      },
      [&](const stmt::Check& made) { add(stmt::Check{one(made.condition), made.cause}); });
}

void Splitter::let(const stmt::Let& let, Span span, Block& out) {
  const Type* type = written_types_[let.local];
  Exprs values = let.value != nullptr ? leaves(*let.value, out) : Exprs(type->leaves.size());
  for (size_t i = 0; let.value == nullptr && i < values.size(); ++i) {
    const Leaf& leaf = type->leaves[i];
    if (type->has_list || leaf.initial != leaf.type->leaves[0].initial)
      values[i] = write_.constant(leaf.type, leaf.initial, span);
  }
  if (type->has_list) add_windows(*type, values, out);
  for (size_t i = 0; i < values.size(); ++i)
    write_.add(stmt::Let{local_of(locals_[let.local][i]), values[i]}, span, out);
}

void Splitter::assign(const stmt::Assign& assign, Span span, Block& out) {
  std::vector<Part> places;
  std::vector<Part> values;
  for (const Expr* place : assign.places) places.push_back(part(*place, {.is_place = true}));
  for (const Expr* value : assign.values) values.push_back(part(*value));
  const auto is_plain = [](const Part& one) { return one.before.empty() && one.leaves.size() == 1; };
  if (std::ranges::all_of(places, is_plain) && std::ranges::all_of(values, is_plain)) {
    stmt::Assign made;
    for (const Part& place : places) made.places.push_back(place.leaves[0]);
    for (const Part& value : values) made.values.push_back(value.leaves[0]);
    out.push_back(write_.statement(std::move(made), span));
    return;
  }

  Exprs found;
  for (const Part& place : places) {
    append(out, place.before);
    for (const Expr* leaf : place.leaves) found.push_back(holder_.locate(leaf, span, out));
  }
  sequence(values, out, {}, true);
  Writes earlier(program_);
  Block stores;
  auto place = found.begin();
  for (const Part& value : values) {
    for (const Expr* leaf : value.leaves) {
      write_.assign(*place++, holder_.hold(leaf, earlier, out), span, stores);
      earlier.add({stores.back()});
    }
  }
  append(out, stores);
}

void Splitter::update(const stmt::Update& update, Span span, Block& out) {
  const Expr* place = select(*update.place, {}, out, {.is_place = true})[0];
  Part operand = part(*update.operand);
  if (!operand.before.empty()) {
    place = holder_.locate(place, span, out);
    sequence({&operand, 1}, out, {}, true);
  }
  out.push_back(write_.statement(stmt::Update{place, operand.leaves[0], renumbered(update.operand_local),
                                              renumbered(update.old_local), enclosed(*update.result)},
                                 span));
}

void Splitter::apply(stmt::Apply apply, Span span, Block& out) {
  std::vector<bool> is_stored(apply.entries.size());
  for (const stmt::Apply::Store& store : apply.stores) is_stored[store.entry] = true;
  std::vector<Part> entries;
  std::vector<Part> rows;
  for (size_t i = 0; i < apply.entries.size(); ++i) {
    entries.push_back(part(*apply.entries[i].value, {.is_place = is_stored[i]}));
    apply.entries[i] = {entries[i].leaves[0], renumbered(apply.entries[i].local)};
  }
  for (stmt::Apply::Store& store : apply.stores) store.value = rows.emplace_back(part(*store.value)).leaves[0];

  const auto has_statements = [](const Part& one) { return !one.before.empty(); };
  if (std::ranges::any_of(entries, has_statements) || std::ranges::any_of(rows, has_statements)) {
    // The entries are read and the rows evaluated here, which leaves the `apply` only its stores and erasures.
    for (size_t i = 0; i < entries.size(); ++i) {
      auto& [value, local] = apply.entries[i];
      append(out, entries[i].before);
      if (is_stored[i]) value = holder_.locate(value, span, out);
      out.push_back(write_.statement(stmt::Let{local, value}, span));
      if (!is_stored[i]) value = write_.read(local, value->at);
      local = write_.add_local(value->type, false, span);
    }
    sequence(rows, out, {}, true);
    for (size_t i = 0; i < rows.size(); ++i) apply.stores[i].value = rows[i].leaves[0];
  }
  out.push_back(write_.statement(std::move(apply), span));
}

void Splitter::return_statement(const stmt::Return& result, Span span, Block& out) {
  stmt::Return made;
  if (!results_.empty()) {
    fill(results_, part(*result.value), span, out);
  } else if (result.value != nullptr) {
    made.value = single(*result.value, out);
  }
  out.push_back(write_.statement(made, span));
}

Message Splitter::reason(const Message& written) {
  Message result{written.text};
  for (const Expr* hole : written.holes) {
    Part value = part(*hole);
    value.leaves[0] = enclose(std::move(value.before), value.leaves[0]);
    result.holes.insert(result.holes.end(), value.leaves.begin(), value.leaves.end());
  }
  return result;
}

}  // namespace relc::desugaring
