// The REPL's loop: gathers lines into entries, and carries out the commands that the console lacks.
#include "compiler/tools/repl/shell.h"

#include <algorithm>
#include <new>

#include "compiler/tools/explain/explain.h"
#include "compiler/tools/repl/answers.h"
#include "compiler/tools/repl/completion.h"
#include "compiler/tools/repl/entry.h"
#include "compiler/tools/repl/line_reader.h"
#include "compiler/tools/test/runner.h"

namespace relc::repl {

using rel::Answer;

const std::vector<Shell::Command>& Shell::commands() {
  using Text = std::string_view;
  static const std::vector<Command> commands = {
      {"undo", "", "take back the last change or declaration",
       [](Shell& shell, Text) { return shell.session_.undo(); }},
      {"reload", "[--drop]", "read the rules again, as saving them does",
       [](Shell& shell, Text operands) { return shell.reload(operands); }},
      {"reset", "", "start a new world", [](Shell& shell, Text) { return shell.session_.reset(); }},
      {"explain", "[NAME]", "show what a transaction compiles to",
       [](Shell& shell, Text name) { return shell.explain(name); }},
      {"test", "[TEXT]", "run the tests whose names contain TEXT",
       [](Shell& shell, Text filter) { return shell.test(filter); }},
      {"watch", "[EXPR]", "show a value after every change",
       [](Shell& shell, Text expression) { return shell.watch(expression); }},
      {"unwatch", "[EXPR]", "stop showing it, or all of them",
       [](Shell& shell, Text expression) { return shell.unwatch(expression); }},
      {"snapshot", "", "", [](Shell& shell, Text) { return shell.session_.snapshot(); }},
      {"restore", "", "", [](Shell& shell, Text) { return shell.session_.restore(); }},
      {"why", "", "", [](Shell& shell, Text) { return shell.session_.why(); }},
      {"help", "", "", [](Shell& shell, Text) { return shell.help(); }},
  };
  return commands;
}

std::vector<std::string_view> Shell::command_names() {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) names.push_back(command.name);
  for (const auto* command = rel::Console::commands(); command->name != nullptr; ++command) {
    names.emplace_back(command->name);
  }
  return names;
}

template <typename Action>
Answer Shell::carry_out(Action action) {
  Answer answer = Answer::Ok;
  interrupt_ = 0;
  try {
    const int64_t version = session_.version();
    answer = action();
    if (session_.version() != version) show_watches();
  } catch (const std::bad_alloc&) {
    answer = say_error("out of memory");
  }
  has_failed_ = has_failed_ || rel::is_failure(answer);
  return answer;
}

bool Shell::run() {
  const std::unique_ptr<LineReader> reader = make_line_reader({
      .complete = [&](std::string_view line) { return completions(line, session_.rules().schema(), command_names()); },
      .has_news = [&] { return session_.needs_reload(); },
      .interject = [&] { reload_saved_files(); },
  });
  std::string entry;
  std::string line;
  for (bool is_over = false; !is_over && std::ferror(stdout) == 0;) {
    const LineReader::Result result = reader->read(entry.empty() ? "> " : "... ", line);
    is_over = result == LineReader::Result::End;
    if (result == LineReader::Result::Line) {
      append(entry, entry.empty() ? "" : "\n", line);
      if (!is_complete(entry)) continue;
    }
    if (result != LineReader::Result::Cancelled && !entry.empty()) {
      if (session_.needs_reload() && !trim(entry).starts_with(":reload")) reload_saved_files();
      if (carry_out([&] { return enter(entry); }) == Answer::Quit) break;
    }
    entry.clear();
  }
  return has_failed_;
}

Answer Shell::reload_saved_files() {
  return carry_out([&] { return session_.reload(rel::OnLoss::Refuse); });
}

Answer Shell::enter(std::string_view entry) {
  const std::string code = code_of(entry);
  if (!code.starts_with(':')) return session_.enter(entry);
  const std::string_view name = first_word(std::string_view(code).substr(1));
  const std::string_view operands = trim(std::string_view(code).substr(1 + name.size()));
  for (const Command& command : commands()) {
    if (command.name != name) continue;
    if (command.operands.empty() && !operands.empty()) return say_error(concat("`:", name, "` takes nothing after it"));
    return command.run(*this, operands);
  }
  const std::vector<std::string_view> names = command_names();
  if (std::find(names.begin(), names.end(), name) != names.end()) return session_.enter(entry);
  const std::string_view nearest = nearest_name(name, names);
  return say_error(concat("there is no command `:", name, "`; ",
                          nearest.empty() ? "`:help` lists them" : concat("did you mean `:", nearest, "`?")));
}

Answer Shell::reload(std::string_view operands) {
  if (!operands.empty() && operands != "--drop") return say_error("`:reload` takes `--drop` or nothing");
  return session_.reload(operands.empty() ? rel::OnLoss::Refuse : rel::OnLoss::Drop);
}

Answer Shell::explain(std::string_view name) const {
  const Program& program = session_.rules().program();
  const explain::Explained explained = explain::explain_rules(program, name);
  if (!explained.error.empty()) return say_error(explained.error);
  write_to(stdout, explanation_text(program, explained));
  return Answer::Ok;
}

Answer Shell::test(std::string_view filter) const {
  TestRunner runner;
  runner.run(session_.rules(), filter);
  return runner.finish() ? Answer::Ok : Answer::Error;
}

Answer Shell::watch(std::string_view expression) {
  if (expression.empty()) {
    show_watches();
    return watches_.empty() ? say_ok("nothing is watched") : Answer::Ok;
  }
  const std::string value = session_.peek(expression, true);
  if (value.empty()) return Answer::Error;
  if (std::find(watches_.begin(), watches_.end(), expression) == watches_.end()) watches_.emplace_back(expression);
  write_to(stdout, concat("watch ", expression, " = ", value));
  return Answer::Ok;
}

Answer Shell::unwatch(std::string_view expression) {
  const size_t dropped =
      std::erase_if(watches_, [&](const std::string& watched) { return expression.empty() || watched == expression; });
  return dropped > 0 || expression.empty() ? say_ok() : say_error(concat('`', expression, "` is not watched"));
}

void Shell::show_watches() {
  for (const std::string& expression : watches_) {
    const std::string value = session_.peek(expression, false);
    write_to(stdout, concat("watch ", expression, value.empty() ? " does not compile now\n" : " = ", value));
  }
}

Answer Shell::help() {
  constexpr size_t kUsageWidth = 22;
  session_.enter(":help");
  for (const Command& command : commands()) {
    std::string usage = concat(':', command.name, ' ', command.operands);
    usage.resize(kUsageWidth, ' ');
    if (!command.help.empty()) write_to(stdout, concat("  ", usage, command.help, '\n'));
  }
  return say_ok("Or type any expression, statement or declaration. Tab finishes a name, and Ctrl-C stops a call.");
}

}  // namespace relc::repl
