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

/// Returns the cause of a failure, or an empty string. It never overwrites one of `sources`.
[[nodiscard]] std::string write_outputs(const std::vector<OutputFile>& files, const SourceSet& sources);

}  // namespace relc
