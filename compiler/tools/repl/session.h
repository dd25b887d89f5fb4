// A live world under rules that can change, and the steps back from it.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "compiler/driver/rules.h"
#include "compiler/driver/why.h"
#include "compiler/tools/repl/file_watch.h"
#include "compiler/tools/repl/rulebook.h"
#include "runtime/console/main.h"
#include "runtime/save/save.h"

namespace relc::repl {

/// Each function that returns an answer has printed it, and has changed nothing unless it is `Ok`.
class Session {
 public:
  Session(std::string path, RulesOptions options) : book_(std::move(path)), options_(std::move(options)) {}

  /// Reads the file, and starts or loads a world. The rest may be used only once this has succeeded.
  bool start(const rel::ConsoleOptions& options);
  /// A line for the console, or an expression, statement or declaration.
  rel::Answer enter(std::string_view entry);
  rel::Answer reload(rel::OnLoss on_loss);
  rel::Answer reset();
  rel::Answer undo();
  rel::Answer snapshot();
  rel::Answer restore();
  rel::Answer why();

  /// What an expression gives now, leaving the world alone. Empty if it does not compile.
  std::string peek(std::string_view expression, bool shows_errors);
  bool needs_reload() const { return files_.has_changes(); }
  const Rules& rules() const { return *game_->rules; }
  /// Goes up whenever the world or the rules change.
  int64_t version() const { return version_; }

 private:
  struct Game {
    std::unique_ptr<Rules> rules;
    World world;
  };
  /// A save describes its own globals and types, so it outlasts the rules that it was made under.
  struct Step {
    std::string save;
    std::optional<Rulebook> book;  ///< Of a step that was a declaration.
  };
  enum class Warnings : uint8_t { OfAll, OfLastTyped, None };

  std::unique_ptr<Game> prepare(Rulebook& book, Warnings warnings);
  rel::Answer adopt(Rulebook&& book, Warnings warnings, std::string_view save, rel::OnLoss on_loss,
                    std::string_view advice);
  rel::Answer declare(std::string text);
  rel::Answer bind(const std::string& binding);
  rel::Answer run_and_track(std::string_view entry);
  rel::Answer run_code(std::string_view entry, rel::TextBuffer& out);
  rel::Answer load(std::string_view save);
  template <typename Change>
  rel::Answer track(Change change);
  void remember(Step step);
  std::string save() const;

  Rulebook book_;
  RulesOptions options_;
  uint64_t seed_ = 0;
  FileWatch files_;
  std::unique_ptr<Game> game_;
  std::deque<Step> steps_;
  std::string snapshot_;
  LastFailure failure_;
  int64_t version_ = 0;
};

}  // namespace relc::repl
