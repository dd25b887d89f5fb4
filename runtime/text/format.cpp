// Writes values, types, calls, output and failures.
#include "runtime/text/format.h"

#include "runtime/engine/lookup.h"
#include "runtime/text/big_text.h"
#include "runtime/text/decode.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

void write_named_values(TextBuffer& out, const Schema& schema, Chars name, const List<VariableInfo>& variables,
                        const Word* words) {
  out << name << '(';
  for (const VariableInfo& variable : variables) {
    if (&variable != variables.begin()) out << ", ";
    write_value(out, schema, part_of(schema, variable), words);
  }
  out << ')';
}

/// `Stats(attack: 3, reach: 2.5)`, or the name alone if there is no field.
void write_fields(TextBuffer& out, const Schema& schema, Chars name, const List<VariableInfo>& fields, Part part,
                  const Word* words) {
  out << name;
  for (const VariableInfo& field : fields) {
    write_value(out << (&field == fields.begin() ? "(" : ", ") << field.name << ": ", schema,
                part.member(schema, field), words);
  }
  if (fields.size > 0) out << ')';
}

/// As a string is written in a program.
void write_string(TextBuffer& out, Chars text) {
  out << '"';
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n' || c == '\t') out << '\\';
    out << (c == '\n' ? 'n' : c == '\t' ? 't' : c);
  }
  out << '"';
}

/// The holes of a failure can be stale.
Chars string_at(const Schema& schema, Word index) {
  return index >= 0 && index < schema.strings.size ? Chars(schema.strings[index]) : Chars("?");
}

void write_number_type(TextBuffer& out, const Schema& schema, const TypeInfo& type, const char* name) {
  if (!is_bounded(type)) return static_cast<void>(out << name);
  const Word ends[] = {type.low.get(), type.high.get()};
  const char* suffix = type.kind == ValueKind::Float ? "f" : "";
  write_value(out, schema, type, &ends[0]);
  write_value(out << suffix << "..=", schema, type, &ends[1]);
  out << suffix;
}

void write_failure_text(TextBuffer& out, const Schema& schema, const TextInfo& text, Words holes) {
  size_t at = 0;
  out << text.pieces[0];
  for (int32_t hole = 0; hole < text.holes.size; ++hole) {
    const TypeInfo& type = schema.types[text.holes[hole]];
    const bool evaluated = at < holes.size && holes.data[at] != 0;
    ++at;
    if (evaluated && at + words_of(type) <= holes.size) {
      write_value(out, schema, type, holes.data + at);
    } else {
      out << '?';
    }
    if (evaluated) at += words_of(type);
    out << text.pieces[hole + 1];
  }
}

/// The bytes of the first character, or 0 if it is a control or not UTF-8.
size_t printable_size(Chars text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0xC0) return lead >= ' ' && lead <= '~' ? 1 : 0;
  size_t size = 2;
  if (lead >= 0xE0) size = lead < 0xF0 ? 3 : 4;
  uint32_t code = lead & 0xFFU >> size;
  for (size_t at = 1; at < size; ++at) {
    if ((text[at] & 0xC0) != 0x80) return 0;
    code = code << 6 | (static_cast<uint8_t>(text[at]) & 0x3FU);
  }
  const uint32_t least_code[] = {0xA0, 0x800, 0x10000};
  const bool is_character = code <= 0x10FFFF && !is_high_surrogate(code) && !is_low_surrogate(code);
  return is_character && code >= least_code[size - 2] ? size : 0;
}

}  // namespace

void write_value(TextBuffer& out, const Schema& schema, const TypeInfo& type, const Word* words) {
  if (kind_of(type) == ValueKind::Text) return static_cast<void>(out << string_at(schema, *words));
  write_value(out, schema, Part{&type}, words);
}

void write_value(TextBuffer& out, const Schema& schema, Part part, const Word* words) {
  const TypeInfo& type = *part.type;
  const Word word = type.kind == ValueKind::Void ? 0 : words[part.position()];
  switch (kind_of(type)) {
    case ValueKind::Void: break;
    case ValueKind::Int: out << word; break;
    case ValueKind::Fixed: write_fixed(out, word); break;
    case ValueKind::Float: write_float(out, word); break;
    case ValueKind::Bool: out << (word != 0 ? "true" : "false"); break;
    case ValueKind::Enum:  // The holes of a failure can be stale.
      out << (in_range(type, word) ? schema.enums[type.declaration].members[word] : Chars("?"));
      break;
    case ValueKind::Reference: word == 0 ? out << "none" : out << '#' << word; break;
    case ValueKind::Array:
    case ValueKind::List: {
      const Elements elements(schema, part, words);
      out << '[';
      for (int32_t index = 0; index < elements.size(); ++index) {
        write_value(out << (index == 0 ? "" : ", "), schema, elements[index], words);
      }
      out << ']';
      break;
    }
    case ValueKind::Record:
      write_fields(out, schema, schema.records[type.declaration].name, members_of(schema, type), part, words);
      break;
    case ValueKind::Union: {
      const CaseInfo& held = case_of(schema, part, words);
      write_fields(out, schema, held.name, held.fields, part, words);
      break;
    }
    case ValueKind::Text: write_string(out, string_at(schema, word)); break;
    case ValueKind::Big:
      is_valid(big_at(part, words)) ? write_big(out, big_at(part, words)) : static_cast<void>(out << '?');
      break;
  }
}

void write_type(TextBuffer& out, const Schema& schema, const TypeInfo& type) {
  switch (kind_of(type)) {
    case ValueKind::Void: out << "nothing"; break;
    case ValueKind::Int: write_number_type(out, schema, type, "int"); break;
    case ValueKind::Fixed: write_number_type(out, schema, type, "fixed"); break;
    case ValueKind::Float: write_number_type(out, schema, type, "float"); break;
    case ValueKind::Bool: out << "bool"; break;
    case ValueKind::Enum: out << schema.enums[type.declaration].name; break;
    case ValueKind::Reference:
      out << (type.declaration < 0 ? Chars("object") : schema.object_types[type.declaration].name);
      break;
    case ValueKind::Array:
      write_type(out << '[', schema, schema.types[type.element]);
      type.declaration < 0 ? out << "; " << type.length : out << "; " << schema.enums[type.declaration].name;
      out << ']';
      break;
    case ValueKind::Record: out << schema.records[type.declaration].name; break;
    case ValueKind::List:
      write_type(out << '[', schema, schema.types[type.element]);
      out << "; ..=" << type.length << ']';
      break;
    case ValueKind::Union: out << schema.unions[type.declaration].name; break;
    case ValueKind::Text: out << "text"; break;
    case ValueKind::Big: out << "big"; break;
  }
}

void write_path(TextBuffer& out, const Schema& schema, Part whole, Part part) {
  while (whole.type != part.type && (has_elements(*whole.type) || has_members(*whole.type))) {
    if (whole.type->kind == ValueKind::Array) {
      const auto length = static_cast<size_t>(whole.type->length);
      const auto index = static_cast<int64_t>(part.index / (part.outer / whole.outer / length) % length);
      write_index(out, schema, *whole.type, index);
      whole = whole.element(schema, index);
    } else {
      const VariableInfo& member = member_holding(schema, whole, part.base);
      const bool is_items = whole.type->kind == ValueKind::List && member.offset == kListItems;
      if (!is_items) out << '.' << member.name;
      whole = whole.member(schema, member);
    }
  }
}

Part write_subscripts(TextBuffer& out, const Schema& schema, const TypeInfo& type, size_t word) {
  const Part scalar = scalar_at(schema, type, word);
  write_path(out, schema, {&type}, scalar);
  return scalar;
}

void write_index(TextBuffer& out, const Schema& schema, const TypeInfo& array, int64_t index) {
  array.declaration < 0 ? out << '[' << index : out << '[' << schema.enums[array.declaration].members[index];
  out << ']';
}

void write_call(TextBuffer& out, const Schema& schema, int32_t function, const Word* arguments) {
  write_named_values(out, schema, schema.functions[function].name, schema.functions[function].parameters, arguments);
}

void write_signature(TextBuffer& out, const Schema& schema, const FunctionInfo& function) {
  out << function.name << '(';
  for (const VariableInfo& parameter : function.parameters) {
    const TypeInfo& type = schema.types[parameter.type];
    if (&parameter != function.parameters.begin()) out << ", ";
    write_type(out << parameter.name << ": ", schema, type);
    if (type.kind == ValueKind::Reference && parameter.takes_none != 0 && changes_world(function.kind)) out << '?';
  }
  out << ')';
  const TypeInfo& result = schema.types[function.result];
  if (result.kind != ValueKind::Void) write_type(out << " -> ", schema, result);
}

void write_text(TextBuffer& out, const Schema& schema, int32_t text, const Word* words) {
  const TextInfo& info = schema.texts[text];
  out << info.pieces[0];
  for (int32_t hole = 0; hole < info.holes.size; ++hole) {
    const TypeInfo& type = schema.types[info.holes[hole]];
    write_value(out, schema, type, words);
    words += type.words;
    out << info.pieces[hole + 1];
  }
}

size_t output_item_words(const Schema& schema, Word tag) {
  if (is_event_tag(tag)) return static_cast<size_t>(schema.events[index_of_tag(tag)].words);
  size_t words = 0;
  for (const int32_t type : schema.texts[index_of_tag(tag)].holes) words += words_of(schema.types[type]);
  return words;
}

void write_output_item(TextBuffer& out, const Schema& schema, const Word* item) {
  if (is_event_tag(item[0])) {
    const StructInfo& event = schema.events[index_of_tag(item[0])];
    write_named_values(out << "event ", schema, event.name, event.fields, item + 1);
  } else {
    write_text(out, schema, index_of_tag(item[0]), item + 1);
  }
}

void write_output(TextBuffer& out, const Schema& schema, Words output) {
  for (size_t at = 0; at < output.size; at += 1 + output_item_words(schema, output.data[at])) {
    write_output_item(out, schema, output.data + at);
    out << '\n';
  }
}

TextBuffer& write_quoted(TextBuffer& out, Chars text) {
  constexpr size_t kShown = 40;
  out << '`';
  for (size_t shown = 0; !text.empty() && text[0] != '\n'; ++shown) {
    if (shown == kShown) return out << "...`";
    const size_t size = printable_size(text);
    out << (size == 0 ? Chars("?") : text.first(size));
    text = text.from(size == 0 ? 1 : size);
  }
  return out << '`';
}

const char* fault_name(Cause cause) {
  switch (cause) {
    case Cause::Overflow: return "overflow";
    case Cause::DivideByZero: return "divide by zero";
    case Cause::OutOfRange: return "out of range";
    case Cause::None: return "none";
    case Cause::Empty: return "empty";
    case Cause::SameSlot: return "same slot";
    case Cause::OutOfMemory: return "out of memory";
    case Cause::Interrupted: return "interrupted";
    case Cause::Runaway: return "runaway";
    case Cause::Ok:
    case Cause::Required:
    case Cause::BadArgument:
    case Cause::Ended:
    case Cause::Expectation: break;
  }
  return "";
}

void write_reason(TextBuffer& out, const Schema& schema, const Failure& failure) {
  const Cause cause = failure.site.cause();
  if (status_of(cause) == Status::Refused || cause == Cause::Expectation) {
    write_failure_text(out, schema, schema.texts[failure.site.text()], failure.holes);
  } else {
    out << fault_name(cause);
  }
}

void write_failure(TextBuffer& out, const Schema& schema, const Failure& failure) {
  const Site site = failure.site;
  const size_t start = out.size();
  write_reason(out << (status_of(site.cause()) == Status::Refused ? "refused: " : "fault: "), schema, failure);
  for (size_t at = start; at < out.size(); ++at) {
    if (out[at] == '\n') out[at] = ' ';
  }
  if (site.line() != 0) out << " (" << schema.files[site.file()] << ':' << site.line() << ')';
}

}  // namespace rel
