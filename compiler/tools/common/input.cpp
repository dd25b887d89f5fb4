// What the commands that take a source file have in common.
#include "compiler/tools/common/input.h"

#include <unistd.h>

#include "compiler/base/render.h"

namespace relc {

void write_to(std::FILE* stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stream);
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

std::vector<Option> EngineChoice::after(std::vector<Option> options) {
  options.push_back({.names = "--engine",
                     .help = "Compile the rules, or run them on the reference interpreter",
                     .text = &engine_,
                     .value_name = "ENGINE",
                     .choices = {"jit", "interp"}});
  options.push_back(
      {.names = "-O", .help = "How far to optimise", .text = &level_, .value_name = "LEVEL", .choices = {"0", "2"}});
  return options;
}

RulesOptions EngineChoice::rules_options() const {
  return {.engine = engine_ == "jit" ? EngineKind::Jit : EngineKind::Interpreter, .optimise = level_ == "2"};
}

}  // namespace relc
