// The console as a program, on standard input and output.
#pragma once

#include <stdint.h>

#include "runtime/console/console.h"
#include "runtime/engine/engine.h"

namespace rel {

struct ConsoleOptions {
  const char* script = nullptr;  ///< Null or "-" for standard input.
  const char* load = nullptr;
  uint64_t seed = 0;
  bool drop = false;  ///< As in `:load FILE --drop`.
  /// Stands in for `Console::run`, if it is set.
  Answer (*run_line)(void* user, Console& console, Chars line, TextBuffer& out) = nullptr;
  void* user = nullptr;
};

/// Any 64-bit number, signed or not, in decimal or after `0x`.
bool parse_seed(Chars text, uint64_t& seed);

/// The machine's own files.
ConsoleFiles real_files();

/// Starts or loads a world in `blank`, which is the console's, and prints what `init` said or why there is no world.
bool begin_game(Engine& blank, Console& console, const ConsoleOptions& options);

/// Starts or loads a world in `blank`, answers every line, and returns the exit status.
int run_console(Engine& blank, const ConsoleOptions& options);

/// The `main` of a built game: `game [SCRIPT] [--seed=N] [--load=SAVE]`. It destroys `blank`, which is null if there
/// was no memory for it.
int console_main(Engine* blank, int argc, char** argv);

}  // namespace rel
