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
  return image_.write_name(losses_.add() << '`', *from_, from) << '`';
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
void Converter::lose_field(const StructInfo& saved, const VariableInfo& field) {
  for (const VariableInfo* known : lost_fields_) {
    if (known == &field) return;
  }
  lost_fields_.push(&field);
  losses_.add() << "the field `" << saved.name << '.' << field.name << "` is gone";
}

void Converter::carry_value(Part from, Part to) {
  if (is_scalar(*from.type) && is_scalar(*to.type)) {
    Word word = 0;
    if (!convert(*from.type, from_->words[from.position()], *to.type, word)) return lose_misfit(from, *to.type);
    row_[to.position()] = word;
    carried_[to.position()] = true;
  } else if (from.type->kind != to.type->kind) {
    lose_misfit(from, *to.type);
  } else if (from.type->kind == ValueKind::Array) {
    carry_array(from, to);
  } else {
    carry_fields(image_.schema->records[from.type->declaration], from, rules_.records[to.type->declaration], to);
  }
}

void Converter::carry_array(Part from, Part to) {
  const bool by_name = from.type->declaration >= 0 && to.type->declaration >= 0;
  for (int32_t index = 0; index < from.type->length; ++index) {
    const int32_t target = by_name ? match_member(from.type->declaration, index, to.type->declaration) : index;
    if (target < 0 || target >= to.type->length) {
      lose(from.element(*image_.schema, index)) << " is gone";
    } else {
      carry_value(from.element(*image_.schema, index), to.element(rules_, target));
    }
  }
}

void Converter::carry_fields(const StructInfo& saved, Part from, const StructInfo& current, Part to) {
  const NameMatcher<VariableInfo> match(rules_, saved.fields, current.fields, saved.name, current.name);
  for (int32_t field = 0; field < saved.fields.size; ++field) {
    const int32_t target = match(field);
    if (target < 0) {
      lose_field(saved, saved.fields[field]);
    } else {
      carry_value(from.member(*image_.schema, saved.fields[field]), to.member(rules_, current.fields[target]));
    }
  }
}

int32_t Converter::match_member(int32_t saved_enum, Word member, int32_t current_enum) const {
  const EnumInfo& saved = image_.schema->enums[saved_enum];
  const EnumInfo& current = rules_.enums[current_enum];
  return NameMatcher<String>(rules_, saved.members, current.members, saved.name,
                             current.name)(static_cast<int32_t>(member));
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
