// Notices when a source file is saved.
#include "compiler/tools/repl/file_watch.h"

#include <sys/stat.h>
#include <unistd.h>

#include "compiler/tools/repl/rulebook.h"

namespace relc::repl {

void FileWatch::accept_changes() { stamps_ = present_stamps(); }

void FileWatch::add(const SourceSet& sources) {
  for (int32_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources.file(index);
    if (!file.is_standard_library && file.path != kTypedName) stamps_.emplace(file.path, stamp_of(file.path));
  }
}

bool FileWatch::has_changes() const {
  constexpr int kQuietMicroseconds = 10'000;
  constexpr int kMostWaits = 100;
  Stamps seen = present_stamps();
  if (seen == stamps_) return false;
  for (int wait = 0; wait < kMostWaits; ++wait) {
    usleep(kQuietMicroseconds);
    Stamps next = present_stamps();
    if (next == seen) break;
    seen = std::move(next);
  }
  return true;
}

FileWatch::Stamp FileWatch::stamp_of(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {};
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_size, static_cast<int64_t>(status.st_ino)};
}

FileWatch::Stamps FileWatch::present_stamps() const {
  Stamps stamps = stamps_;
  for (auto& [path, stamp] : stamps) stamp = stamp_of(path);
  return stamps;
}

}  // namespace relc::repl
