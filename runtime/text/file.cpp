// Whole-file input and output.
#include "runtime/text/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/text/path.h"

#ifdef REL_POSIX
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#elif defined(_WIN32)
// It is all that is needed of <windows.h>, whose macros would get in the way of the rules' names.
extern "C" __declspec(dllimport) int __stdcall MoveFileExA(const char*, const char*, unsigned long);
#endif

namespace rel {
namespace {

int last_file_error() { return errno != 0 ? errno : EIO; }

int set_path(TextBuffer& path, Chars folder, Chars name) {
  path.clear();
  return (path << folder << name).terminated(nullptr) == nullptr ? ENOMEM : 0;
}

/// Offers `create` short names in the folder, until it answers anything but `EEXIST`. A failure leaves `name` empty.
template <typename Create>
int take_free_name(Chars folder, TextBuffer& name, Create create) {
  int error = EEXIST;
  for (int32_t attempt = 0; error == EEXIST; ++attempt) {
    name.clear();
    const char* terminated = (name << folder << ".rel-" << attempt << ".tmp").terminated(nullptr);
    error = terminated == nullptr ? ENOMEM : create(terminated);
  }
  if (error != 0) name.clear();
  return error;
}

#ifdef REL_POSIX

constexpr int kMostLinks = 40;

/// Unlike `folder_of`, this takes a backslash for a letter, as the system does.
Chars system_folder(Chars path) {
  while (!path.empty() && !path.ends_with("/")) --path.size;
  return path;
}

bool is_same_file(const struct stat& a, const struct stat& b) { return a.st_dev == b.st_dev && a.st_ino == b.st_ino; }

/// The descriptor that a path such as `/dev/fd/3` names, or -1.
int named_descriptor(Chars path) {
  const Chars folder = system_folder(path);
  TextBuffer name;
  struct stat own = {};
  struct stat descriptors = {};
  if (!is_digit(path[folder.size]) || set_path(name, folder, ".") != 0 || stat(name.data(), &own) != 0 ||
      stat("/dev/fd/.", &descriptors) != 0 || !is_same_file(own, descriptors)) {
    return -1;
  }
  return static_cast<int>(strtol(path.data + folder.size, nullptr, 10));
}

/// Gives the name that the last link leads to, whether or not such a file exists.
int follow_links(const char* path, TextBuffer& target) {
  if (const int error = set_path(target, "", path)) return error;
  for (int count = 0; count < kMostLinks; ++count) {
    char link[4096];
    const ssize_t size = named_descriptor(target.view()) < 0 ? readlink(target.data(), link, sizeof link) : -1;
    if (size < 0) return 0;
    target.truncate(link[0] == '/' ? 0 : system_folder(target.view()).size);
    if ((target << Chars(link, static_cast<size_t>(size))).terminated(nullptr) == nullptr) return ENOMEM;
  }
  return ELOOP;
}

/// The descriptor by which this process already writes to a plain file, or -1. Replacing the file would lose what else
/// is written there.
int descriptor_writing_to(const char* path, const struct stat& file) {
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; ++descriptor) {
    struct stat own = {};
    if (fstat(descriptor, &own) == 0 && is_same_file(own, file)) return descriptor;
  }
  TextBuffer target;
  return follow_links(path, target) == 0 ? named_descriptor(target.view()) : -1;
}

int sync_to_disk(int descriptor) { return fsync(descriptor) == 0 || errno == EINVAL ? 0 : last_file_error(); }

int write_all(int descriptor, Chars contents) {
  // Passing the limit of `ulimit -f` would raise a signal that ends the process.
  struct stat file = {};
  struct rlimit limit = {};
  if (fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
      static_cast<rlim_t>(file.st_size) + contents.size > limit.rlim_cur) {
    return EFBIG;
  }
  while (!contents.empty()) {
    const ssize_t count = write(descriptor, contents.data, contents.size);
    if (count < 0) return last_file_error();
    contents = contents.from(static_cast<size_t>(count));
  }
  return sync_to_disk(descriptor);
}

/// Returns `error`, or else that of closing.
int close_after(int descriptor, int error) { return close(descriptor) == 0 || error != 0 ? error : last_file_error(); }

int write_to_stream(const char* path, Chars contents) {
  (void)fflush(stdout);
  struct stat file = {};
  const int own = stat(path, &file) == 0 ? descriptor_writing_to(path, file) : -1;
  if (own >= 0) return write_all(own, contents);
  const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
  return descriptor < 0 ? last_file_error() : close_after(descriptor, write_all(descriptor, contents));
}

/// Only root may give a file away, and others only to a group of theirs. What the old group could do is not granted to
/// another.
void inherit_access(int descriptor, const struct stat& old, bool is_executable) {
  mode_t mode = old.st_mode & 0777;
  if (fchown(descriptor, old.st_uid, old.st_gid) != 0 && fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) != 0) {
    mode &= 0707 | (mode & 07) << 3;
  }
  (void)fchmod(descriptor, is_executable ? mode | (mode & 0444) >> 2 : mode);  // Some file systems have no modes.
}

/// Writes a new file in the same folder as `target`, under a name that no other writer holds.
int write_beside(const TextBuffer& target, Chars contents, bool is_executable, TextBuffer& name) {
  const Chars folder = system_folder(target.view());
  struct stat old = {};
  const bool exists = stat(target.data(), &old) == 0;
  const mode_t mode = exists ? 0600 : is_executable ? 0777 : 0666;
  const auto fill = [&](int descriptor) {
    if (exists) inherit_access(descriptor, old, is_executable);
    return write_all(descriptor, contents);
  };
#ifdef O_TMPFILE
  // The file gets its name only once it is complete, so a writer that is killed leaves nothing behind.
  TextBuffer path;
  const int nameless =
      set_path(path, folder, ".") == 0 ? open(path.data(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode) : -1;
  if (nameless >= 0) {
    path.clear();
    const char* source = (path << "/proc/self/fd/" << nameless).terminated("");
    const auto give_name = [&](const char* free_name) {
      if (linkat(AT_FDCWD, source, AT_FDCWD, free_name, AT_SYMLINK_FOLLOW) == 0) return 0;
      return errno == EEXIST ? EEXIST : ENOTSUP;
    };
    int error = fill(nameless);
    if (error == 0) error = take_free_name(folder, name, give_name);
    error = close_after(nameless, error);
    if (error != ENOTSUP) return error;
  }
#endif
  int descriptor = -1;
  const int error = take_free_name(folder, name, [&](const char* free_name) {
    descriptor = open(free_name, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode);
    return descriptor < 0 ? last_file_error() : 0;
  });
  return error != 0 ? error : close_after(descriptor, fill(descriptor));
}

/// A rename is a change to the folder. One that may not be read cannot be synced.
int sync_folder_of(const TextBuffer& target) {
  TextBuffer folder;
  if (const int error = set_path(folder, system_folder(target.view()), ".")) return error;
  const int descriptor = open(folder.data(), O_RDONLY | O_CLOEXEC);
  return descriptor < 0 ? 0 : close_after(descriptor, sync_to_disk(descriptor));
}

int check_writable(const char* path) { return access(path, W_OK) == 0 || errno == ENOENT ? 0 : last_file_error(); }

#else  // Standard C knows nothing of links, devices or owners.

int follow_links(const char* path, TextBuffer& target) { return set_path(target, "", path); }

int write_beside(const TextBuffer& target, Chars contents, bool /*is_executable*/, TextBuffer& name) {
  FILE* file = nullptr;
  int error = take_free_name(folder_of(target.view()), name, [&](const char* free_name) {
    // The C library of Windows has no "x".
    if (FILE* taken = fopen(free_name, "rb")) return fclose(taken) == 0 ? EEXIST : EIO;
    file = fopen(free_name, "wb");
    return file == nullptr ? last_file_error() : 0;
  });
  if (error != 0) return error;
  if (fwrite(contents.data, 1, contents.size, file) != contents.size) error = last_file_error();
  return fclose(file) == 0 || error != 0 ? error : last_file_error();
}

int sync_folder_of(const TextBuffer& /*target*/) { return 0; }
int check_writable(const char* /*path*/) { return 0; }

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

bool is_stream([[maybe_unused]] const char* path) {
#ifdef REL_POSIX
  struct stat file = {};
  if (stat(path, &file) != 0 || S_ISDIR(file.st_mode)) return false;
  return !S_ISREG(file.st_mode) || descriptor_writing_to(path, file) >= 0;
#else
  return false;
#endif
}

Replacement::~Replacement() {
  if (!temporary_.empty()) (void)remove(temporary_.data());
}

int Replacement::write(const char* path, Chars contents, bool is_executable) {
#ifdef REL_POSIX
  if (is_stream(path)) return write_to_stream(path, contents);
#endif
  const int error = follow_links(path, target_);
  return error != 0 ? error : write_beside(target_, contents, is_executable, temporary_);
}

int Replacement::commit() {
  if (temporary_.empty()) return 0;
#ifdef _WIN32  // There, `rename` does not replace a file.
  constexpr unsigned long kReplaceAndFlush = 0x1 | 0x8;
  if (MoveFileExA(temporary_.data(), target_.data(), kReplaceAndFlush) == 0) return EACCES;
#else
  if (rename(temporary_.data(), target_.data()) != 0) return last_file_error();
#endif
  temporary_.clear();
  return sync_folder_of(target_);
}

int write_file(const char* path, Chars contents) {
  Replacement file;
  int error = is_stream(path) ? 0 : check_writable(path);
  if (error == 0) error = file.write(path, contents);
  return error != 0 ? error : file.commit();
}

}  // namespace rel
