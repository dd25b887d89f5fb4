// `relc analyze`: conserved quantities, sources, sinks and profit loops.
#include "compiler/tools/analyze/output.h"
#include "compiler/tools/common/input.h"

namespace relc {
namespace {

struct AnalyzeOptions {
  std::string file;
  std::string html;
  bool json = false;
};

ExitStatus analyze_file(const AnalyzeOptions& options) {
  const std::shared_ptr<const Program> program = compile_and_report(options.file);
  if (program == nullptr) return ExitStatus::Failure;
  const analyze::Economy economy = analyze::study_economy(*program);
  write_to(stdout, options.json ? economy_json(economy) : economy_text(economy));
  if (options.html.empty()) return ExitStatus::Success;
  const SourceSet& sources = *program->sources;
  const std::string error = write_report(options.html, economy_page(economy, sources.file(0).base_name()), sources);
  return error.empty() ? ExitStatus::Success : fail_with(error);
}

}  // namespace

Command analyze_command() {
  auto options = std::make_shared<AnalyzeOptions>();
  return {
      "analyze",
      "Find conserved quantities, sources, sinks and profit loops",
      {{.names = "FILE", .help = "The rules", .text = &options->file, .required = true},
       {.names = "--html", .help = "Write a page that draws the economy", .text = &options->html, .value_name = "OUT"},
       {.names = "--json", .help = "Print JSON", .flag = &options->json}},
      [options] { return analyze_file(*options); }};
}

}  // namespace relc
