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

/// Writes beside the file and renames, so a kill leaves the old one whole. Links are followed, an old file keeps its
/// permissions, and a device or pipe is written in place.
int write_file(const char* path, Chars contents);

}  // namespace rel
