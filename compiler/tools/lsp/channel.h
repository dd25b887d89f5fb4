// The protocol's framing, on standard input and output: `Content-Length: N`, a blank line, then N bytes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace relc::lsp {

class Channel {
 public:
  enum class Received : uint8_t { Message, BadHeader, Closed };

  Received receive(std::string& body);
  /// Whether `receive` has something to start on without waiting.
  bool has_input() const;
  static void send(std::string_view body);

 private:
  bool fill();
  bool read_line(std::string& line);

  std::string unread_;
};

}  // namespace relc::lsp
