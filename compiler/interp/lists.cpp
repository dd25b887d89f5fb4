// Reads, edits and makes lists, and matches values against patterns.
#include <algorithm>
#include <cstdlib>

#include "compiler/base/text.h"
#include "compiler/interp/machine.h"
#include "compiler/interp/tracer.h"
#include "compiler/interp/walk.h"

namespace relc::interp {
namespace {

[[noreturn]] void fault_when_full(const Type& list, Span at) {
  fault(Cause::OutOfRange, at, concat("the list is full at ", list.length));
}

}  // namespace

void Machine::compute(const Expr& expr, const expr::ListEdit& edit, Word* out) {
  const Place place = find_place(*edit.place);
  const Type& type = *place.type;
  const Type& item = *type.element;
  Word index = edit.index != nullptr ? scalar(*edit.index) : 0;
  const Value held(item.words);
  if (edit.element != nullptr) evaluate(*edit.element, held.data());

  const Part<Word*> list = words_at(place, expr.at);
  const bool is_traced = tracer_ != nullptr && place.root != Place::Root::Local;
  const std::vector<Word> before = is_traced ? snapshot(view_of(list), type) : std::vector<Word>();
  const Word length = length_of(list, type);
  const auto at = [&](Word position) { return element_of(list, type, position); };
  const auto move = [&](Word from, Word to) { write(place, view_of(at(from)), item, at(to)); };
  const auto set = [&](int32_t member, Word word) {
    write(place, {&word}, *type.members[member].type, list.member(type.members[member]));
  };
  if (edit.edit == Edit::Pop && length == 0) fault(Cause::Empty, expr.at);
  if (edit.index == nullptr) index = edit.edit == Edit::Pop ? length - 1 : length;
  switch (edit.edit) {
    case Edit::Push:
    case Edit::Insert:
      if (length == type.length) fault_when_full(type, expr.at);
      checked_index(index, length + 1, expr.at);
      check_range(item, held.data(), expr.at);
      for (Word hole = length; hole > index; --hole) move(hole - 1, hole);
      write(place, {held.data()}, item, at(index));
      set(rel::kListLength, length + 1);
      break;
    case Edit::Pop:
    case Edit::Remove:
      checked_index(index, length, expr.at);
      copy(view_of(at(index)), item, {out});
      if (index == 0) set(rel::kListStart, (word_of(list, rel::kListStart) + 1) % type.length);
      for (Word hole = index; index > 0 && hole + 1 < length; ++hole) move(hole + 1, hole);
      set(rel::kListLength, length - 1);
      break;
    case Edit::Clear: set(rel::kListLength, 0); break;
    case Edit::Shuffle:
      for (Word last = length - 1; last > 0; --last) {
        const auto other = static_cast<Word>(draw(store_.random_state, last + 1));
        if (other == last) continue;
        copy(view_of(at(last)), item, {held.data()});
        move(other, last);
        write(place, {held.data()}, item, at(other));
      }
      break;
  }
  if (is_traced)
    tracer_->wrote(place, store_.find(place.owner), before.data(), snapshot(view_of(list), type).data(), expr.at);
}

void Machine::compute(const Expr& expr, const expr::Collect& list, Word* out) {
  const Type& type = *expr.type;
  const Value element(type.element->words);
  Word& length = out[rel::kListLength];
  length = out[rel::kListStart] = 0;
  visit_elements(list.clauses, false, [&] {
    evaluate(*list.element, element.data());
    if (length == type.length) fault_when_full(type, expr.at);
    check_range(*type.element, element.data(), expr.at);
    copy({element.data()}, *type.element, element_of(Part<Word*>{out}, type, length++));
    return list.stops_when_full && length == type.length;
  });
}

/// The first arm that takes the subject, with its bindings made.
template <typename Match>
const typename Match::Arm& Machine::find_arm(const Match& match) {
  const Type& type = *match.subject->type;
  const Value subject(type.words);
  evaluate(*match.subject, subject.data());
  for (const auto& arm : match.arms) {
    meter_.spend(1);
    const auto pattern = std::ranges::find_if(arm.test.alternatives, [&](const Alternative& one) {
      return subject[rel::kUnionCase] >= one.low && subject[rel::kUnionCase] <= one.high;
    });
    if (pattern == arm.test.alternatives.end()) continue;
    for (const auto& [local, member] : pattern->bindings) {
      copy(View{subject.data()}.member(type.members[member]), *type.members[member].type, {frame_->local(local)});
    }
    if (arm.test.guard == nullptr || scalar(*arm.test.guard) != 0) return arm;
  }
  std::abort();
}

void Machine::compute(const Expr& /*expr*/, const expr::Match& match, Word* out) {
  evaluate(*find_arm(match).value, out);
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::Match& match) { return execute(find_arm(match).body); }

}  // namespace relc::interp
