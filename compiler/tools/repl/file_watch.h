// Notices when a source file is saved.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>

#include "compiler/base/source.h"

namespace relc::repl {

class FileWatch {
 public:
  /// Call it before the files are read, so that a save during the reading still counts.
  void accept_changes();
  /// Watches these files too.
  void add(const SourceSet& sources);
  /// Waits a moment first if so, until the editor has finished writing.
  bool has_changes() const;

 private:
  using Stamp = std::array<int64_t, 4>;
  using Stamps = std::map<std::string, Stamp>;

  static Stamp stamp_of(const std::string& path);
  Stamps present_stamps() const;

  Stamps stamps_;
};

}  // namespace relc::repl
