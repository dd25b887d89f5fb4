// `relc diff`: the slots in which two saves differ.
#include "compiler/base/files.h"
#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/diff/differences.h"
#include "runtime/save/save.h"

namespace relc {
namespace {

struct DiffOptions {
  std::string left;
  std::string right;
};

bool read_image(const std::string& path, rel::WorldImage& image) {
  const FileContents file = read_file(path, size_t{1} << 31);
  rel::Problem problem;
  if (file.ok() && rel::read_save(to_chars(file.text), nullptr, image, problem)) return true;
  const std::string_view cause = file.ok() ? view_of(problem.message()) : file.error;
  fail_with(concat("cannot read ", path, ": ", cause));
  return false;
}

ExitStatus diff_saves(const DiffOptions& options) {
  rel::WorldImage left;
  rel::WorldImage right;
  if (!read_image(options.left, left) || !read_image(options.right, right)) return ExitStatus::Failure;
  ExitStatus status = ExitStatus::Success;
  for_each_difference(left, right, [&](const Difference& difference) {
    const auto shown = [](std::string_view value) { return value.empty() ? "(absent)" : value; };
    write_to(stdout, concat(difference.slot, ": ", shown(difference.left), " -> ", shown(difference.right), '\n'));
    status = ExitStatus::Failure;
  });
  return status;
}

}  // namespace

Command diff_command() {
  auto options = std::make_shared<DiffOptions>();
  return {"diff",
          "List the slots in which two saves differ; the status is 1 if any does",
          {{.names = "SAVE", .help = "A save, binary or JSON", .text = &options->left, .required = true},
           {.names = "OTHER", .help = "The save to compare it with", .text = &options->right, .required = true}},
          [options] { return diff_saves(*options); }};
}

}  // namespace relc
