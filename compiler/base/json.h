// Writes JSON.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace relc {

/// With its quotes. `<` is escaped too, so that the result can stand inside an HTML `<script>`.
std::string quote_json(std::string_view text);

/// Builds one line of JSON, through LLVM's stream: `json.begin_object().key("runs").integer(3).end_object()`.
class JsonWriter {
 public:
  JsonWriter();
  ~JsonWriter();

  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  /// Unlike `string`, it leaves `<` as it is.
  JsonWriter& key(std::string_view name);

  JsonWriter& string(std::string_view text);
  JsonWriter& integer(int64_t number);
  /// The shortest digits that read back the same; `null` if it is not finite.
  JsonWriter& real(double number);
  JsonWriter& boolean(bool truth);
  JsonWriter& null();
  /// A value that is JSON already.
  JsonWriter& raw(std::string_view value);

  const std::string& text() const;

 private:
  struct Stream;

  JsonWriter& end_value();

  std::unique_ptr<Stream> stream_;
};

}  // namespace relc
