// Reads a script or standard input a line at a time.
#pragma once

#include <errno.h>
#include <stdio.h>

#include "runtime/text/decode.h"
#include "runtime/text/file.h"

#ifdef REL_POSIX
#include <unistd.h>
#endif

namespace rel {

/// Gives out a stream's lines, each as soon as it has arrived.
class ScriptLines {
 public:
  explicit ScriptLines(FILE* stream) : stream_(stream) {}

  bool is_terminal() const {
#ifdef REL_POSIX
    return isatty(fileno(stream_)) != 0;
#else
    return false;
#endif
  }

  /// False at the end of the input, or after an error.
  bool next(TextBuffer& line) {
    constexpr size_t kLongestLine = size_t{1} << 28;
    line.clear();
    while (!ended_ && (line.empty() || line.back() != '\n')) {
      if (at_ == size_ && !refill()) {
        ended_ = true;
        decoder_.finish(line);
      } else {
        decoder_.push(chunk_[at_++], line);
      }
      if (line.failed() || line.size() > kLongestLine) {
        ended_ = true;
        error_ = EFBIG;
      }
    }
    return error_ == 0 && !line.empty();
  }

  int error() const { return error_; }

 private:
  /// Whoever feeds the console may be waiting for its answers, so they are flushed before it waits in turn.
  bool refill() {
    (void)fflush(stdout);
    at_ = 0;
    size_ = 0;
#ifdef REL_POSIX
    ssize_t count = 0;
    do {
      count = read(fileno(stream_), chunk_, sizeof chunk_);
    } while (count < 0 && errno == EINTR);
    if (count < 0) error_ = errno;
    if (count > 0) size_ = static_cast<size_t>(count);
#else
    for (int byte = 0; byte != '\n' && size_ < sizeof chunk_ && (byte = getc(stream_)) != EOF;) {
      chunk_[size_++] = static_cast<char>(byte);
    }
    if (ferror(stream_) != 0) error_ = errno;
#endif
    return size_ != 0;
  }

  FILE* stream_;
  TextDecoder decoder_;
  char chunk_[4096] = {};
  size_t at_ = 0;
  size_t size_ = 0;
  bool ended_ = false;
  int error_ = 0;
};

}  // namespace rel
