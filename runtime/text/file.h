// Reading a file, and writing one whole or not at all. Each returns 0, or an `errno` for `strerror`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/text/text_buffer.h"

#if !defined(REL_PORTABLE) && (defined(__unix__) || defined(__APPLE__))
#define REL_POSIX
#endif

namespace rel {

/// Appends the file's bytes. `EFBIG` if there are more than `limit`.
int read_file(const char* path, TextBuffer& out, size_t limit = size_t{1} << 31);

/// Whether the path leads to what is added to and never replaced: a device, a pipe, or a file that this process has
/// open, as `/dev/stdout` does.
bool is_stream(const char* path);

/// The next contents of a file, kept beside it until `commit` renames them, so that a kill leaves the old one whole.
/// Links are followed, and an old file's owner, group and permissions are kept.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// A stream gets the contents at once. Whoever may read an executable file may run it.
  int write(const char* path, Chars contents, bool is_executable = false);
  /// Once this succeeds, a power cut does not undo it.
  int commit();

 private:
  TextBuffer target_;
  TextBuffer temporary_;  ///< Empty unless a file of that name waits for `commit`.
};

/// Replaces one file, unless it is read-only.
int write_file(const char* path, Chars contents);

}  // namespace rel
