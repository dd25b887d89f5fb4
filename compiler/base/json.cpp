// Writes JSON.
#include "compiler/base/json.h"

#include <llvm/Support/JSON.h>

#include <charconv>
#include <cmath>
#include <vector>

#include "compiler/base/runtime_text.h"
#include "runtime/text/json_writer.h"

namespace relc {

// Strings are spelled as the runtime spells them in saves, since LLVM leaves `<` as it is.
std::string quote_json(std::string_view text) {
  rel::TextBuffer quoted;
  // A file's name need not be UTF-8, but JSON must.
  rel::write_json_string(quoted, to_chars(llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text)));
  return to_string(quoted);
}

struct JsonWriter::Stream {
  std::string text;
  llvm::raw_string_ostream sink{text};
  llvm::json::OStream json{sink};
  std::vector<bool> in_object = {false};  ///< For the top level and each open bracket.
};

JsonWriter::JsonWriter() : stream_(std::make_unique<Stream>()) {}
JsonWriter::~JsonWriter() = default;

JsonWriter& JsonWriter::end_value() {
  if (stream_->in_object.back()) stream_->json.attributeEnd();
  return *this;
}

JsonWriter& JsonWriter::begin_object() {
  stream_->json.objectBegin();
  stream_->in_object.push_back(true);
  return *this;
}

JsonWriter& JsonWriter::begin_array() {
  stream_->json.arrayBegin();
  stream_->in_object.push_back(false);
  return *this;
}

JsonWriter& JsonWriter::end_object() {
  stream_->json.objectEnd();
  stream_->in_object.pop_back();
  return end_value();
}

JsonWriter& JsonWriter::end_array() {
  stream_->json.arrayEnd();
  stream_->in_object.pop_back();
  return end_value();
}

JsonWriter& JsonWriter::key(std::string_view name) {
  stream_->json.attributeBegin(name);
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view value) {
  stream_->json.rawValue(value);
  return end_value();
}

JsonWriter& JsonWriter::string(std::string_view text) { return raw(quote_json(text)); }
JsonWriter& JsonWriter::integer(int64_t number) { return raw(std::to_string(number)); }
JsonWriter& JsonWriter::boolean(bool truth) { return raw(truth ? "true" : "false"); }
JsonWriter& JsonWriter::null() { return raw("null"); }

// LLVM would write 0.1 as 0.10000000000000001.
JsonWriter& JsonWriter::real(double number) {
  if (!std::isfinite(number)) return null();
  char digits[32];
  return raw({digits, std::to_chars(digits, digits + sizeof digits, number).ptr});
}

const std::string& JsonWriter::text() const { return stream_->text; }

}  // namespace relc
