// Whole-file input and output.
#include "runtime/text/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef REL_POSIX
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace rel {
namespace {

int last_file_error() { return errno != 0 ? errno : EIO; }

/// Closes the file in any case.
int write_and_close(FILE* file, Chars contents, [[maybe_unused]] bool durable) {
  bool written = fwrite(contents.data, 1, contents.size, file) == contents.size && fflush(file) == 0;
#ifdef REL_POSIX
  if (written && durable) written = fsync(fileno(file)) == 0 || errno == EINVAL;
#endif
  const int error = written ? 0 : last_file_error();
  return fclose(file) == 0 || error != 0 ? error : last_file_error();
}

/// Writes a new file in the same folder as `path`, under a short name that no other writer holds.
int write_beside(Chars path, Chars contents, TextBuffer& name) {
  while (!path.empty() && !path.ends_with("/") && !path.ends_with("\\")) --path.size;
  for (int32_t attempt = 0;; ++attempt) {
    name.clear();
    const char* terminated = (name << path << ".rel-" << attempt << ".tmp").terminated(nullptr);
    if (terminated == nullptr) return ENOMEM;
    if (FILE* file = fopen(terminated, "wbx")) {
      const int error = write_and_close(file, contents, true);
      if (error != 0) (void)remove(terminated);
      return error;
    }
    if (errno != EEXIST) return last_file_error();
  }
}

/// `prepare` sees the complete new file just before it takes the old one's place.
template <typename Prepare>
int replace_file(const char* path, Chars contents, Prepare prepare) {
  TextBuffer temporary;
  if (const int error = write_beside(path, contents, temporary)) return error;
  prepare(temporary.data());
  if (rename(temporary.data(), path) == 0) return 0;
  const int error = last_file_error();
  (void)remove(temporary.data());
  return error;
}

}  // namespace

int read_file(const char* path, TextBuffer& out, size_t limit) {
  FILE* file = fopen(path, "rb");
  if (file == nullptr) return last_file_error();
  int error = 0;
  char chunk[8192];
  while (error == 0 && feof(file) == 0) {
    const size_t count = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file) != 0) {
      error = last_file_error();
    } else if (count > limit) {
      error = EFBIG;
    } else if (!out.append(chunk, count)) {
      error = ENOMEM;
    }
    limit -= count;
  }
  (void)fclose(file);
  return error;
}

int write_file(const char* path, Chars contents) {
#ifdef REL_POSIX
  struct stat old = {};
  if (stat(path, &old) == 0) {
    if (!S_ISREG(old.st_mode)) {
      FILE* file = fopen(path, "wb");
      return file == nullptr ? last_file_error() : write_and_close(file, contents, false);
    }
    char* target = access(path, W_OK) == 0 ? realpath(path, nullptr) : nullptr;
    if (target == nullptr) return last_file_error();
    const int error = replace_file(target, contents, [&](const char* name) { chmod(name, old.st_mode & 0777); });
    free(target);
    return error;
  }
#endif
  return replace_file(path, contents, [](const char*) {});
}

}  // namespace rel
