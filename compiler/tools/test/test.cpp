// `relc test`: runs `test` blocks.
#include "compiler/tools/common/input.h"
#include "compiler/tools/test/runner.h"

namespace relc {
namespace {

struct TestOptions {
  std::vector<std::string> files;
  std::string filter;
  EngineChoice engine;
};

ExitStatus test_files(const TestOptions& options) {
  TestRunner runner;
  bool all_compile = true;
  for (const std::string& path : options.files) {
    if (const std::shared_ptr<const Program> program = compile_and_report(path)) {
      runner.run(*load_rules(program, options.engine.rules_options()), options.filter);
    } else {
      all_compile = false;
    }
  }
  return runner.finish() && all_compile ? ExitStatus::Success : ExitStatus::Failure;
}

}  // namespace

Command test_command() {
  auto options = std::make_shared<TestOptions>();
  return {"test", "Run `test` blocks",
          options->engine.after({
              {.names = "FILE", .help = "Source files", .texts = &options->files, .required = true},
              {.names = "--filter",
               .help = "Run only the tests whose names contain this",
               .text = &options->filter,
               .value_name = "TEXT"},
          }),
          [options] { return test_files(*options); }};
}

}  // namespace relc
