// The edits of a list become loads and stores of its length, its start and its elements.
#include <algorithm>
#include <utility>

#include "compiler/desugar/expander.h"

namespace relc::desugaring {
namespace {

bool is_in_list(const Expr& place) {
  for (const Expr* step = &place; step != &root_of(place); step = chain_operand(*step)) {
    if (step->is<expr::ListElement>()) return true;
  }
  return false;
}

class Editor {
 public:
  Editor(Rewriter& write, const Expr& expr, const expr::ListEdit& edit, Block& out)
      : write_(write), at_(expr.at), out_(out) {
    item_type_ = declared_type(write.program(), write.function(), *edit.place)->element;
    list_ = write.holder.locate(edit.place, at_, out);
    if (edit.index != nullptr) index_ = write.holder.freeze(edit.index, out);
    if (edit.element != nullptr) element_ = write.holder.freeze(edit.element, out);
    // An array's length is a constant, but its object may still be gone.
    if (list_->type->is_array()) write.holder.locate(list_, at_, out);
    length_ = write.holder.freeze(write.length(list_, at_), out);
  }

  void insert() {
    write_.check(write_.compare(Comparison::Less, length_, number(list_->type->length), at_), rel::Cause::OutOfRange,
                 at_, out_);
    if (index_ != nullptr) write_.check_index(index_, write_.plus(length_, 1), at_, out_);
    if (item_type_->innermost()->is_bounded())
      write_.add(stmt::Let{write_.add_local(item_type_, false, at_), element_}, at_, out_);
    if (index_ != nullptr) {
      const Expr* step = write_.counter(at_);
      const Expr* hole = write_.binary(BinaryOperator::Subtract, length_, step, at_);
      Block move;
      write_.assign(item(hole), item(write_.plus(hole, -1)), at_, move);
      write_.count(step, number(0), write_.binary(BinaryOperator::Subtract, length_, index_, at_), move, at_, out_);
    }
    write_.assign(item(index_ != nullptr ? index_ : length_), element_, at_, out_);
    lengthen(1);
  }

  const Expr* pop() {
    write_.check(write_.compare(Comparison::Greater, length_, number(0), at_), rel::Cause::Empty, at_, out_);
    const Expr* last = write_.let(item(write_.plus(length_, -1)), out_);
    lengthen(-1);
    return last;
  }

  const Expr* remove() {
    write_.check_index(index_, length_, at_, out_);
    const Expr* taken = write_.let(item(index_), out_);
    const Expr* start = write_.member(list_, rel::kListStart, at_);
    Block step_on;
    write_.assign(start, write_.binary(BinaryOperator::Modulo, write_.plus(start, 1), number(list_->type->length), at_),
                  at_, step_on);
    const Expr* hole = write_.counter(at_);
    Block move;
    write_.assign(item(hole), item(write_.plus(hole, 1)), at_, move);
    Block close_up;
    write_.count(hole, index_, write_.plus(length_, -1), move, at_, close_up);
    write_.when(write_.compare(Comparison::Equal, index_, number(0), at_), step_on, out_, close_up);
    lengthen(-1);
    return taken;
  }

  void shuffle() {
    const Expr* step = write_.counter(at_);
    const Expr* drawn = write_.counter(at_);
    Block swap;
    const Expr* last = write_.let(write_.binary(BinaryOperator::Subtract, length_, step, at_), swap);
    const expr::Aggregate draw{
        Aggregate::Random, {{source::Range{number(0), last, true}, local_of(drawn), nullptr, at_}}, drawn};
    const Expr* other = write_.let(write_.make(draw, drawn->type, at_), swap);
    const Expr* held = write_.let(item(last), swap);
    write_.assign(item(last), write_.let(item(other), swap), at_, swap);
    write_.assign(item(other), held, at_, swap);
    write_.count(step, number(1), length_, swap, at_, out_);
  }

  void set_length(const Expr* length) { write_.assign(write_.length(list_, at_), length, at_, out_); }
  const Expr* number(int64_t value) { return write_.integer(value, at_); }

 private:
  /// By a checked sum, which the prover can follow, as it cannot a wrapping one.
  void lengthen(int64_t by) { set_length(write_.binary(BinaryOperator::Add, number(by), length_, at_)); }
  const Expr* item(const Expr* index) { return write_.element(list_, index, at_); }

  Rewriter& write_;
  Span at_;
  Block& out_;
  const Type* item_type_ = nullptr;
  const Expr* list_ = nullptr;
  const Expr* index_ = nullptr;
  const Expr* element_ = nullptr;
  const Expr* length_ = nullptr;
};

}  // namespace

const Expr* expand_edit(Rewriter& write, const Expr& expr, const expr::ListEdit& edit) {
  Block steps;
  Editor editor(write, expr, edit, steps);
  const Expr* result = editor.number(0);
  switch (edit.edit) {
    case Edit::Push:
    case Edit::Insert: editor.insert(); break;
    case Edit::Pop: result = editor.pop(); break;
    case Edit::Remove: result = editor.remove(); break;
    case Edit::Clear: editor.set_length(editor.number(0)); break;
    case Edit::Shuffle: editor.shuffle(); break;
  }
  return write.sequence(std::move(steps), result);
}

const Expr* expand_collect(Rewriter& write, const Expr& expr, const expr::Collect& list) {
  const Span at = expr.at;
  Block steps;
  const Expr* result = write.variable(expr.type, at, steps);
  const int32_t full = write.add_label();
  Block add;
  write.add(stmt::Evaluate{write.make(expr::ListEdit{Edit::Push, result, nullptr, list.element},
                                      write.types().void_type(), at)},
            at, add);
  if (list.stops_when_full) {
    const Expr* is_full =
        write.compare(Comparison::Equal, write.length(result, at), write.integer(expr.type->length, at), at);
    write.when(is_full, {write.statement(stmt::Leave{full}, at)}, add);
  }
  write.add(stmt::Labelled{full, nested_loops(write, list.clauses, std::move(add))}, at, steps);
  return write.sequence(std::move(steps), result);
}

bool expand_array_of_lists(Rewriter& write, const Stmt& stmt, Block& out) {
  constexpr int64_t kMostCopiedWords = 64;
  const auto* assign = stmt.as<stmt::Assign>();
  if (assign == nullptr || assign->places.size() != 1) return false;
  const Expr* place = assign->places[0];
  const Expr* value = assign->values[0];
  if (!place->type->is_array() || !place->type->has_list || place->type->words <= kMostCopiedWords) return false;
  while (const auto* fill = value->as<expr::ArrayFill>()) value = fill->element;
  const bool is_fill = value != assign->values[0];
  if (is_in_list(*place) || can_write(write.program(), *place) || can_write(write.program(), *value) ||
      (is_fill ? value->type->is_array() : !is_quiet_path(write.program(), *value)))
    return false;
  // Two places of one shape are the same or apart, so neither need be copied first.
  place = write.holder.locate(place, stmt.span, out);
  value = is_fill ? write.holder.freeze(value, out) : write.holder.locate(value, value->at, out);
  write.each_cell(place->type, {place, value}, stmt.span, out,
                  [&](const Exprs& cells, Block& body) { write.assign(cells[0], cells[1], stmt.span, body); });
  return true;
}

bool expand_store(Rewriter& write, const Stmt& stmt, Block& out) {
  const auto writes = [&](const Expr* part) { return can_write(write.program(), *part); };
  if (const auto* update = stmt.as<stmt::Update>()) {
    const bool must_look_again = is_in_list(*update->place) && (writes(update->place) || writes(update->operand));
    if (!must_look_again && !update->place->type->is_compound()) return false;
    const Expr* place = write.holder.locate(update->place, stmt.span, out);
    write.add(stmt::Let{update->operand_local, update->operand}, stmt.span, out);
    write.add(stmt::Let{update->old_local, place}, stmt.span, out);
    write.assign(place, update->result, stmt.span, out);
    return true;
  }
  const auto* assign = stmt.as<stmt::Assign>();
  if (assign == nullptr || std::ranges::none_of(assign->places, [](const Expr* place) { return is_in_list(*place); }))
    return false;
  if (assign->places.size() == 1 && !writes(assign->places[0]) && !writes(assign->values[0])) return false;
  Exprs places;
  Exprs values;
  for (const Expr* place : assign->places) places.push_back(write.holder.locate(place, stmt.span, out));
  for (const Expr* value : assign->values) values.push_back(write.holder.freeze(value, out));
  for (size_t i = 0; i < places.size(); ++i) write.assign(places[i], values[i], stmt.span, out);
  return true;
}

}  // namespace relc::desugaring
