// The protocol's values: parameters, errors, URIs, and positions in UTF-16 code units.
#include "compiler/tools/lsp/protocol.h"

#include <algorithm>
#include <charconv>

#include "compiler/base/files.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/base/utf8.h"

namespace relc::lsp {
namespace {

constexpr std::string_view kFileScheme = "file:";

std::string_view text_of(const rel::JsonNode& node) { return view_of(node.text()); }

int take_utf16_units(std::string_view& text) {
  const char32_t code = take_code_point(text);
  return code > 0xFFFF && code != kInvalidCodePoint ? 2 : 1;
}

void write_position(JsonWriter& json, const SourceFile& file, uint32_t offset) {
  const int line = file.line_of(offset);
  int64_t units = 0;
  for (auto rest = file.line_text(line).substr(0, offset - file.line_starts[line - 1]); !rest.empty();) {
    units += take_utf16_units(rest);
  }
  json.begin_object().key("line").integer(line - 1).key("character").integer(units).end_object();
}

}  // namespace

Value Value::operator[](std::string_view key) const {
  return Value(node_ == nullptr ? nullptr : node_->member(to_chars(key)), key);
}

const rel::JsonNode& Value::require(rel::JsonKind kind, std::string_view what) const {
  if (!is(kind)) throw RequestError{ErrorCode::InvalidParams, concat('`', name_, "` must be ", what)};
  return *node_;
}

std::string_view Value::string() const { return text_of(require(rel::JsonKind::Text, "a string")); }

int64_t Value::integer() const {
  const std::string_view digits = text_of(require(rel::JsonKind::Number, "a number"));
  int64_t number = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return number;
}

std::vector<Value> Value::items() const {
  std::vector<Value> values;
  require(rel::JsonKind::Array, "a list").each([&](int32_t, const rel::JsonNode& item) {
    values.emplace_back(&item, name_);
    return true;
  });
  return values;
}

std::string Value::as_id() const {
  if (is(rel::JsonKind::Text)) return quote_json(string());
  return is(rel::JsonKind::Number) ? concat(integer()) : "null";
}

std::string path_of_uri(std::string_view uri) {
  if (!std::ranges::equal(uri.substr(0, kFileScheme.size()), kFileScheme, {}, rel::to_lower)) {
    return canonical_path(std::string(uri));
  }
  uri.remove_prefix(kFileScheme.size());
  std::string path;
  for (size_t at = uri.starts_with("//") ? uri.find('/', 2) : 0; at < uri.size(); ++at) {
    unsigned char byte = 0;
    const char* digits = uri.data() + at + 1;
    const bool is_escape =
        uri[at] == '%' && at + 2 < uri.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    path += is_escape ? static_cast<char>(byte) : uri[at];
    if (is_escape) at += 2;
  }
  return canonical_path(path);
}

std::string uri_of_path(std::string_view path) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string uri = concat(kFileScheme, "//");
  for (const char letter : path) {
    const auto byte = static_cast<unsigned char>(letter);
    if (rel::is_name_part(letter) || std::string_view("/-.~").find(letter) != std::string_view::npos) {
      uri += letter;
    } else {
      append(uri, '%', kDigits[byte / 16], kDigits[byte % 16]);
    }
  }
  return uri;
}

uint32_t offset_of(std::string_view text, const Value& position) {
  int64_t line = position["line"].integer();
  int64_t units = position["character"].integer();
  if (line < 0) return 0;
  const auto is_line_end = [](char letter) { return letter == '\n' || letter == '\r'; };
  std::string_view rest = text;
  for (; line > 0 && !rest.empty(); rest.remove_prefix(1)) {
    if (is_line_end(rest[0]) && !rest.starts_with("\r\n")) --line;
  }
  while (units > 0 && !rest.empty() && !is_line_end(rest[0])) units -= take_utf16_units(rest);
  return static_cast<uint32_t>(text.size() - rest.size());
}

void write_range(JsonWriter& json, const SourceFile& file, Span span) {
  write_position(json.begin_object().key("start"), file, span.begin);
  write_position(json.key("end"), file, span.end);
  json.end_object();
}

void write_edit(JsonWriter& json, const SourceFile& file, Span span, std::string_view replacement) {
  write_range(json.begin_object().key("range"), file, span);
  json.key("newText").string(replacement).end_object();
}

}  // namespace relc::lsp
