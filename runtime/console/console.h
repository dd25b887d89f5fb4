// The console: commands in, one line at a time, and answers out.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/world.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// How `:save` and `:load` reach files, with the signatures of `read_file` and `write_file`. Without them, as in a
/// browser or a fuzzer, those commands are errors.
struct ConsoleFiles {
  int (*read)(const char* path, TextBuffer& out) = nullptr;
  int (*write)(const char* path, Chars contents) = nullptr;
};

enum class Answer : uint8_t {
  Ok,  ///< Also of a blank line.
  Refused,
  Fault,
  Error,          ///< The line was understood, but could not be carried out.
  NotUnderstood,  ///< Answered `error: …` like the last. The REPL tries such a line as Rel instead.
  Quit,
};

/// Whether it makes the exit status 1.
constexpr bool is_failure(Answer answer) { return answer >= Answer::Fault && answer != Answer::Quit; }

class Console {
 public:
  /// The world outlives the console.
  explicit Console(Engine& world, ConsoleFiles files = {}) : world_(world), files_(files) {}

  /// Carries out one line of UTF-8, and appends the lines of its answer to `out`.
  Answer run(Chars line, TextBuffer& out);
  /// As `:load`, but on failure only the cause is appended, and on success nothing.
  bool load(Chars path, bool drop, TextBuffer& cause);

 private:
  Answer run_command(Chars name, Chars rest, TextBuffer& out);
  Answer run_file_command(bool saving, Chars rest, TextBuffer& out);
  Answer snapshot(TextBuffer& out);
  Answer restore(TextBuffer& out);
  bool save(Chars path, TextBuffer& cause);

  Engine& world_;
  ConsoleFiles files_;
  OwnedEngine snapshot_;
};

}  // namespace rel
