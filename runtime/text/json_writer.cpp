// Writes strings and values as JSON.
#include "runtime/text/json_writer.h"

#include "runtime/text/number.h"

namespace rel {

void write_json_string(TextBuffer& out, Chars text) {
  out << '"';
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (c == '"' || c == '\\') {
      out << '\\' << c;
    } else if (c == '\n') {
      out << "\\n";
    } else if (byte < 0x20 || c == '<') {
      out << "\\u00" << "0123"[byte >> 4] << "0123456789abcdef"[byte & 0xF];
    } else {
      out << c;
    }
  }
  out << '"';
}

void write_json_number(TextBuffer& out, ValueKind kind, Word word, LongNumbers long_numbers) {
  constexpr size_t kSafeDigits = 15;
  const size_t start = out.size();
  if (kind == ValueKind::Float) {
    write_float(out, word);
  } else if (kind == ValueKind::Fixed) {
    write_fixed(out, word);
  } else {
    out << word;
  }
  size_t digits = 0;
  for (const char c : out.view().from(start)) digits += is_digit(c) ? 1U : 0U;
  const bool quoted = digits == 0 || (digits > kSafeDigits && long_numbers == LongNumbers::Quoted);
  if (!quoted || !out.push('"')) return;
  memmove(&out[start + 1], &out[start], out.size() - start - 1);
  out[start] = '"';
  out << '"';
}

void write_json_value(TextBuffer& out, const Schema& schema, const TypeInfo& type, const Word* words,
                      LongNumbers long_numbers) {
  if (type.kind == ValueKind::Array) {
    const TypeInfo& element = schema.types[type.element];
    for (int32_t index = 0; index < type.length; ++index, words += element.words) {
      write_json_value(out << (index == 0 ? '[' : ','), schema, element, words, long_numbers);
    }
    out << ']';
  } else if (type.kind == ValueKind::Enum) {
    write_json_string(out, schema.enums[type.declaration].members[*words]);
  } else if (type.kind == ValueKind::Bool) {
    out << (*words != 0 ? "true" : "false");
  } else if (type.kind == ValueKind::Void || (type.kind == ValueKind::Reference && *words == 0)) {
    out << "null";
  } else {
    write_json_number(out, type.kind, *words, long_numbers);
  }
}

}  // namespace rel
