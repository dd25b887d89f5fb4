// `relc check`: diagnostics and proofs only.
#include "compiler/base/json.h"
#include "compiler/base/render.h"
#include "compiler/tools/common/input.h"

namespace relc {
namespace {

struct CheckOptions {
  std::vector<std::string> files;
  bool json = false;
};

ExitStatus check_files(const CheckOptions& options) {
  int64_t errors = 0;
  int64_t warnings = 0;
  JsonWriter json;
  json.begin_object().key("diagnostics").begin_array();
  for (const std::string& path : options.files) {
    const Compilation compilation = compile_file(path);
    if (!options.json) report_diagnostics(compilation);
    for (const Diagnostic& diagnostic : compilation.diagnostics.all()) {
      ++(diagnostic.severity == Severity::Error ? errors : warnings);
      if (options.json) write_json(json, diagnostic, *compilation.sources);
    }
  }
  json.end_array().key("errors").integer(errors).key("warnings").integer(warnings).end_object();
  if (options.json) write_to(stdout, json.text() + "\n");
  return errors == 0 ? ExitStatus::Success : ExitStatus::Failure;
}

}  // namespace

Command check_command() {
  auto options = std::make_shared<CheckOptions>();
  return {"check",
          "Report errors and warnings, and prove each `conserve`",
          {{.names = "FILE", .help = "Source files", .texts = &options->files, .required = true},
           {.names = "--json", .help = "Print the diagnostics as JSON", .flag = &options->json}},
          [options] { return check_files(*options); }};
}

}  // namespace relc
