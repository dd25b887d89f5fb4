// `relc fmt`: rewrites files in the one style, or checks that they have it.
#include <algorithm>

#include "compiler/base/diagnostics/fmt.def"
#include "compiler/base/files.h"
#include "compiler/syntax/limits.h"
#include "compiler/tools/command.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/fmt/format.h"

namespace relc {
namespace {

constexpr std::string_view kStandardInput = "-";

struct FmtOptions {
  std::vector<std::string> paths;
  bool check = false;
};

void report_first_difference(const SourceFile& file, const std::string& formatted, Diagnostics& diagnostics) {
  if (file.text == formatted) {
    diagnostics.report(diag::kNotFormatted, {0, 0, 0})
        .help("`relc fmt` saves it as UTF-8, with LF line ends and no byte order mark");
    return;
  }
  const auto differs = std::mismatch(file.text.begin(), file.text.end(), formatted.begin(), formatted.end()).first;
  const auto offset = static_cast<uint32_t>(differs - file.text.begin());
  diagnostics.report(diag::kNotFormatted, {0, offset, offset})
      .label({0, offset, offset}, "the first difference")
      .help(concat("run `relc fmt ", file.path, '`'));
}

void format_file(const std::string& path, bool check, SourceSet& sources, Diagnostics& diagnostics) {
  const bool is_piped = path == kStandardInput;
  const FileContents contents = read_file(is_piped ? "/dev/stdin" : path, syntax::kMaxSourceBytes);
  std::string failure = contents.error;
  if (contents.ok()) {
    const int32_t file = sources.add(is_piped ? "<stdin>" : path, decode_text(contents.text));
    const std::optional<std::string> formatted = format_source(sources, file, diagnostics);
    if (!formatted) return;
    if (is_piped && !check) return write_to(stdout, *formatted);
    if (*formatted == contents.text) return;
    if (check) return report_first_difference(sources.file(file), *formatted, diagnostics);
    failure = write_file(path, *formatted);
  }
  if (!failure.empty()) diagnostics.report(diag::kCannotFormat, {}, path, failure);
}

ExitStatus format_paths(const FmtOptions& options) {
  ExitStatus status = ExitStatus::Success;
  for (const std::string& path : options.paths) {
    for (const std::string& file : is_folder(path) ? find_files(path, ".rel", true) : std::vector{path}) {
      const auto sources = std::make_shared<SourceSet>();
      Compilation result{.sources = sources};
      format_file(file, options.check, *sources, result.diagnostics);
      result.diagnostics.sort();
      report_diagnostics(result);
      if (result.diagnostics.has_errors()) status = ExitStatus::Failure;
    }
  }
  return status;
}

}  // namespace

Command fmt_command() {
  auto options = std::make_shared<FmtOptions>();
  return {"fmt",
          "Rewrite source files in the one style",
          {{.names = "FILE",
            .help = "Source files, folders of them, or - for standard input and output",
            .texts = &options->paths,
            .required = true},
           {.names = "--check", .help = "Change nothing, and fail if a file would change", .flag = &options->check}},
          [options] { return format_paths(*options); }};
}

}  // namespace relc
