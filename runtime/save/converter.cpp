// Converts saved values where nothing is lost.
#include "runtime/save/converter.h"

#include "runtime/engine/lookup.h"
#include "runtime/save/renames.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace rel {

TextBuffer& Losses::add() {
  if (++count_ <= kNamed) return count_ == 1 ? text_ : text_ << "; ";
  unnamed_.clear();
  return unnamed_;
}

void Losses::write(TextBuffer& out) const {
  out << text_.view();
  if (count_ > kNamed) out << "; and " << count_ - kNamed << " more";
}

bool Converter::start_row(int32_t object_type) {
  const bool is_object = object_type >= 0;
  const auto words = static_cast<size_t>(is_object ? rules_.object_types[object_type].words : rules_.global_words);
  if (!row_.assign(words) || !carried_.assign(words)) return false;
  for (const VariableInfo& variable : is_object ? rules_.object_types[object_type].fields : rules_.globals) {
    write_default(rules_, variable, part_of(rules_, variable), row());
  }
  return true;
}

void Converter::carry(const ImageVariable& from, const VariableInfo& to) {
  from_ = &from;
  carry_value(from.whole(), part_of(rules_, to));
}

/// Starts the description of a loss with the part's name; for an array, with that of its first element.
TextBuffer& Converter::lose(Part from) {
  while (from.type->kind == ValueKind::Array) from = from.element(*image_.schema, 0);
  return image_.write_name((is_waiting() ? waiting_losses_ : losses_).add() << '`', *from_, from) << '`';
}

void Converter::lose_misfit(Part from, const TypeInfo& to) {
  TextBuffer& text = lose(from);
  if (from.type->kind == ValueKind::Reference && to.kind == ValueKind::Reference) {
    const Word id = from_->words[from.position()];
    if (fate_of(id) < 0) return static_cast<void>(text << " refers to #" << id << ", which is gone");
  }
  if (from.type->kind == ValueKind::Array) {
    write_type(text << " is part of a ", *image_.schema, *from.type);
  } else {
    write_value(text << " is ", *image_.schema, from, from_->words);
  }
  write_type(text << ", which does not fit ", rules_, to);
}

/// One loss stands for all the values that have the field.
void Converter::lose_field(Chars owner, const VariableInfo& field) {
  for (const VariableInfo* known : lost_fields_) {
    if (known == &field) return;
  }
  lost_fields_.push(&field);
  losses_.add() << "the field `" << owner << '.' << field.name << "` is gone";
}

void Converter::carry_value(Part from, Part to) {
  if (is_scalar(*from.type) && is_scalar(*to.type)) {
    Word word = 0;
    if (!convert(*from.type, from_->words[from.position()], *to.type, word)) return lose_misfit(from, *to.type);
    row_[to.position()] = word;
    carried_[to.position()] = true;
  } else if (has_elements(*from.type) && has_elements(*to.type)) {
    carry_elements(from, to);
  } else if (kind_of(*from.type) == ValueKind::Record && to.type->kind == ValueKind::Record) {
    const StructInfo& saved = image_.schema->records[from.type->declaration];
    const StructInfo& current = rules_.records[to.type->declaration];
    carry_fields({saved.name, saved.fields, from}, {current.name, current.fields, to});
  } else if (kind_of(*to.type) == ValueKind::Union &&
             (from.type->kind == ValueKind::Union || from.type->kind == ValueKind::Enum)) {
    carry_case(from, to);
  } else if (kIsPlainRuntime || !carry_big(from, to)) {
    lose_misfit(from, *to.type);
  }
}

/// Starts a part anew, since a list or a union takes nothing from a default or an initialiser once the save gives it.
void Converter::claim(Part to) {
  write_initial(rules_, to, row());
  for_each_leaf(rules_, *to.type,
                [&](const Leaf& leaf) { memset(&carried_[to.position(leaf)], 1, static_cast<size_t>(leaf.count)); });
}

/// Between a big and any number, where the value stays the same.
bool Converter::carry_big(Part from, Part to) {
  const Word word = from_->words[from.position()];
  const auto as_big = [](const TypeInfo& type, Word number) {
    if (type.kind == ValueKind::Float) return big_from_float(number);
    return type.kind == ValueKind::Fixed ? big_from_fixed(number) : big_from_int(number);
  };
  const auto as_number = [](const TypeInfo& type, Big number) {
    if (type.kind == ValueKind::Float) return big_to_float(number);
    return type.kind == ValueKind::Fixed ? big_to_fixed(number) : big_to_int(number);
  };
  const bool is_from_big = from.type->kind == ValueKind::Big;
  if (to.type->kind == ValueKind::Big && (is_from_big || is_number(*from.type))) {
    const Big number = is_from_big ? big_at(from, from_->words) : as_big(*from.type, word);
    if (number.scale < 0 || (!is_from_big && as_number(*from.type, number).significand != word && number.scale != 0))
      return false;
    claim(to);
    put_big(to, number, row());
    return true;
  }
  if (!is_from_big || !is_number(*to.type)) return false;
  const Big number = big_at(from, from_->words);
  const Big result = as_number(*to.type, number);
  const Big back = as_big(*to.type, result.significand);
  if (result.scale < 0 || back.significand != number.significand || back.scale != number.scale ||
      !in_range(*to.type, result.significand)) {
    return false;
  }
  claim(to);
  row_[to.position()] = result.significand;
  return true;
}

/// An enum's member can become the case of the same name.
void Converter::carry_case(Part from, Part to) {
  const UnionInfo& current = rules_.unions[to.type->declaration];
  const auto which = static_cast<int32_t>(from_->words[from.position()]);
  const UnionInfo* saved =
      from.type->kind == ValueKind::Union ? &image_.schema->unions[from.type->declaration] : nullptr;
  const int32_t target = saved != nullptr
                             ? NameMatcher(rules_, saved->cases, current.cases, saved->name, current.name)(which)
                             : find_named(current.cases, image_.schema->enums[from.type->declaration].members[which]);
  if (target < 0 && saved != nullptr && is_waiting_state(saved->name)) {
    waiting_losses_.add() << '`' << Chars(saved->name).from(sizeof kWaitingPrefix - 1) << "` no longer has `"
                          << saved->cases[which].name << '`';
    return;
  }
  if (target < 0) return lose_misfit(from, *to.type);
  claim(to);
  row_[to.position_of(kUnionCase)] = target;
  if (saved == nullptr) return;
  const CaseInfo& before = saved->cases[which];
  const CaseInfo& after = current.cases[target];
  if (!is_waiting_state(saved->name))
    return carry_fields({before.name, before.fields, from}, {after.name, after.fields, to});
  // A waiting call needs each of its locals, and no more.
  for (const VariableInfo& local : after.fields) {
    if (const int32_t kept = find_named(before.fields, local.name); kept >= 0) {
      carry_value(from.member(*image_.schema, before.fields[kept]), to.member(rules_, local));
    } else {
      waiting_losses_.add() << '`' << Chars(saved->name).from(sizeof kWaitingPrefix - 1) << "` now needs `"
                            << local.name << "`, which was not saved";
    }
  }
}

void Converter::carry_elements(Part from, Part to) {
  const Elements elements(*image_.schema, from, from_->words);
  const bool is_list = kind_of(*to.type) == ValueKind::List;
  const bool by_name =
      from.type->kind == ValueKind::Array && !is_list && from.type->declaration >= 0 && to.type->declaration >= 0;
  if (is_list) {
    claim(to);
    row_[to.position_of(kListLength)] = elements.size() < to.type->length ? elements.size() : to.type->length;
    to = to.member(rules_, kListItems);
  }
  for (int32_t index = 0; index < elements.size(); ++index) {
    const int32_t target = by_name ? match_member(from.type->declaration, index, to.type->declaration) : index;
    if (target < 0 || target >= to.type->length) {
      lose(elements[index]) << " is gone";
      continue;
    }
    if (is_list) write_initial(rules_, to.element(rules_, target), row());
    carry_value(elements[index], to.element(rules_, target));
  }
}

void Converter::carry_fields(const Fields& from, const Fields& to) {
  const NameMatcher match(rules_, from.list, to.list, from.owner, to.owner);
  for (int32_t field = 0; field < from.list.size; ++field) {
    const int32_t target = match(field);
    if (target < 0) {
      lose_field(from.owner, from.list[field]);
    } else {
      carry_value(from.part.member(*image_.schema, from.list[field]), to.part.member(rules_, to.list[target]));
    }
  }
}

int32_t Converter::match_member(int32_t saved_enum, Word member, int32_t current_enum) const {
  const EnumInfo& saved = image_.schema->enums[saved_enum];
  const EnumInfo& current = rules_.enums[current_enum];
  return NameMatcher(rules_, saved.members, current.members, saved.name, current.name)(static_cast<int32_t>(member));
}

bool Converter::convert(const TypeInfo& from, Word value, const TypeInfo& to, Word& out) const {
  if (from.kind == ValueKind::Reference && to.kind == ValueKind::Reference) {
    out = value;
    return value == 0 || can_refer_to(to, fate_of(value));
  }
  if (from.kind == ValueKind::Enum && to.kind == ValueKind::Enum) {
    out = match_member(from.declaration, value, to.declaration);
    return out >= 0;
  }
  return is_number(from) && is_number(to) && convert_number(number_kind(from), value, number_kind(to), out) &&
         in_range(to, out);
}

}  // namespace rel
