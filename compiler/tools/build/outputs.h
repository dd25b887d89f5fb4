// Writes the files of one build: all of them, or none.
#pragma once

#include <string>
#include <vector>

#include "compiler/base/source.h"

namespace relc {

struct OutputFile {
  std::string path;
  std::string bytes;
  bool is_executable = false;
};

/// Such as /dev/null or a pipe, which is written to and never replaced.
bool is_device(const std::string& path);

/// Returns the cause of a failure, or an empty string. It never overwrites one of `sources`.
[[nodiscard]] std::string write_outputs(const std::vector<OutputFile>& files, const SourceSet& sources);

/// A rule in make's syntax, by which `target` depends on each source file.
std::string dependency_rule(const std::string& target, const SourceSet& sources);

}  // namespace relc
