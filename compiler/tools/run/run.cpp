// `relc run`: the console, on the JIT or the interpreter.
#include "compiler/base/runtime_text.h"
#include "compiler/driver/why.h"
#include "compiler/interp/tracer.h"
#include "compiler/tools/common/input.h"
#include "runtime/console/main.h"

namespace relc {
namespace {

struct RunOptions {
  std::string file;
  std::string script = "-";
  std::string trace = "false";  ///< Or "true", or what to follow.
  WorldChoice world;
  EngineChoice engine;
};

void write_trace_line(std::string_view line) {
  std::fflush(stdout);
  write_to(stderr, concat("trace: ", line, '\n'));
}

/// Adds `:why` to the console.
struct LineRunner {
  rel::Answer run(rel::Console& console, std::string_view line, rel::TextBuffer& out) {
    if (LastFailure::is_question(line)) {
      return failure.answer(
          [&](std::string_view failed, std::string* answer) {
            return explain_line(program, world, {.is_asked = true}, failed, answer);
          },
          out);
    }
    const rel::Answer answer = console.run(to_chars(line), out);
    failure.note(line, answer, view_of(out.view()));
    if (answer != rel::Answer::Fault || !explains_faults || ++faults > kMostFaultsExplained) return answer;
    write_to(stdout, view_of(out.view()));
    std::fflush(stdout);
    out.clear();
    write_to(stderr, explain_line(program, world, {}, line));
    return answer;
  }

  /// Each costs a copy of the world.
  static constexpr int64_t kMostFaultsExplained = 10;

  const Program& program;
  const rel::Engine& world;
  bool explains_faults;
  int64_t faults = 0;
  LastFailure failure;
};

ExitStatus run_game(const RunOptions& options) {
  const std::shared_ptr<const Program> program = compile_and_report(options.file);
  if (program == nullptr) return ExitStatus::Failure;
  RulesOptions rules_options = options.engine.rules_options();
  const bool is_flag = options.trace == "true" || options.trace == "false";
  if (options.trace != "false") rules_options.trace = write_trace_line;
  if (!is_flag) rules_options.trace_focus = options.trace;
  const std::unique_ptr<Rules> rules = load_rules(program, rules_options);
  if (!is_flag && !interp::can_focus_on(rules->schema(), options.trace)) {
    fail_with(concat("--trace=", options.trace, " is no global, kind, field, transaction or #id of these rules"));
    return ExitStatus::Usage;
  }
  const World world = rules->make_blank();
  if (world == nullptr) return fail_with("there is no memory for a world");
  rel::ConsoleOptions console = options.world.console_options();
  console.script = options.script.c_str();
  LineRunner runner{*program, *world, /*explains_faults=*/!rules_options.trace};
  console.user = &runner;
  console.run_line = [](void* user, rel::Console& own, rel::Chars line, rel::TextBuffer& out) {
    return static_cast<LineRunner*>(user)->run(own, view_of(line), out);
  };
  return static_cast<ExitStatus>(rel::run_console(*world, console));
}

}  // namespace

Command run_command() {
  auto options = std::make_shared<RunOptions>();
  return {"run", "Play a game at the console",
          options->engine.after(options->world.after({
              {.names = "FILE", .help = "The rules", .text = &options->file, .required = true},
              {.names = "SCRIPT", .help = "Console commands, or - for standard input", .text = &options->script},
              {.names = "--trace",
               .help = "Show each call, write and print on standard error; with =NAME, those that touch it",
               .flag_text = &options->trace},
          })),
          [options] { return run_game(*options); }};
}

}  // namespace relc
