// Converts saved values where nothing is lost.
#include "runtime/save/carrier.h"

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

bool Carrier::start_row(int32_t object_type) {
  const bool is_object = object_type >= 0;
  const auto words = static_cast<size_t>(is_object ? rules_.object_types[object_type].words : rules_.global_words);
  if (!row_.assign(words) || !carried_.assign(words)) return false;
  for (const VariableInfo& slot : is_object ? rules_.object_types[object_type].fields : rules_.globals) {
    const TypeInfo& type = rules_.types[slot.type];
    const Word zero = zero_of(scalar_of(rules_, type));
    for (int32_t word = 0; word < type.words; ++word) {
      row()[slot.offset + word] = slot.value.size == 0 ? zero : slot.value[word].get();
    }
  }
  return true;
}

void Carrier::carry(const ImageSlot& from, const VariableInfo& to) {
  from_ = &from;
  carry_value(from.type, 0, rules_.types[to.type], static_cast<size_t>(to.offset));
}

TextBuffer& Carrier::lose(size_t from_word) {
  return image_.write_name(losses_.add() << '`', *from_, from_word) << '`';
}

void Carrier::carry_value(const TypeInfo& from, size_t from_word, const TypeInfo& to, size_t to_word) {
  if (from.kind == ValueKind::Array && to.kind == ValueKind::Array) {
    carry_array(from, from_word, to, to_word);
    return;
  }
  const Word value = from_->words[from_word];
  Word word = 0;
  if (convert(from, value, to, word)) {
    row_[to_word] = word;
    carried_[to_word] = true;
    return;
  }
  TextBuffer& text = lose(from_word);
  if (from.kind == ValueKind::Reference && to.kind == ValueKind::Reference && fate_of(value) < 0) {
    text << " refers to #" << value << ", which is gone";
    return;
  }
  if (from.kind == ValueKind::Array) {
    write_type(text << " is part of a ", *image_.schema, from);
  } else {
    write_value(text << " is ", *image_.schema, from, &value);
  }
  write_type(text << ", which does not fit ", rules_, to);
}

void Carrier::carry_array(const TypeInfo& from, size_t from_word, const TypeInfo& to, size_t to_word) {
  const TypeInfo& from_element = image_.schema->types[from.element];
  const TypeInfo& to_element = rules_.types[to.element];
  const bool by_name = from.declaration >= 0 && to.declaration >= 0;
  for (int32_t index = 0; index < from.length; ++index, from_word += words_of(from_element)) {
    const int32_t target = by_name ? match_member(from.declaration, index, to.declaration) : index;
    if (target < 0 || target >= to.length) {
      lose(from_word) << " is gone";
    } else {
      carry_value(from_element, from_word, to_element, to_word + static_cast<size_t>(target) * words_of(to_element));
    }
  }
}

int32_t Carrier::match_member(int32_t saved_enum, Word member, int32_t current_enum) const {
  const EnumInfo& saved = image_.schema->enums[saved_enum];
  const EnumInfo& current = rules_.enums[current_enum];
  return NameMatcher<String>(rules_, saved.members, current.members, saved.name,
                             current.name)(static_cast<int32_t>(member));
}

bool Carrier::convert(const TypeInfo& from, Word value, const TypeInfo& to, Word& out) const {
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
