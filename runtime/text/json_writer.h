// Strings and values as JSON.
#pragma once

#include "runtime/engine/chars.h"
#include "runtime/engine/schema.h"
#include "runtime/engine/value.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// With its quotes. `<` is escaped too, so the result is safe inside an HTML script.
void write_json_string(TextBuffer& out, Chars text);

/// `write` gives each item.
template <typename Items, typename Write>
void write_json_array(TextBuffer& out, const Items& items, Write write) {
  out << '[';
  for (const auto& item : items) {
    if (&item != items.begin()) out << ',';
    write(item);
  }
  out << ']';
}

/// The keys are the items' names, and `write` gives each one's value.
template <typename T, typename Write>
void write_json_object(TextBuffer& out, const List<T>& items, Write write) {
  out << '{';
  for (const T& item : items) {
    if (&item != items.begin()) out << ',';
    write_json_string(out, item.name);
    out << ':';
    write(item);
  }
  out << '}';
}

enum class LongNumbers : uint8_t {
  Bare,
  Quoted,  ///< Those of more than 15 digits, which JavaScript would round, become strings.
};

/// An `Int`, `Fixed` or `Float`.
void write_json_number(TextBuffer& out, ValueKind kind, Word word, LongNumbers long_numbers);

/// A reference is an ID or `null`. An enum member is a string, and so are a `big`, `inf`, `-inf` and `nan`.
void write_json_value(TextBuffer& out, const Schema& schema, const TypeInfo& type, const Word* words,
                      LongNumbers long_numbers = LongNumbers::Bare);
void write_json_value(TextBuffer& out, const Schema& schema, Part part, const Word* words,
                      LongNumbers long_numbers = LongNumbers::Bare);

}  // namespace rel
