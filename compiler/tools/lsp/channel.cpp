// The protocol's framing, on standard input and output: `Content-Length: N`, a blank line, then N bytes.
#include "compiler/tools/lsp/channel.h"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <optional>

#include "compiler/base/text.h"
#include "compiler/syntax/limits.h"
#include "compiler/tools/common/input.h"
#include "runtime/engine/chars.h"

namespace relc::lsp {
namespace {

/// The largest source file, with every byte escaped.
constexpr size_t kMaxMessageBytes = 8 * syntax::kMaxSourceBytes;

/// It is looked for anywhere in the line, since what is left of a bad message runs into the next header.
std::optional<size_t> find_content_length(std::string line) {
  constexpr std::string_view kName = "content-length:";
  std::transform(line.begin(), line.end(), line.begin(), rel::to_lower);
  const size_t at = line.rfind(kName);
  if (at == std::string::npos) return std::nullopt;
  const std::string_view digits = trim(std::string_view(line).substr(at + kName.size()));
  size_t length = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), length);
  if (error != std::errc() || end != digits.data() + digits.size() || length > kMaxMessageBytes) return std::nullopt;
  return length;
}

}  // namespace

bool Channel::fill() {
  char bytes[1 << 16];
  ssize_t count = 0;
  do {
    count = read(STDIN_FILENO, bytes, sizeof bytes);
  } while (count < 0 && errno == EINTR);
  if (count > 0) unread_.append(bytes, count);
  return count > 0;
}

bool Channel::read_line(std::string& line) {
  size_t searched = 0;
  while (unread_.find('\n', searched) == std::string::npos) {
    if (unread_.size() > kMaxMessageBytes) unread_.clear();
    searched = unread_.size();
    if (!fill()) return false;
  }
  const size_t end = unread_.find('\n', searched);
  line = trim(std::string_view(unread_).substr(0, end));
  unread_.erase(0, end + 1);
  return true;
}

Channel::Received Channel::receive(std::string& body) {
  std::optional<size_t> length;
  bool has_header = false;
  for (std::string line; !has_header || !line.empty(); has_header = has_header || !line.empty()) {
    if (!read_line(line)) return Received::Closed;
    if (const std::optional<size_t> found = find_content_length(line)) length = found;
  }
  if (!length) return Received::BadHeader;
  while (unread_.size() < *length) {
    if (!fill()) return Received::Closed;
  }
  body = unread_.substr(0, *length);
  unread_.erase(0, *length);
  return Received::Message;
}

bool Channel::has_input() const {
  pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  return !unread_.empty() || poll(&input, 1, 0) > 0;
}

void Channel::send(std::string_view body) {
  write_to(stdout, concat("Content-Length: ", body.size(), "\r\n\r\n", body));
  std::fflush(stdout);
}

}  // namespace relc::lsp
