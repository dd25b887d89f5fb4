// Writes JSON.
#include "compiler/base/json.h"

#include <charconv>
#include <cmath>

#include "compiler/base/runtime_text.h"
#include "compiler/base/utf8.h"
#include "runtime/text/json_writer.h"

namespace relc {
namespace {

/// A file's name need not be UTF-8, but JSON must.
std::string with_valid_utf8(std::string_view text) {
  std::string valid;
  for (size_t bad = find_invalid_utf8(text); bad != std::string_view::npos; bad = find_invalid_utf8(text)) {
    valid.append(text.substr(0, bad)).append("\uFFFD");
    text.remove_prefix(bad + 1);
  }
  return valid.append(text);
}

}  // namespace

std::string quote_json(std::string_view text) {
  rel::TextBuffer quoted;
  rel::write_json_string(quoted, to_chars(with_valid_utf8(text)));
  return to_string(quoted);
}

JsonWriter& JsonWriter::raw(std::string_view value) {
  if (!text_.empty() && std::string_view("{[:").find(text_.back()) == std::string_view::npos) text_ += ',';
  text_ += value;
  return *this;
}

JsonWriter& JsonWriter::begin_object() { return raw("{"); }
JsonWriter& JsonWriter::begin_array() { return raw("["); }

JsonWriter& JsonWriter::end_object() {
  text_ += '}';
  return *this;
}

JsonWriter& JsonWriter::end_array() {
  text_ += ']';
  return *this;
}

JsonWriter& JsonWriter::key(std::string_view name) { return raw(quote_json(name) + ':'); }
JsonWriter& JsonWriter::string(std::string_view text) { return raw(quote_json(text)); }
JsonWriter& JsonWriter::integer(int64_t number) { return raw(std::to_string(number)); }
JsonWriter& JsonWriter::boolean(bool truth) { return raw(truth ? "true" : "false"); }
JsonWriter& JsonWriter::null() { return raw("null"); }

JsonWriter& JsonWriter::real(double number) {
  if (!std::isfinite(number)) return null();
  char digits[32];
  return raw({digits, std::to_chars(digits, digits + sizeof digits, number).ptr});
}

}  // namespace relc
