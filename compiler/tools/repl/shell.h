// The REPL's loop: gathers lines into entries, and carries out the commands that the console lacks.
#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/tools/repl/session.h"

namespace relc::repl {

class Shell {
 public:
  /// The session has started. `interrupt` is the flag that its rules poll.
  Shell(Session& session, std::atomic<int32_t>& interrupt) : session_(session), interrupt_(interrupt) {}

  /// Answers standard input to its end. Returns whether there was an error or a fault.
  bool run();

 private:
  struct Command {
    std::string_view name;
    std::string_view operands;
    std::string_view help;  ///< Empty if the console's help has it.
    rel::Answer (*run)(Shell& shell, std::string_view operands);
  };

  static const std::vector<Command>& commands();
  static std::vector<std::string_view> command_names();
  template <typename Action>
  rel::Answer carry_out(Action action);
  rel::Answer reload_saved_files();
  rel::Answer enter(std::string_view entry);
  rel::Answer reload(std::string_view operands);
  rel::Answer explain(std::string_view name) const;
  rel::Answer test(std::string_view filter) const;
  rel::Answer watch(std::string_view expression);
  rel::Answer unwatch(std::string_view expression);
  rel::Answer help();
  void show_watches();

  Session& session_;
  std::atomic<int32_t>& interrupt_;
  std::vector<std::string> watches_;
  bool has_failed_ = false;
};

}  // namespace relc::repl
