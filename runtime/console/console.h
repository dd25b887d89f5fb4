// The console: commands in, one line at a time, and answers out.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/world.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// How `:save` and `:load` reach files, in the manner of `read_file` and `write_file`. Without them, as in a browser or
/// a fuzzer, those commands are errors.
struct ConsoleFiles {
  int (*read)(const char* path, TextBuffer& out) = nullptr;
  int (*write)(const char* path, Chars contents) = nullptr;
};

enum class Answer : uint8_t {
  Ok,  ///< A blank line is ok too.
  Refused,
  Fault,
  Error,          ///< The line was understood, but could not be carried out.
  NotUnderstood,  ///< Answered `error: …`, as an `Error` is. The REPL tries such a line as Rel instead.
  Quit,
};

/// Whether it makes the exit status 1.
constexpr bool is_failure(Answer answer) { return answer >= Answer::Fault && answer != Answer::Quit; }

/// Each appends the line that says so.
Answer answer_failure(const Schema& schema, const Failure& failure, TextBuffer& out);
Answer answer_out_of_memory(const Schema& schema, TextBuffer& out);

class Console {
 public:
  /// The world outlives the console.
  explicit Console(Engine& world, ConsoleFiles files = {}) : world_(world), files_(files) {}

  /// Carries out one line of UTF-8, and appends the lines of its answer to `out`.
  Answer run(Chars line, TextBuffer& out);
  /// As `:load`, but on success nothing is appended.
  Answer load(Chars path, bool drop, TextBuffer& out);

  struct Command {
    const char* name;
    const char* operands;
    const char* help;
    Answer (Console::*run)(Chars operands, TextBuffer& out);
  };
  /// The commands that start with a colon. The last has no name.
  static const Command* commands();

 private:
  Answer run_command(Chars name, Chars operands, TextBuffer& out);
  Answer repeat(Chars operands, TextBuffer& out);
  Answer tick(Chars operands, TextBuffer& out);
  Answer moves(Chars operands, TextBuffer& out);
  Answer view(Chars operands, TextBuffer& out);
  Answer dump(Chars operands, TextBuffer& out);
  Answer table(Chars operands, TextBuffer& out);
  Answer column(Chars operands, TextBuffer& out);
  Answer hash(Chars operands, TextBuffer& out);
  Answer snapshot(Chars operands, TextBuffer& out);
  Answer restore(Chars operands, TextBuffer& out);
  Answer save(Chars operands, TextBuffer& out);
  Answer load(Chars operands, TextBuffer& out);
  Answer why(Chars operands, TextBuffer& out);
  Answer help(Chars operands, TextBuffer& out);
  Answer quit(Chars operands, TextBuffer& out);
  Answer unless_out_of_memory(bool done, TextBuffer& out) const;

  Engine& world_;
  ConsoleFiles files_;
  OwnedEngine snapshot_;
};

}  // namespace rel
