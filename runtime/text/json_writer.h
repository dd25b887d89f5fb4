// Strings and values as JSON.
#pragma once

#include "runtime/engine/chars.h"
#include "runtime/engine/schema.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// With its quotes. `<` is escaped too, so the result is safe inside an HTML script.
void write_json_string(TextBuffer& out, Chars text);

enum class LongNumbers : uint8_t {
  Bare,
  Quoted,  ///< Those of more than 15 digits, which JavaScript would round, become strings.
};

/// An `Int`, `Fixed` or `Float`.
void write_json_number(TextBuffer& out, ValueKind kind, Word word, LongNumbers long_numbers);

/// A reference is an ID or `null`. An enum member is a string, and so are `inf`, `-inf` and `nan`.
void write_json_value(TextBuffer& out, const Schema& schema, const TypeInfo& type, const Word* words,
                      LongNumbers long_numbers = LongNumbers::Bare);

}  // namespace rel
