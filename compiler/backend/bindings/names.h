// Turns the rules' names into ones that C and C++ accept.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace relc {

bool is_valid_prefix(std::string_view prefix);
/// A valid prefix that is as near as can be to a file's stem: `my-game` gives `my_game`, and `2048` gives `game_2048`.
std::string prefix_from_stem(std::string_view stem);

/// The names of one C scope. The first to ask for a name gets it.
class NameScope {
 public:
  /// Names of `outer` are not hidden.
  explicit NameScope(const NameScope* outer = nullptr) : outer_(outer) {}

  /// For a name that has the game's prefix. If it is taken, `_2`, `_3` and so on are tried after it.
  std::string claim(const std::string& wanted);
  /// For a name without one. If it is a keyword or might be a macro, it first gets a `_` at its end.
  std::string claim_bare(std::string_view wanted);
  /// For another language than C: it gets a `_` at its end for as long as it is taken.
  std::string claim_apart(std::string wanted);
  /// Takes names that have spaces between them.
  void reserve(std::string_view names);

  bool is_taken(const std::string& name) const;

 private:
  const NameScope* outer_;
  std::set<std::string> taken_;
};

/// A line of a comment that cannot run on into the next.
std::string with_safe_end(std::string line);

/// Any text as a string literal in ASCII.
std::string c_string(std::string_view text);

/// Any text as a `/* */` comment, with `indent` before each line and a line end after the last. Empty for no text.
std::string c_comment(std::string_view text, std::string_view indent = "");

}  // namespace relc
