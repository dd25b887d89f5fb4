// A typed expression or statement, compiled as one more transaction of the session's rules.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "compiler/driver/rules.h"
#include "compiler/driver/why.h"
#include "compiler/tools/repl/rulebook.h"
#include "runtime/console/console.h"

namespace relc::repl {

class Snippet {
 public:
  /// `program` is what the book compiles to.
  Snippet(const Rulebook& book, const Program& program, std::string_view text);

  bool compiles() const { return compilation_.program != nullptr; }
  /// Rendered as if the text were a file of its own.
  std::string errors(bool colour) const;

  /// Runs it on a copy of the world, and appends its answer. If it is ok and `keeps_changes`, the copy replaces the
  /// world.
  rel::Answer run(rel::Engine& world, const RulesOptions& options, bool keeps_changes, rel::TextBuffer& out) const;
  /// As `explain_line`.
  std::string explain(const rel::Engine& world, WhyOptions options, std::string* text) const;

 private:
  rel::Answer answer(const rel::Engine& copy, rel::Status status, rel::TextBuffer& out) const;
  int32_t file() const { return compilation_.sources->size() - 1; }

  std::string_view head_;  ///< Declares the function whose body the text is.
  std::string text_;
  bool is_expression_ = false;
  Compilation compilation_;
};

}  // namespace relc::repl
