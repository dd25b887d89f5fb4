// Parses the command line and runs one command.
#include <pthread.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/tools/command.h"
#include "runtime/console/main.h"
#include "runtime/text/number.h"

namespace relc {
namespace {

/// Numbers are read as the console reads them: the library's own conversion takes `010` for octal, and saturates.
void store_number(const Option& option, const std::string& text) {
  if (option.bits != nullptr) {
    if (rel::parse_seed(to_chars(text), *option.bits)) return;
    throw CLI::ValidationError(option.names, concat('`', text, "` is not a whole number of 64 bits"));
  }
  int64_t value = 0;
  const bool is_whole = rel::parse_number(to_chars(text), rel::ValueKind::Int, value) == rel::Parsed::Ok;
  if (!is_whole || value < option.min || value > option.max) {
    throw CLI::ValidationError(option.names,
                               concat('`', text, "` is not a whole number from ", option.min, " to ", option.max));
  }
  *option.integer = value;
}

CLI::Option* bind_variable(CLI::App& parser, const Option& option) {
  if (option.flag != nullptr) return parser.add_flag(option.names, *option.flag, option.help);
  if (option.flag_text != nullptr) return parser.add_flag(option.names, *option.flag_text, option.help);
  if (option.texts != nullptr) return parser.add_option(option.names, *option.texts, option.help);
  if (option.list != nullptr) {
    return parser.add_option(option.names, *option.list, option.help)->delimiter(',')->allow_extra_args(false);
  }
  if (option.each != nullptr)
    return parser.add_option(option.names, *option.each, option.help)->allow_extra_args(false);
  if (option.text != nullptr) return parser.add_option(option.names, *option.text, option.help);
  return parser.add_option_function<std::string>(
      option.names, [&option](const std::string& text) { store_number(option, text); }, option.help);
}

void add_option(CLI::App& parser, const Option& option) {
  CLI::Option* added = bind_variable(parser, option)->required(option.required)->type_name(option.value_name);
  if (option.texts == nullptr && option.list == nullptr && option.each == nullptr && added->nonpositional())
    added->take_last();
  if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
  if (option.given != nullptr) added->each([&option](const std::string&) { *option.given = true; });
}

ExitStatus run_on_large_stack(const Command& command) {
  struct Job {
    const Command& command;
    ExitStatus status = ExitStatus::Failure;
  } job{command};
  const auto run = [](void* argument) -> void* {
    Job& job = *static_cast<Job*>(argument);
    try {
      job.status = job.command.run();
    } catch (const std::bad_alloc&) {
      std::fputs("relc: error: out of memory\n", stderr);
    } catch (const std::exception& bug) {
      std::fprintf(stderr, "relc: internal error: %s\n", bug.what());
    }
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kCommandStackBytes);
  pthread_t thread{};
  if (pthread_create(&thread, &attributes, run, &job) == 0) {
    // Ctrl-C must interrupt the command's own system calls.
    sigset_t signals;
    sigfillset(&signals);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    pthread_join(thread, nullptr);
  } else {
    run(&job);  // The address space is limited, and an ordinary stack serves ordinary programs.
  }
  pthread_attr_destroy(&attributes);
  return job.status;
}

/// A full disk must not look like success.
ExitStatus flush_results(ExitStatus status) {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  std::fputs("relc: error: cannot write to standard output\n", stderr);
  return ExitStatus::Failure;
}

std::string no_such_command(std::string_view word, const std::vector<Command>& commands) {
  std::vector<std::string_view> names;
  for (const Command& command : commands) names.emplace_back(command.name);
  const std::string_view nearest = word.ends_with(".rel") ? "run" : nearest_name(word, names);
  return concat("there is no command `", word, '`',
                nearest.empty() ? "" : concat("; did you mean `relc ", nearest, "`?"));
}

ExitStatus run_command_line(int argc, char** argv) {
  const std::vector<Command> commands = all_commands();
  CLI::App parser("An ahead-of-time compiler for game rules.", "relc");
  parser.set_version_flag("--version", "relc " RELC_VERSION);
  parser.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App* subcommand = parser.add_subcommand(command.name, command.summary);
    for (const Option& option : command.options) add_option(*subcommand, option);
  }

  try {
    parser.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return static_cast<ExitStatus>(parser.exit(error));
    const auto chosen = parser.get_subcommands();
    const std::string name = chosen.empty() ? "relc" : "relc " + chosen.front()->get_name();
    const std::string cause = chosen.empty() && argv[1][0] != '-' ? no_such_command(argv[1], commands) : error.what();
    std::fprintf(stderr, "relc: error: %s\nSee '%s --help'.\n", cause.c_str(), name.c_str());
    return ExitStatus::Usage;
  }
  for (const Command& command : commands) {
    if (parser.got_subcommand(command.name)) return flush_results(run_on_large_stack(command));
  }
  std::fputs(parser.help().c_str(), stderr);
  return ExitStatus::Usage;
}

}  // namespace
}  // namespace relc

int main(int argc, char** argv) {
  // As in `relc run game.rel | head`: end quietly when the reader has gone, whatever the parent process had set.
  std::signal(SIGPIPE, SIG_DFL);
  return static_cast<int>(relc::run_command_line(argc, argv));
}
