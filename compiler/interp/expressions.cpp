// Evaluates expressions: the dispatch on their kind, chains of fields and elements, conversions, arrays and records.
#include <algorithm>
#include <utility>

#include "compiler/interp/big_numbers.h"
#include "compiler/interp/machine.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/exact_operands.h"
#include "compiler/sema/visit.h"

namespace relc::interp {

template <typename Node>
void Machine::evaluate_node(const Expr& expr, const Node& node, Word* out) {
  if constexpr (requires { compute(expr, node, out); }) {
    compute(expr, node, out);
  } else {
    Value scratch;
    copy(locate(expr, node, scratch, Gap::Faults), *expr.type, {out});
  }
}

Word Machine::evaluate_word(const Expr& expr) {
  // Most nodes are operators on scalars, which are worth keeping from the dispatch.
  if (const auto* operation = expr.as<expr::Binary>();
      operation != nullptr && expr.type->is_scalar() && operation->op != BinaryOperator::MatrixProduct) {
    const auto [left, right] = exact_operands(*operation);
    const Number first{left->type->kind, scalar(*left)};
    const Number second{right->type->kind, scalar(*right)};
    meter_.spend(1);
    return binary(operation->op, first, second, expr.at);
  }
  return visit_written<Word>(expr, [this, &expr](const auto& node) {
    Word word = 0;
    evaluate_node(expr, node, &word);
    return word;
  });
}

void Machine::evaluate_words(const Expr& expr, Word* out) {
  visit_written(expr, [this, &expr, out](const auto& node) { evaluate_node(expr, node, out); });
}

View Machine::locate(const Expr& expr, Value& scratch, Gap gap) {
  if (const auto* read = expr.as<expr::Local>()) return locate(expr, *read, scratch, gap);
  return visit_written<View>(expr, [this, &expr, &scratch, gap](const auto& node) -> View {
    if constexpr (requires { this->locate(expr, node, scratch, gap); }) {
      return locate(expr, node, scratch, gap);
    } else {
      evaluate(expr, scratch.reset(expr.type->words));
      return {scratch.data()};
    }
  });
}

void Machine::evaluate_all(std::span<const Expr* const> values, Value& out) {
  int64_t words = 0;
  for (const Expr* value : values) words += value->type->words;
  Word* next = out.reset(words);
  for (const Expr* value : values) evaluate(*value, std::exchange(next, next + value->type->words));
}

[[gnu::noinline]] void Machine::evaluate_and_drop(const Expr& expr) { evaluate(expr, Value(expr.type->words).data()); }

void Machine::compute(const Expr& /*expr*/, const expr::Logical& logical, Word* out) {
  meter_.spend(1);
  const Word left = scalar(*logical.left);
  *out = (left != 0) == logical.is_and ? scalar(*logical.right) : left;
}

void Machine::compute(const Expr& /*expr*/, const expr::If& choice, Word* out) {
  meter_.spend(1);
  evaluate(scalar(*choice.condition) != 0 ? *choice.then : *choice.otherwise, out);
}

void Machine::compute(const Expr& expr, const expr::Coalesce& coalesce, Word* out) {
  meter_.spend(1);
  Value scratch;
  const View value = locate(*coalesce.value, scratch, Gap::IsMissing);
  if (value.base == nullptr || (expr.type->is(TypeKind::Reference) && live(*value.position()) == 0)) {
    evaluate(*coalesce.fallback, out);
  } else {
    copy(value, *expr.type, {out});
  }
}

/// Into its position in the array at `out`.
void Machine::evaluate_element(const Expr& element, const Type& array, int64_t index, Word* out) {
  const Type& type = *array.element;
  if (type.leaves.size() == 1) return evaluate(element, out + index * type.words);
  const Value value(type.words);
  evaluate(element, value.data());
  copy({value.data()}, type, Part<Word*>{out}.element(array, index));
}

void Machine::compute(const Expr& expr, const expr::ArrayOf& array, Word* out) {
  meter_.spend(expr.type->length);
  int64_t index = 0;
  for (const Expr* element : array.elements) evaluate_element(*element, *expr.type, index++, out);
}

void Machine::compute(const Expr& expr, const expr::ArrayFor& array, Word* out) {
  meter_.spend(3);
  for (int64_t index = 0; index < expr.type->length; ++index) {
    meter_.spend(1);
    *frame_->local(array.local) = array.first + index;
    evaluate_element(*array.element, *expr.type, index, out);
  }
}

void Machine::compute(const Expr& expr, const expr::ArrayFill& array, Word* out) {
  evaluate_element(*array.element, *expr.type, 0, out);
  if (expr.type->has_list) {
    const Part<Word*> all{out};
    for (int64_t i = 1; i < expr.type->length; ++i)
      copy(view_of(all.element(*expr.type, 0)), *expr.type->element, all.element(*expr.type, i));
    return;
  }
  meter_.spend_on_copy(expr.type->words);
  for (const Leaf& leaf : expr.type->leaves) {
    Word* words = out + leaf.offset;
    for (int64_t done = leaf.count() / expr.type->length; done < leaf.count(); done *= 2) {
      std::copy_n(words, std::min(done, leaf.count() - done), words + done);
    }
  }
}

void Machine::compute(const Expr& expr, const expr::RecordOf& record, Word* out) {
  const std::vector<Member>& members = expr.type->members;
  meter_.spend(std::ssize(members));
  start(*expr.type, {out});
  for (const auto& [field, value] : record.fields) evaluate(*value, out + members[field].offset);
  for (const auto& [field, value] : record.fields)
    check_range(*members[field].type, out + members[field].offset, expr.at);
}

View Machine::locate(const Expr& /*expr*/, const expr::Constant& read, Value& /*scratch*/, Gap /*gap*/) {
  return {program_.constants[read.constant].value.data()};
}

View Machine::locate(const Expr& /*expr*/, const expr::Local& read, Value& /*scratch*/, Gap /*gap*/) {
  return {frame_->local(read.local)};
}

View Machine::locate(const Expr& /*expr*/, const expr::Global& read, Value& /*scratch*/, Gap /*gap*/) {
  return {store_.globals() + store_.shape().globals.offsets[read.global]};
}

/// Null if it is missing.
const Object* Machine::find_object(const Expr& reference, Gap gap, Span at) {
  if (gap == Gap::Faults) {
    const Object* object = store_.find(scalar(reference));
    if (object == nullptr) fault(Cause::None, at);
    return object;
  }
  Value scratch;
  const View id = locate(reference, scratch, gap);
  return id.base == nullptr ? nullptr : store_.find(*id.position());
}

View Machine::locate(const Expr& expr, const expr::Field& read, Value& /*scratch*/, Gap gap) {
  const Object* object = find_object(*read.object, gap, expr.at);
  if (object == nullptr) return {};
  return {&object->words[store_.shape().types[object->type].offsets[read.field]]};
}

View Machine::locate(const Expr& expr, const expr::FieldFormula& read, Value& scratch, Gap gap) {
  const Object* object = find_object(*read.object, gap, expr.at);
  if (object == nullptr) return {};
  call_formula(read.function, object->id, expr.at, scratch.reset(expr.type->words));
  return {scratch.data()};
}

View Machine::locate(const Expr& /*expr*/, const expr::Id& read, Value& scratch, Gap gap) {
  const View reference = locate(*read.object, scratch, gap);
  const Word id = reference.base == nullptr ? 0 : live(*reference.position());
  if (id == 0 && gap == Gap::IsMissing) return {};
  *scratch.reset(1) = id;
  return {scratch.data()};
}

View Machine::locate(const Expr& expr, const expr::EnumField& read, Value& scratch, Gap gap) {
  const View member = locate(*read.member, scratch, gap);
  if (member.base == nullptr) return {};
  const Constant& field = program_.enums[read.member->type->declaration].fields[read.field];
  return {&field.value[*member.position() * expr.type->words]};
}

View Machine::locate(const Expr& /*expr*/, const expr::RecordField& read, Value& scratch, Gap gap) {
  const View record = locate(*read.record, scratch, gap);
  return record.base == nullptr ? record : record.member(read.record->type->members[read.field]);
}

View Machine::locate(const Expr& expr, const expr::Element& read, Value& scratch, Gap gap) {
  return locate_element(*read.array, *read.index, expr.at, scratch, gap);
}

View Machine::locate(const Expr& expr, const expr::ListElement& read, Value& scratch, Gap gap) {
  return locate_element(*read.list, *read.index, expr.at, scratch, gap);
}

View Machine::locate_element(const Expr& array, const Expr& index, Span at, Value& scratch, Gap gap) {
  const Type& type = *array.type;
  // The array comes first, so the index may not change what it holds.
  const bool is_kept = may_write(index);
  Value before;
  View elements = locate(array, is_kept ? before : scratch, gap);
  if (elements.base == nullptr) return {};
  if (is_kept) {
    copy(elements, type, {scratch.reset(type.words)});
    elements = {scratch.data()};
  }
  meter_.spend(1);
  return element_of(elements, type, checked_index(scalar(index), length_of(elements, type), at));
}

bool Machine::may_write(const Expr& expr) {
  if (expr.is<expr::Local, expr::Literal>()) return false;
  const auto known = cache_.can_write.find(&expr);
  if (known != cache_.can_write.end()) return known->second;
  return cache_.can_write.emplace(&expr, can_write(program_, expr)).first->second;
}

View Machine::locate(const Expr& expr, const expr::Convert& convert, Value& scratch, Gap gap) {
  const Type& from = *convert.value->type;
  const Gap inner_gap = convert.is_cast ? Gap::Faults : gap;
  const bool has_bigs = holds_bigs(from) || holds_bigs(*expr.type);
  if (from.is_compound() && !has_bigs) return locate(*convert.value, scratch, inner_gap);
  Value operand;
  const View value = locate(*convert.value, operand, inner_gap);
  if (value.base == nullptr) return {};
  if (has_bigs) {
    convert_bigs(from, snapshot(value, from).data(), *expr.type, scratch.reset(expr.type->words), expr.at);
    return {scratch.data()};
  }
  const Word* words = value.start(from.leaves[0]);
  const TypeKind kind = from.innermost()->kind;
  const Type& to = *expr.type->innermost();
  Word* out = scratch.reset(from.words);
  meter_.spend(from.words);
  for (int64_t i = 0; i < from.words; ++i) {
    if (to.is(TypeKind::Reference)) {
      out[i] = live_as(to, words[i]);
    } else {
      out[i] = convert_number(kind, to, kind == TypeKind::Reference ? live(words[i]) : words[i], expr.at);
    }
  }
  return {out};
}

void Machine::copy(View from, const Type& type, Part<Word*> to) {
  if (type.words == 1) {
    *to.position() = *from.position();
    return;
  }
  int64_t words = 0;
  copy_runs(from, type, to, [&](Word* out, const Word* first, int64_t count) {
    std::copy_n(first, count, out);
    words += count;
  });
  meter_.spend_on_copy(words);
}

std::vector<Word> Machine::snapshot(View from, const Type& type) {
  std::vector<Word> words = initial_value(type);
  copy(from, type, {words.data()});
  return words;
}

void Machine::start(const Type& type, Part<Word*> to) {
  if (!type.has_list) {
    meter_.spend_on_copy(type.words);
    for (const Leaf& leaf : type.leaves) {
      if (leaf.initial.size() == 1) std::fill_n(to.start(leaf), leaf.count(), leaf.initial[0]);
      for (int64_t done = 0; leaf.initial.size() > 1 && done < leaf.count(); done += std::ssize(leaf.initial)) {
        std::ranges::copy(leaf.initial, to.start(leaf) + done);
      }
    }
  } else if (type.is(TypeKind::List)) {
    word_of(to, rel::kListLength) = word_of(to, rel::kListStart) = 0;
  } else if (type.is_array()) {
    for (int64_t i = 0; i < type.length; ++i) start(*type.element, to.element(type, i));
  } else {
    for (const Member& member : type.members) {
      member.initial.empty() ? start(*member.type, to.member(member))
                             : copy({member.initial.data()}, *member.type, to.member(member));
    }
  }
}

}  // namespace relc::interp
