// Stages each file beside its destination, and renames them once all are written.
#include "compiler/tools/build/outputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "compiler/base/files.h"
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"

namespace relc {
namespace {

std::string cannot_write(const OutputFile& file, std::string_view cause) {
  return concat("cannot write ", file.path, ": ", cause);
}

std::string_view reason_to_keep(const std::string& path, const SourceSet& sources) {
  struct stat status = {};
  if (stat(path.c_str(), &status) != 0) return "";
  if (S_ISDIR(status.st_mode)) return std::strerror(EISDIR);
  return is_source_file(path, sources) ? "it is a source file of these rules" : "";
}

std::string escaped_for_make(std::string_view path) {
  std::string text;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

}  // namespace

bool is_device(const std::string& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

std::string write_outputs(const std::vector<OutputFile>& files, const SourceSet& sources) {
  struct Staged {
    const OutputFile& file;
    std::string from;
    std::string to;
  };
  std::vector<Staged> staged;
  std::string error;
  for (const OutputFile& file : files) {
    std::string cause(reason_to_keep(file.path, sources));
    if (cause.empty() && is_device(file.path)) {
      cause = write_file(file.path, file.bytes);
    } else if (cause.empty()) {
      const std::string destination = canonical_path(file.path);
      staged.push_back({file, concat(destination, ".relc", getpid()), destination});
      cause = write_file(staged.back().from, file.bytes, file.is_executable);
    }
    if (cause.empty()) continue;
    error = cannot_write(file, cause);
    break;
  }
  for (const Staged& move : staged) {
    if (error.empty() && std::rename(move.from.c_str(), move.to.c_str()) != 0) {
      error = cannot_write(move.file, std::strerror(errno));
    }
    if (!error.empty()) unlink(move.from.c_str());
  }
  return error;
}

std::string dependency_rule(const std::string& target, const SourceSet& sources) {
  std::string rule = escaped_for_make(target) + ":";
  for (int32_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources.file(index);
    if (!file.is_standard_library) append(rule, " \\\n  ", escaped_for_make(canonical_path(file.path)));
  }
  return rule + "\n";
}

}  // namespace relc
