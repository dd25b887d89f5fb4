// Reads JSON into a flat list of nodes, without recursion.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/engine/chars.h"
#include "runtime/save/problem.h"
#include "runtime/text/text_buffer.h"

namespace rel {

enum class JsonKind : uint8_t { Null, False, True, Number, Text, Array, Object };

/// What a node contains comes straight after it. An object's children alternate between keys and values.
struct JsonNode {
  const char* characters;  ///< Of a scalar; a string's are unescaped.
  uint32_t size;           ///< The characters of a scalar, the items of an array, or the members of an object.
  uint32_t nodes;          ///< This one and all that it contains.
  int32_t line;
  JsonKind kind;

  Chars text() const { return kind < JsonKind::Array ? Chars(characters, size) : Chars(); }
  /// The text of a number, bare or in quotes. Empty for anything else.
  Chars number() const;
  const JsonNode* first() const { return this + 1; }
  const JsonNode* next() const { return this + nodes; }
  /// Of a key.
  const JsonNode& value() const { return this[1]; }
  /// The value for a key, or null, also if this is not an object.
  const JsonNode* member(Chars name) const;

  /// Calls `visit(index, node)` with each item, or each key, for as long as it returns true.
  template <typename Visit>
  bool each(Visit visit) const {
    const JsonNode* child = first();
    for (int32_t index = 0; child != next(); ++index) {
      if (!visit(index, *child)) return false;
      child = kind == JsonKind::Object ? child->value().next() : child->next();
    }
    return true;
  }

  /// Starts a problem's text with this node's line.
  Problem& locate(Problem& problem) const {
    problem.text << "line " << line << ": ";
    return problem;
  }
  /// The member, or null and a problem if it is missing, repeated or of another kind.
  const JsonNode* require(Chars name, JsonKind wanted, Problem& problem) const;
};

/// Reads all of `digits`, with nothing among them.
bool parse_hexadecimal(Chars digits, uint64_t& out);

class JsonDocument {
 public:
  explicit JsonDocument(Allocator allocator) : text_(allocator), nodes_(allocator), open_(allocator) {}

  /// Takes any encoding that `decode_text` does.
  bool parse(Chars bytes, Problem& problem);
  const JsonNode& root() const { return nodes_[0]; }

 private:
  char skip_space();
  bool expected(const char* what, Problem& problem) const;
  bool read_key(Problem& problem);
  bool read_value(Problem& problem);
  bool read_string(JsonNode& node, Problem& problem);
  bool read_escape(TextBuffer& out);
  bool read_word(JsonNode& node, Problem& problem);

  TextBuffer text_;
  Buffer<JsonNode> nodes_;
  Buffer<size_t> open_;  ///< The arrays and objects that have yet to close.
  size_t at_ = 0;
  int32_t line_ = 1;
};

}  // namespace rel
