// `relc test`: runs `test` blocks.
#include "compiler/tools/common/input.h"
#include "runtime/engine/world.h"
#include "runtime/text/format.h"

namespace relc {
namespace {

struct TestOptions {
  std::vector<std::string> files;
  std::string filter;
  EngineChoice engine;
};

struct TestCounts {
  int64_t passed = 0;
  int64_t failed = 0;
};

/// What the last call printed. Its events are for a host, and a test has none.
std::string printed_text(const rel::Engine& world) {
  rel::TextBuffer text;
  const rel::Words output = world.output();
  for (size_t at = 0, size = 0; at < output.size; at += size) {
    size = 1 + rel::record_words(world.schema(), output.data[at]);
    if (!rel::is_event_tag(output.data[at])) rel::write_output(text, world.schema(), {output.data + at, size});
  }
  return text.terminated();
}

std::string failure_text(const rel::Engine& world) {
  rel::TextBuffer text;
  const rel::Failure failure = world.failure();
  const rel::Site site = failure.site;
  if (site.cause() == rel::Cause::Expectation) {
    rel::write_reason(text, world.schema(), failure);
    text << " (" << world.schema().files[site.file()] << ':' << site.line() << ')';
  } else {
    rel::write_failure(text, world.schema(), failure);
  }
  return text.terminated();
}

/// Returns why it failed, or nothing.
std::string run_one_test(const Rules& rules, int32_t test) {
  const World world = rules.make_blank();
  if (world == nullptr) return "fault: out of memory";
  if (rel::start_world(*world, 0) != rel::Status::Ok) return "the world could not be set up: " + failure_text(*world);
  if (world->call(test, rel::CallMode::Commit, nullptr, nullptr) != rel::Status::Ok) return failure_text(*world);
  write_to(stdout, printed_text(*world));
  return "";
}

void run_tests_of(const Rules& rules, std::string_view filter, TestCounts& counts) {
  const Program& program = rules.program();
  for (size_t index = 0; index < program.functions.size(); ++index) {
    const Function& test = program.functions[index];
    if (test.kind != FunctionKind::Test || test.name.find(filter) == std::string::npos) continue;
    const std::string failure = run_one_test(rules, static_cast<int32_t>(index));
    ++(failure.empty() ? counts.passed : counts.failed);
    if (failure.empty()) continue;
    const Span at = test.name_span;
    write_to(stdout, concat("FAILED \"", test.name, "\" (", program.sources->file(at.file).path, ':',
                            program.sources->line(at), ")\n  ", failure, '\n'));
  }
}

ExitStatus test_files(const TestOptions& options) {
  TestCounts counts;
  bool all_compile = true;
  for (const std::string& path : options.files) {
    if (const std::shared_ptr<const Program> program = compile_and_report(path)) {
      run_tests_of(*load_rules(program, options.engine.rules_options()), options.filter, counts);
    } else {
      all_compile = false;
    }
  }
  write_to(stdout, concat(counts.passed, " passed, ", counts.failed, " failed\n"));
  return all_compile && counts.failed == 0 ? ExitStatus::Success : ExitStatus::Failure;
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
