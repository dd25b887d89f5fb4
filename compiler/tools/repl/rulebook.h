// The text of a session's rules: its files as they were last read, and the declarations that were typed since.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/driver/front.h"

namespace relc::repl {

/// The file name that typed text has in diagnostics and failures.
inline constexpr std::string_view kTypedName = "repl";

/// A name has one declaration: the one that was typed or read last.
class Rulebook {
 public:
  /// `path` is empty if there is no file.
  explicit Rulebook(std::string path) : path_(std::move(path)) {}

  const std::string& path() const { return path_; }

  /// Each of these gives the book that would result. `compile` then says whether it is any good.
  Rulebook with_declarations(std::string text) const;
  Rulebook with_files_read_again() const;

  /// Keeps each file that it had to read.
  Compilation compile();
  /// With one more file after all the others, and no proofs.
  Compilation compile_with(std::string text) const;

 private:
  FrontOptions options() const;
  std::string main_path() const;
  syntax::Module load() const;
  void drop_replaced(const syntax::Module& module, bool files_are_newer);

  std::string path_;
  std::map<std::string, std::string> files_;
  std::vector<std::string> typed_;
};

}  // namespace relc::repl
