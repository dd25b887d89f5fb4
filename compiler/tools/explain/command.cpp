// `relc explain`.
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/explain/explain.h"

namespace relc {
namespace {

struct ExplainOptions {
  std::string file;
  std::string name;
  std::string html;
  bool json = false;
  PassChoice passes;
};

ExitStatus run_explain(const ExplainOptions& options) {
  const std::shared_ptr<const Program> program = compile_and_report(options.file);
  if (program == nullptr) return ExitStatus::Failure;
  const explain::Explained explained = explain::explain_rules(*program, options.name, options.passes.options());
  if (!explained.error.empty()) return fail_with(concat(options.file, ": ", explained.error));
  if (!options.html.empty()) {
    const std::string error = write_report(options.html, explanation_page(*program, explained), *program->sources);
    if (!error.empty()) return fail_with(error);
  }
  if (options.json) {
    write_to(stdout, explanation_json(*program, explained));
  } else if (options.html.empty()) {
    write_to(stdout, explanation_text(*program, explained));
  }
  return ExitStatus::Success;
}

}  // namespace

Command explain_command() {
  auto options = std::make_shared<ExplainOptions>();
  return {"explain", "Show a transaction's matrices, their product and the code that is left",
          options->passes.after(
              {{.names = "FILE", .help = "The rules", .text = &options->file, .required = true},
               {.names = "NAME",
                .help = "A transaction, function or formula; without it, every transaction",
                .text = &options->name},
               {.names = "--html", .help = "Write a page instead", .text = &options->html, .value_name = "OUT"},
               {.names = "--json", .help = "Print JSON", .flag = &options->json}}),
          [options] { return run_explain(*options); }};
}

}  // namespace relc
