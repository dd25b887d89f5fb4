// Writes strings and values as JSON.
#include "runtime/text/json_writer.h"

#include "runtime/text/big_text.h"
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
  const auto write_fields = [&](const List<VariableInfo>& fields) {
    write_json_object(out, fields, [&](const VariableInfo& field) {
      write_json_value(out, schema, part.member(schema, field), words, long_numbers);
    });
  };
  switch (kind_of(type)) {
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
    case ValueKind::List: {
      const Elements elements(schema, part, words);
      out << '[';
      for (int32_t index = 0; index < elements.size(); ++index) {
        write_json_value(out << (index == 0 ? "" : ","), schema, elements[index], words, long_numbers);
      }
      out << ']';
      break;
    }
    case ValueKind::Record: write_fields(members_of(schema, type)); break;
    case ValueKind::Union: {
      const CaseInfo& held = case_of(schema, part, words);
      if (held.fields.size == 0) return write_json_string(out, held.name);
      write_json_string(out << '{', held.name);
      out << ':';
      write_fields(held.fields);
      out << '}';
      break;
    }
    case ValueKind::Text: write_json_string(out, schema.strings[word]); break;
    case ValueKind::Big:
      write_big(out << '"', big_at(part, words));
      out << '"';
      break;
  }
}

}  // namespace rel
