// Whole-file input and output.
#include "runtime/text/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/text/path.h"

#ifdef REL_POSIX
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace rel {
namespace {

int last_file_error() { return errno != 0 ? errno : EIO; }

int write_all(FILE* file, Chars contents) {
  bool written = fwrite(contents.data, 1, contents.size, file) == contents.size && fflush(file) == 0;
#ifdef REL_POSIX
  written = written && (fsync(fileno(file)) == 0 || errno == EINVAL);
#endif
  return written ? 0 : last_file_error();
}

int write_and_close(FILE* file, Chars contents) {
  const int error = write_all(file, contents);
  return fclose(file) == 0 || error != 0 ? error : last_file_error();
}

/// Offers `create` short names in the folder, until it answers anything but `EEXIST`.
template <typename Create>
int take_free_name(Chars folder, TextBuffer& name, Create create) {
  int error = EEXIST;
  for (int32_t attempt = 0; error == EEXIST; ++attempt) {
    name.clear();
    const char* terminated = (name << folder << ".rel-" << attempt << ".tmp").terminated(nullptr);
    error = terminated == nullptr ? ENOMEM : create(terminated);
  }
  return error;
}

#if defined(REL_POSIX) && defined(O_TMPFILE)
/// The file gets its name only once it is complete, so a writer that is killed leaves nothing behind. `ENOTSUP` where
/// the system cannot do that.
int write_then_name(Chars folder, Chars contents, TextBuffer& name) {
  const int descriptor = open((name << folder << '.').terminated(""), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return ENOTSUP;
  FILE* file = fdopen(descriptor, "wb");
  if (file == nullptr) {
    close(descriptor);
    return ENOMEM;
  }
  int error = write_all(file, contents);
  if (error == 0) {
    TextBuffer handle;
    const char* source = (handle << "/proc/self/fd/" << descriptor).terminated("");
    error = take_free_name(folder, name, [&](const char* target) {
      if (linkat(AT_FDCWD, source, AT_FDCWD, target, AT_SYMLINK_FOLLOW) == 0) return 0;
      return errno == EEXIST ? EEXIST : ENOTSUP;
    });
  }
  (void)fclose(file);
  return error;
}
#endif

/// Writes a new file in the same folder as `path`, under a name that no other writer holds.
int write_beside(Chars path, Chars contents, TextBuffer& name) {
  const Chars folder = folder_of(path);
#if defined(REL_POSIX) && defined(O_TMPFILE)
  if (const int error = write_then_name(folder, contents, name); error != ENOTSUP) return error;
#endif
  return take_free_name(folder, name, [&](const char* target) {
    FILE* file = fopen(target, "wbx");
    if (file == nullptr) return last_file_error();
    const int error = write_and_close(file, contents);
    if (error != 0) (void)remove(target);
    return error;
  });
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

#ifdef REL_POSIX
/// `/dev/stdout` may lead to a plain file, and replacing that would lose what else is printed.
FILE* stream_writing_to(const struct stat& file) {
  FILE* const streams[] = {stdout, stderr};
  for (FILE* stream : streams) {
    struct stat own = {};
    if (fstat(fileno(stream), &own) == 0 && own.st_dev == file.st_dev && own.st_ino == file.st_ino) return stream;
  }
  return nullptr;
}
#endif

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
      return file == nullptr ? last_file_error() : write_and_close(file, contents);
    }
    if (FILE* stream = stream_writing_to(old)) return write_all(stream, contents);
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
