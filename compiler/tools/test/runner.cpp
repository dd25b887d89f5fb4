// Runs `test` blocks, and prints what they print and each failure.
#include "compiler/tools/test/runner.h"
#include "compiler/driver/why.h"

#include "compiler/tools/common/input.h"
#include "runtime/engine/world.h"
#include "runtime/text/format.h"

namespace relc {
namespace {

/// What the last call printed. Its events are for a host, and a test has none.
std::string printed_text(const rel::Engine& world) {
  rel::TextBuffer text;
  const rel::Words output = world.output();
  for (size_t at = 0, size = 0; at < output.size; at += size) {
    size = 1 + rel::output_item_words(world.schema(), output.data[at]);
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

/// Returns how it failed, or nothing. `why` is then given the lines that explain it.
std::string run_one_test(const Rules& rules, int32_t test, std::string& why) {
  const World world = rules.make_blank();
  if (world == nullptr) return "fault: out of memory";
  const bool is_set_up = rel::start_world(*world, 0) == rel::Status::Ok;
  if (is_set_up && world->call(test, rel::CallMode::Commit, nullptr, nullptr) == rel::Status::Ok) {
    write_to(stdout, printed_text(*world));
    return "";
  }
  why = explain_failure(rules.program(), *world, {}, [&](rel::Engine& copy) {
    copy.call(is_set_up ? test : copy.schema().setup, rel::CallMode::Commit, nullptr, nullptr);
  });
  return concat(is_set_up ? "" : "the world could not be set up: ", failure_text(*world));
}

}  // namespace

void TestRunner::run(const Rules& rules, std::string_view filter) {
  const Program& program = rules.program();
  for (size_t index = 0; index < program.functions.size(); ++index) {
    const Function& test = program.functions[index];
    if (test.kind != FunctionKind::Test || test.name.find(filter) == std::string::npos) continue;
    std::string why;
    const std::string failure = run_one_test(rules, static_cast<int32_t>(index), why);
    ++(failure.empty() ? passed_ : failed_);
    if (failure.empty()) continue;
    const Span at = test.name_span;
    write_to(stdout, concat("FAILED \"", test.name, "\" (", program.sources->file(at.file).path, ':',
                            program.sources->line(at), ")\n  ", failure, '\n'));
    std::fflush(stdout);
    write_to(stderr, why);
  }
}

bool TestRunner::finish() const {
  write_to(stdout, concat(passed_, " passed, ", failed_, " failed\n"));
  return failed_ == 0;
}

}  // namespace relc
