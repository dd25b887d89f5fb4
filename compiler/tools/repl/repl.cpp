// `relc repl`: the console, plus any expression, statement or declaration, undo and hot reload.
#include <csignal>

#include "compiler/tools/common/input.h"
#include "compiler/tools/repl/line_reader.h"
#include "compiler/tools/repl/shell.h"

namespace relc {
namespace {

struct ReplOptions {
  std::string file;
  WorldChoice world;
  EngineChoice engine;
};

std::atomic<int32_t> interrupt_flag;

/// Without `SA_RESTART`, so that waiting for a key ends too.
void raise_flag_on_ctrl_c() {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupt_flag = 1; };
  sigaction(SIGINT, &action, nullptr);
}

ExitStatus run_repl(const ReplOptions& options) {
  RulesOptions rules_options = options.engine.rules_options();
  rules_options.interrupt = &interrupt_flag;
  repl::Session session(options.file, rules_options);
  if (!session.start(options.world.console_options())) return ExitStatus::Failure;
  raise_flag_on_ctrl_c();
  const bool has_failed = repl::Shell(session, interrupt_flag).run();
  return has_failed && !repl::is_interactive() ? ExitStatus::Failure : ExitStatus::Success;
}

}  // namespace

Command repl_command() {
  auto options = std::make_shared<ReplOptions>();
  return {"repl", "Try out rules, and change them under a live world",
          options->engine.after(options->world.after({{.names = "FILE", .help = "The rules", .text = &options->file}})),
          [options] { return run_repl(*options); }};
}

}  // namespace relc
