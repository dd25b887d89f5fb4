// Connects the console to a script or standard input, and to standard output.
#include "runtime/console/main.h"

#include <errno.h>
#include <stdio.h>

#include "runtime/console/script_lines.h"
#include "runtime/text/file.h"
#include "runtime/text/format.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

void print_text(FILE* stream, const TextBuffer& text) {
  if (!text.empty()) (void)fwrite(text.data(), 1, text.size(), stream);
}

int report_io_error(const char* verb, const char* name, int error) {
  (void)fprintf(stderr, "error: cannot %s %s: %s\n", verb, name, strerror(error));
  return kExitFailure;
}

int answer_script(Engine& blank, const ConsoleOptions& options, FILE* stream, const char* name) {
  Console console(blank, real_files());
  if (!begin_game(blank, console, options)) return kExitFailure;
  ScriptLines lines(stream);
  const bool prompts = lines.is_terminal();
  TextBuffer line;
  TextBuffer out;
  bool failed = false;
  for (Answer answer = Answer::Ok; answer != Answer::Quit && ferror(stdout) == 0;) {
    if (prompts) (void)fputs("> ", stdout);
    if (!lines.next(line)) {
      if (prompts) (void)fputs("\n", stdout);
      break;
    }
    out.clear();
    answer = options.run_line != nullptr ? options.run_line(options.user, console, line.view(), out)
                                         : console.run(line.view(), out);
    failed = failed || is_failure(answer);
    print_text(stdout, out);
  }
  if (fflush(stdout) != 0 || ferror(stdout) != 0) return report_io_error("write", "standard output", errno);
  if (lines.error() != 0) return report_io_error("read", name, lines.error());
  return failed ? kExitFailure : 0;
}

/// Returns what is wrong with `argv[index]`, or null. `index` moves on past a value that stands by itself.
const char* parse_console_argument(char** argv, int& index, ConsoleOptions& options) {
  const Chars argument = argv[index];
  const Chars name = argument.first(strcspn(argument.data, "="));
  if (name == "--seed" || name == "--load") {
    const char* value = name.size < argument.size ? argument.data + name.size + 1 : argv[index + 1];
    if (value == nullptr || *value == '\0') return "needs a value";
    if (name == "--seed" && !parse_seed(value, options.seed)) return "needs a whole number of 64 bits";
    if (name == "--load") options.load = value;
    if (name.size == argument.size) ++index;
  } else if (argument == "--drop") {
    options.drop = true;
  } else if (argument[0] == '-' && argument.size > 1) {
    return "is not an option";
  } else if (options.script != nullptr) {
    return "is a second script";
  } else {
    options.script = argument.data;
  }
  return nullptr;
}

void print_console_usage(FILE* stream, const char* program) {
  (void)fprintf(stream,
                "usage: %s [SCRIPT] [--seed=N] [--load=SAVE [--drop]]\n"
                "Reads commands from SCRIPT or standard input; `:help` lists them.\n",
                program);
}

}  // namespace

bool parse_seed(Chars text, uint64_t& seed) {
  const bool negative = text[0] == '-';
  if (negative) text = text.from(1);
  const bool is_hex = text.starts_with("0x");
  if (parse_unsigned(is_hex ? text.from(2) : text, is_hex ? 16 : 10, seed) != Parsed::Ok) return false;
  if (negative) seed = 0 - seed;
  return !negative || seed == 0 || seed > static_cast<uint64_t>(INT64_MAX);
}

ConsoleFiles real_files() {
  return {[](const char* path, TextBuffer& out) { return read_file(path, out); }, write_file};
}

bool begin_game(Engine& blank, Console& console, const ConsoleOptions& options) {
  TextBuffer text;
  bool begun = false;
  if (options.load != nullptr) {
    begun = console.load(options.load, options.drop, text) == Answer::Ok;
  } else if (start_world(blank, options.seed) == Status::Ok) {
    begun = true;
    write_output(text, blank.schema(), blank.output());
  } else {
    answer_failure(blank.schema(), blank.failure(), text << "error: cannot make a new world: ");
  }
  print_text(begun ? stdout : stderr, text);
  return begun;
}

int run_console(Engine& blank, const ConsoleOptions& options) {
  if (options.script == nullptr || Chars(options.script) == "-") {
    return answer_script(blank, options, stdin, "standard input");
  }
  FILE* script = fopen(options.script, "rb");
  if (script == nullptr) return report_io_error("read", options.script, errno);
  const int status = answer_script(blank, options, script, options.script);
  (void)fclose(script);
  return status;
}

int console_main(Engine* blank, int argc, char** argv) {
  const OwnedEngine world(blank);
  ConsoleOptions options;
  for (int index = 1; index < argc; ++index) {
    if (Chars(argv[index]) == "--help" || Chars(argv[index]) == "-h") {
      print_console_usage(stdout, argv[0]);
      return 0;
    }
    if (const char* mistake = parse_console_argument(argv, index, options)) {
      (void)fprintf(stderr, "error: `%s` %s\n", argv[index], mistake);
      print_console_usage(stderr, argv[0]);
      return kExitUsage;
    }
  }
  return world ? run_console(*world, options) : report_io_error("make", "a new world", ENOMEM);
}

}  // namespace rel
