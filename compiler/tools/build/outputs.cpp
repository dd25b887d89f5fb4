// Stages each file beside its destination, and renames them once all are written.
#include "compiler/tools/build/outputs.h"

#include <cerrno>
#include <cstring>

#include "compiler/base/files.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "runtime/text/file.h"

namespace relc {
namespace {

std::string cannot_write(const OutputFile& file, std::string_view cause) {
  return concat("cannot write ", file.path, ": ", cause);
}

}  // namespace

std::string write_outputs(const std::vector<OutputFile>& files, const SourceSet& sources) {
  std::vector<rel::Replacement> staged(files.size());
  for (size_t index = 0; index < files.size(); ++index) {
    const OutputFile& file = files[index];
    if (is_source_file(file.path, sources)) return cannot_write(file, "it is a source file of these rules");
    const int error = is_folder(file.path)
                          ? EISDIR
                          : staged[index].write(file.path.c_str(), to_chars(file.bytes), file.is_executable);
    if (error != 0) return cannot_write(file, std::strerror(error));
  }
  for (size_t index = 0; index < files.size(); ++index) {
    if (const int error = staged[index].commit()) return cannot_write(files[index], std::strerror(error));
  }
  return "";
}

}  // namespace relc
