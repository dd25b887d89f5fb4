// The JSON parser.
#include "runtime/save/json_reader.h"

#include "runtime/text/decode.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

/// JSON's grammar is narrower than that of `parse_number`: it has no `_`, no `+` in front and no leading zero.
bool is_json_number(Chars text) {
  size_t at = text[0] == '-' ? 1 : 0;
  const auto take_digits = [&] {
    const size_t first = at;
    while (is_digit(text[at])) ++at;
    return at > first;
  };
  if ((text[at] == '0' && is_digit(text[at + 1])) || !take_digits()) return false;
  if (text[at] == '.') {
    ++at;
    if (!take_digits()) return false;
  }
  if (to_lower(text[at]) == 'e') {
    at += text[at + 1] == '+' || text[at + 1] == '-' ? 2 : 1;
    if (!take_digits()) return false;
  }
  return at == text.size;
}

/// Takes `\u` and four digits from the start of `text`.
bool read_code_unit(Chars text, uint32_t& unit) {
  uint64_t value = 0;
  if (!text.starts_with("\\u") || text.size < 6 || !parse_hexadecimal(text.from(2).first(4), value)) return false;
  unit = static_cast<uint32_t>(value);
  return true;
}

}  // namespace

bool parse_hexadecimal(Chars digits, uint64_t& out) {
  for (const char digit : digits) {
    if (digit == '_') return false;
  }
  return parse_unsigned(digits, 16, out) == Parsed::Ok;
}

Chars JsonNode::number() const { return kind == JsonKind::Number || is_json_number(text()) ? text() : Chars(); }

const JsonNode* JsonNode::member(Chars name) const {
  const JsonNode* found = nullptr;
  if (kind != JsonKind::Object) return found;
  each([&](int32_t, const JsonNode& key) {
    if (key.text() == name) found = &key.value();
    return found == nullptr;
  });
  return found;
}

const JsonNode* JsonNode::require(Chars name, JsonKind wanted, Problem& problem) const {
  const JsonNode* found = member(name);
  if (found == nullptr) {
    locate(problem).invalid('`', name, "` is missing");
    return nullptr;
  }
  const bool once = each([&](int32_t, const JsonNode& key) {
    return key.text() != name || &key.value() == found || key.locate(problem).invalid('`', name, "` appears twice");
  });
  if (!once) return nullptr;
  // Long numbers are written as strings.
  if (found->kind == wanted || (wanted == JsonKind::Number && found->kind == JsonKind::Text)) return found;
  const char* const kinds[] = {"null", "false", "true", "a number", "a string", "an array", "an object"};
  found->locate(problem).invalid('`', name, "` must be ", kinds[static_cast<size_t>(wanted)]);
  return nullptr;
}

bool JsonDocument::parse(Chars bytes, Problem& problem) {
  if (bytes.size > INT32_MAX) return problem.invalid("the JSON is larger than 2 GiB");
  decode_text(bytes, text_);
  if (text_.failed()) return problem.out_of_memory();
  if (!read_value(problem)) return false;
  while (!open_.empty()) {
    JsonNode& parent = nodes_[open_.back()];
    const bool is_object = parent.kind == JsonKind::Object;
    const char next = skip_space();
    if (next == (is_object ? '}' : ']')) {
      ++at_;
      parent.nodes = static_cast<uint32_t>(nodes_.size() - open_.back());
      open_.truncate(open_.size() - 1);
      continue;
    }
    if (parent.size++ > 0) {
      if (next != ',') return expected(is_object ? "`,` or `}`" : "`,` or `]`", problem);
      ++at_;
    }
    if ((is_object && !read_key(problem)) || !read_value(problem)) return false;
  }
  skip_space();
  return at_ == text_.size() || expected("the end of the file", problem);
}

char JsonDocument::skip_space() {
  for (; is_space(text_.view()[at_]); ++at_) line_ += text_[at_] == '\n' ? 1 : 0;
  return text_.view()[at_];
}

bool JsonDocument::expected(const char* what, Problem& problem) const {
  problem.text << "line " << line_ << ": expected " << what;
  if (at_ >= text_.size()) return problem.invalid(", but the JSON is cut short");
  write_quoted(problem.text << " at ", text_.view().from(at_));
  return problem.invalid("");
}

bool JsonDocument::read_key(Problem& problem) {
  if (skip_space() != '"') return expected("a name in quotes", problem);
  if (!read_value(problem)) return false;
  if (skip_space() != ':') return expected("`:`", problem);
  ++at_;
  return true;
}

bool JsonDocument::read_value(Problem& problem) {
  const char next = skip_space();
  JsonNode node = {text_.data() + at_, 0, 1, line_, JsonKind::Null};
  if (next == '{' || next == '[') {
    ++at_;
    node.kind = next == '{' ? JsonKind::Object : JsonKind::Array;
    if (!open_.push(nodes_.size())) return problem.out_of_memory();
  } else if (!(next == '"' ? read_string(node, problem) : read_word(node, problem))) {
    return false;
  }
  return nodes_.push(node) || problem.out_of_memory();
}

/// Unescapes in place, which never makes a string longer.
bool JsonDocument::read_string(JsonNode& node, Problem& problem) {
  node.kind = JsonKind::Text;
  char* const start = text_.data() + at_++;
  TextBuffer escaped(text_.allocator());
  for (char c = 0; (c = text_.view()[at_]) != '"';) {
    if (static_cast<uint8_t>(c) < ' ') return expected("`\"`", problem);
    ++at_;
    if (c != '\\') {
      start[node.size++] = c;
      continue;
    }
    escaped.clear();
    if (!read_escape(escaped)) return expected("an escape of JSON's", problem);
    if (escaped.failed()) return problem.out_of_memory();
    for (const char byte : escaped) start[node.size++] = byte;
  }
  ++at_;
  return true;
}

bool JsonDocument::read_escape(TextBuffer& out) {
  const Chars letters = "\"\\/bfnrt";
  for (size_t index = 0; index < letters.size; ++index) {
    if (text_.view()[at_] != letters[index]) continue;
    ++at_;
    out << "\"\\/\b\f\n\r\t"[index];
    return true;
  }
  uint32_t code = 0;
  if (!read_code_unit(text_.view().from(at_ - 1), code)) return false;
  at_ += 5;
  uint32_t low = 0;
  if (is_high_surrogate(code) && read_code_unit(text_.view().from(at_), low) && is_low_surrogate(low)) {
    at_ += 6;
    code = join_surrogates(code, low);
  }
  out.code_point(is_high_surrogate(code) || is_low_surrogate(code) ? kReplacementCharacter : code);
  return true;
}

bool JsonDocument::read_word(JsonNode& node, Problem& problem) {
  const Chars rest = text_.view().from(at_);
  for (char c = rest[0]; is_name_part(c) || c == '-' || c == '+' || c == '.';) c = rest[++node.size];
  const Chars word = rest.first(node.size);
  if (word == "true" || word == "false") {
    node.kind = word == "true" ? JsonKind::True : JsonKind::False;
  } else if (is_digit(word[word[0] == '-' ? 1 : 0])) {
    if (!is_json_number(word)) return expected("a number as JSON writes it", problem);
    node.kind = JsonKind::Number;
  } else if (word != "null") {
    return expected("a value", problem);
  }
  at_ += node.size;
  return true;
}

}  // namespace rel
