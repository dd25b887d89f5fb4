// The protocol's values: parameters, errors, URIs, and positions in UTF-16 code units.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/json.h"
#include "compiler/base/source.h"
#include "runtime/save/json_reader.h"

namespace relc::lsp {

enum class ErrorCode : int {
  Parse = -32700,
  InvalidRequest = -32600,
  MethodNotFound = -32601,
  InvalidParams = -32602,
  NotInitialised = -32002,
  RequestFailed = -32803,
};

/// Thrown to answer a request with an error.
struct RequestError {
  ErrorCode code;
  std::string message;
};

/// A part of a message, which may be missing. Reading it as what it is not throws `InvalidParams`.
class Value {
 public:
  explicit Value(const rel::JsonNode* node, std::string_view name = "message") : node_(node), name_(name) {}

  Value operator[](std::string_view key) const;
  bool is(rel::JsonKind kind) const { return node_ != nullptr && node_->kind == kind; }
  bool exists() const { return node_ != nullptr; }
  std::string_view string() const;
  int64_t integer() const;
  std::vector<Value> items() const;
  /// A number or string as JSON, and anything else as `null`.
  std::string as_id() const;

 private:
  const rel::JsonNode& require(rel::JsonKind kind, std::string_view what) const;

  const rel::JsonNode* node_;
  std::string_view name_;
};

/// The canonical path of a `file:` URI. Any other URI stands for itself, as the name of a file that is not on disk.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

/// A position past the end of its line, or of the file, means that end.
uint32_t offset_of(std::string_view text, const Value& position);
void write_range(JsonWriter& json, const SourceFile& file, Span span);
void write_edit(JsonWriter& json, const SourceFile& file, Span span, std::string_view replacement);

}  // namespace relc::lsp
