// `relc run`: the console, on the JIT or the interpreter.
#include "compiler/tools/common/input.h"
#include "runtime/console/main.h"

namespace relc {
namespace {

struct RunOptions {
  std::string file;
  std::string script = "-";
  bool trace = false;
  WorldChoice world;
  EngineChoice engine;
};

void write_trace_line(std::string_view line) {
  std::fflush(stdout);
  write_to(stderr, concat("trace: ", line, '\n'));
}

ExitStatus run_game(const RunOptions& options) {
  const std::shared_ptr<const Program> program = compile_and_report(options.file);
  if (program == nullptr) return ExitStatus::Failure;
  RulesOptions rules_options = options.engine.rules_options();
  if (options.trace) rules_options.trace = write_trace_line;
  const std::unique_ptr<Rules> rules = load_rules(program, rules_options);
  const World world = rules->make_blank();
  if (world == nullptr) return fail_with("there is no memory for a world");
  rel::ConsoleOptions console = options.world.console_options();
  console.script = options.script.c_str();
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
               .help = "Show each call, write and print on standard error; runs on the interpreter",
               .flag = &options->trace},
          })),
          [options] { return run_game(*options); }};
}

}  // namespace relc
