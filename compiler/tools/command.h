// How a tool describes its command line. Only main.cpp knows the library that parses it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace relc {

enum class ExitStatus : int {
  Success = 0,
  Failure = 1,  ///< The input has an error, or a check failed.
  Usage = 2,
};

/// The stack that a command runs on. The tree walkers recurse as deep as the language's limits allow.
constexpr size_t kCommandStackBytes = size_t{512} << 20;

/// One option or positional argument, and the variable that receives it. The variable's first value is the default.
struct Option {
  /// `--seed`, `-o,--output`, or a bare word such as `FILE` for a positional argument.
  std::string names;
  std::string help;

  // Exactly one of these is set.
  bool* flag = nullptr;
  std::string* flag_text = nullptr;  ///< Takes "true", or what follows a `=`.
  std::string* text = nullptr;
  std::vector<std::string>* texts = nullptr;  ///< Takes all the arguments that follow.
  std::vector<std::string>* list = nullptr;   ///< Takes one argument, split at commas, each time that it is given.
  std::vector<std::string>* each = nullptr;   ///< Takes one argument, whole, each time that it is given.
  int64_t* integer = nullptr;
  uint64_t* bits = nullptr;  ///< Any 64-bit number, signed or not, such as a seed.

  std::string value_name;  ///< As help shows it: `N`, `OUT`.
  bool required = false;
  std::vector<std::string> choices;  ///< For `text` and `list`.
  int64_t min = 0;                   ///< For `integer`; both ends included.
  int64_t max = std::numeric_limits<int64_t>::max();
  bool* given = nullptr;  ///< Set if the option was on the command line.
};

/// A tool's folder defines `Command WORD_command()` and lists WORD under COMMANDS in its CMakeLists.txt:
///
///     Command check_command() {
///       auto options = std::make_shared<CheckOptions>();
///       return {"check", "Report errors and warnings",
///               {{.names = "FILE", .help = "Source files", .texts = &options->files, .required = true},
///                {.names = "--json", .help = "Print JSON", .flag = &options->json}},
///               [options] { return check(*options); }};
///     }
struct Command {
  std::string name;
  std::string summary;
  std::vector<Option> options;
  std::function<ExitStatus()> run;
};

std::vector<Command> all_commands();

}  // namespace relc
