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
  write_json_value(out, schema, Part{&type}, words, long_numbers);
}

void write_json_value(TextBuffer& out, const Schema& schema, Part part, const Word* words, LongNumbers long_numbers) {
  const TypeInfo& type = *part.type;
  const Word word = type.kind == ValueKind::Void ? 0 : words[part.position()];
  switch (type.kind) {
    case ValueKind::Void: out << "null"; break;
    case ValueKind::Int:
    case ValueKind::Fixed:
    case ValueKind::Float: write_json_number(out, type.kind, word, long_numbers); break;
    case ValueKind::Bool: out << (word != 0 ? "true" : "false"); break;
    case ValueKind::Enum: write_json_string(out, schema.enums[type.declaration].members[word]); break;
    case ValueKind::Reference:
      word == 0 ? static_cast<void>(out << "null") : write_json_number(out, ValueKind::Int, word, long_numbers);
      break;
    case ValueKind::Array:
      for (int32_t index = 0; index < type.length; ++index) {
        write_json_value(out << (index == 0 ? '[' : ','), schema, part.element(schema, index), words, long_numbers);
      }
      out << ']';
      break;
    case ValueKind::Record:
      write_json_object(out, members_of(schema, type), [&](const VariableInfo& field) {
        write_json_value(out, schema, part.member(schema, field), words, long_numbers);
      });
      break;
  }
}

}  // namespace rel
