// What the commands that take a source file have in common.
#include "compiler/tools/common/input.h"

#include <unistd.h>

#include "compiler/base/files.h"
#include "compiler/base/render.h"
#include "compiler/base/text.h"

namespace relc {

void write_to(std::FILE* stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stream);
}

ExitStatus fail_with(std::string_view message) {
  std::fflush(stdout);
  write_to(stderr, concat("relc: error: ", message, '\n'));
  return ExitStatus::Failure;
}

std::string write_report(const std::string& path, std::string_view contents, const SourceSet& sources) {
  const std::string cause =
      is_source_file(path, sources) ? "it is a source file of these rules" : write_file(path, contents);
  return cause.empty() ? cause : concat("cannot write ", path, ": ", cause);
}

bool is_source_file(const std::string& path, const SourceSet& sources) {
  const std::string canonical = canonical_path(path);
  for (int32_t index = 0; index < sources.size(); ++index) {
    if (canonical_path(sources.file(index).path) == canonical) return true;
  }
  return false;
}

void report_diagnostics(const Compilation& compilation) {
  std::fflush(stdout);
  write_to(stderr, render(compilation.diagnostics, *compilation.sources, wants_colour(STDERR_FILENO)));
}

std::shared_ptr<const Program> compile_and_report(const std::string& path) {
  const Compilation compilation = compile_file(path);
  report_diagnostics(compilation);
  return compilation.program;
}

std::vector<Option> PassChoice::after(std::vector<Option> options) {
  options.push_back({.names = "--verify-ir", .help = "Verify the IR after every pass", .flag = &passes_.verify});
  options.push_back({.names = "--print-after",
                     .help = "Print the IR on standard error after this pass",
                     .list = &passes_.print_after,
                     .value_name = "PASS",
                     .choices = printable_passes()});
  options.push_back({.names = "--disable-pass",
                     .help = "Leave out this pass of the optimiser",
                     .list = &passes_.disabled,
                     .value_name = "PASS",
                     .choices = optional_passes()});
  return options;
}

PassOptions PassChoice::options() const {
  PassOptions passes = passes_;
  passes.print = [](std::string_view text) {
    std::fflush(stdout);
    write_to(stderr, text);
  };
  return passes;
}

std::vector<Option> EngineChoice::after(std::vector<Option> options) {
  options.push_back({.names = "--engine",
                     .help = "Compile the rules, or run them on the reference interpreter",
                     .text = &engine_,
                     .value_name = "ENGINE",
                     .choices = {"jit", "interp"}});
  options.push_back({.names = "-O",
                     .help = "How far to optimise; by default, fully once a call has run for a while",
                     .text = &level_,
                     .value_name = "LEVEL",
                     .choices = {"0", "2"}});
  return passes_.after(std::move(options));
}

RulesOptions EngineChoice::rules_options() const {
  const PassOptions passes = passes_.options();
  return {.engine = engine_ == "jit" ? EngineKind::Jit : EngineKind::Interpreter,
          .optimise = level_ != "0",
          .start_with_drafts = level_.empty() && !passes.any(),
          .passes = passes};
}

std::vector<Option> WorldChoice::after(std::vector<Option> options) {
  options.push_back({.names = "--seed", .help = "Seed the random generator", .bits = &seed_, .value_name = "N"});
  options.push_back(
      {.names = "--load", .help = "Start from a save", .text = &save_, .value_name = "SAVE", .given = &has_save_});
  options.push_back({.names = "--drop", .help = "Give up what the rules cannot hold of the save", .flag = &drop_});
  return options;
}

rel::ConsoleOptions WorldChoice::console_options() const {
  return {.load = has_save_ ? save_.c_str() : nullptr, .seed = seed_, .drop = drop_};
}

}  // namespace relc
