// A live world under rules that can change, and the steps back from it.
#include "compiler/tools/repl/session.h"

#include <unistd.h>

#include <new>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/base/render.h"
#include "compiler/base/runtime_text.h"
#include "compiler/tools/repl/answers.h"
#include "compiler/tools/repl/changes.h"
#include "compiler/tools/repl/entry.h"
#include "compiler/tools/repl/snippet.h"
#include "runtime/engine/lookup.h"

namespace relc::repl {
namespace {

using rel::Answer;

constexpr size_t kMostSteps = 200;
constexpr size_t kMostUndoBytes = size_t{256} << 20;

void show_diagnostics(std::string_view rendered) {
  std::fflush(stdout);
  write_to(stderr, rendered);
}

bool begin_world(rel::Engine& blank, const rel::ConsoleOptions& options) {
  rel::Console console(blank, rel::real_files());
  return rel::begin_game(blank, console, options);
}

}  // namespace

/// Makes a change to the world, and if there was one, says what it was and keeps the step back.
template <typename Change>
Answer Session::track(Change change) {
  std::string before = save();
  const Answer answer = change();
  if (answer != Answer::Ok) return answer;
  if (const std::string after = save(); after != before) {
    write_to(stdout, describe_changes(before, after));
    remember({std::move(before), std::nullopt});
  }
  return answer;
}

bool Session::start(const rel::ConsoleOptions& options) {
  seed_ = options.seed;
  game_ = prepare(book_, Warnings::OfAll);
  return game_ != nullptr && begin_world(*game_->world, options);
}

Answer Session::enter(std::string_view entry) {
  const std::string code = code_of(entry);
  if (code.empty()) return Answer::Ok;
  if (is_declaration(entry)) return declare(spell_out_ids(entry, *game_->world));
  if (const std::string_view keyword = first_word(code); keyword == "let" || keyword == "var") {
    const std::string binding = spell_out_ids(trim(std::string_view(code).substr(keyword.size())), *game_->world);
    if (parses("global " + binding)) return bind(binding);
  }
  return run_and_track(entry);
}

/// A local would end with its line, so `binding`, which follows `let` or `var`, makes a global.
Answer Session::bind(const std::string& binding) {
  const std::string_view name = first_word(binding);
  size_t sign = binding.find('=');
  while (sign != std::string::npos && binding[sign - 1] == '.') sign = binding.find('=', sign + 1);
  const bool is_global = rel::find_named(rules().schema().globals, to_chars(name)) >= 0;
  if (sign == std::string::npos || !is_global) return declare("global " + binding);
  // A global that is declared again keeps its value, so this one is assigned.
  const bool has_type = binding.find(':') < sign;
  if (has_type && declare("global " + binding) != Answer::Ok) return Answer::Error;
  return run_and_track(concat(name, ' ', binding.substr(sign)));
}

Answer Session::run_and_track(std::string_view entry) {
  return track([&] {
    rel::TextBuffer out;
    const Answer answer = run_code(entry, out);
    failure_.note(entry, answer, view_of(out.view()));
    write_to(stdout, to_string(out));
    return answer;
  });
}

Answer Session::run_code(std::string_view entry, rel::TextBuffer& out) {
  if (trim(entry).find('\n') == std::string_view::npos) {
    const Answer answer = rel::Console(*game_->world, rel::real_files()).run(to_chars(entry), out);
    if (answer != Answer::NotUnderstood || trim(entry).starts_with(':')) return answer;
    out.clear();
  }
  const Snippet snippet(book_, rules().program(), spell_out_ids(entry, *game_->world));
  if (snippet.compiles()) return snippet.run(*game_->world, options_, true, out);
  show_diagnostics(snippet.errors(wants_colour(STDERR_FILENO)));
  return Answer::Error;
}

Answer Session::why() {
  const WhyOptions options = {.is_asked = true, .interrupt = options_.interrupt};
  const auto explain = [&](std::string_view entry, std::string* answer) {
    std::string lines = explain_line(rules().program(), *game_->world, options, entry, answer);
    if (!answer->starts_with("error:") && trim(entry).find('\n') == std::string_view::npos) return lines;
    const Snippet snippet(book_, rules().program(), spell_out_ids(entry, *game_->world));
    return snippet.compiles() ? snippet.explain(*game_->world, options, answer) : lines;
  };
  rel::TextBuffer out;
  const Answer answer = failure_.answer(explain, out);
  write_to(stdout, to_string(out));
  return answer;
}

std::string Session::peek(std::string_view expression, bool shows_errors) {
  const Snippet snippet(book_, rules().program(), spell_out_ids(expression, *game_->world));
  rel::TextBuffer out;
  if (snippet.compiles()) snippet.run(*game_->world, options_, false, out);
  if (shows_errors) show_diagnostics(snippet.errors(wants_colour(STDERR_FILENO)));
  return to_string(out);
}

Answer Session::declare(std::string text) {
  Step step{save(), book_};
  const Answer answer =
      adopt(book_.with_declarations(std::move(text)), Warnings::OfLastTyped, step.save, rel::OnLoss::Refuse, "");
  if (answer != Answer::Ok) return answer;
  say_ok();
  write_to(stdout, describe_changes(step.save, save()));
  remember(std::move(step));
  return answer;
}

Answer Session::reload(rel::OnLoss on_loss) {
  files_.accept_changes();
  const std::string before = save();
  const Answer answer =
      adopt(book_.with_files_read_again(), Warnings::OfAll, before, on_loss, " (`:reload --drop` gives that up)");
  if (answer != Answer::Ok) return say_error("not reloaded; the old rules and the world stay");
  // The rules from before a typed declaration are now out of date as well.
  for (Step& step : steps_) {
    if (step.book) step.book = step.book->with_files_read_again();
  }
  ++version_;
  say_ok(book_.path().empty() ? "reloaded" : "reloaded " + book_.path());
  write_to(stdout, describe_changes(before, save()));
  return answer;
}

Answer Session::reset() {
  return track([&] {
    World fresh = game_->rules->make_blank();
    if (fresh == nullptr) throw std::bad_alloc();
    if (!begin_world(*fresh, {.seed = seed_})) return Answer::Error;
    game_->world = std::move(fresh);
    return say_ok();
  });
}

Answer Session::undo() {
  if (steps_.empty()) return say_error("there is nothing to undo");
  const Step& step = steps_.back();
  const std::string before = save();
  const Answer answer =
      step.book ? adopt(Rulebook(*step.book), Warnings::None, step.save, rel::OnLoss::Drop, "") : load(step.save);
  if (answer != Answer::Ok) return answer;
  steps_.pop_back();
  ++version_;
  say_ok();
  write_to(stdout, describe_changes(before, save()));
  return answer;
}

Answer Session::snapshot() {
  snapshot_ = save();
  return say_ok();
}

Answer Session::restore() {
  if (snapshot_.empty()) return say_error("there is no snapshot; `:snapshot` takes one");
  return track([&] { return load(snapshot_) == Answer::Ok ? say_ok() : Answer::Error; });
}

/// The rules of a book with a blank world, or null.
std::unique_ptr<Session::Game> Session::prepare(Rulebook& book, Warnings warnings) {
  const Compilation compilation = book.compile();
  files_.add(*compilation.sources);
  const auto is_worth_showing = [&](const Diagnostic& warning) {
    const int32_t file = warning.span.file;
    if (warnings == Warnings::OfAll) return compilation.sources->file(file).path != kTypedName;
    // What was just typed is there to be used by lines yet to come.
    return warnings == Warnings::OfLastTyped && file == compilation.sources->size() - 1 &&
           warning.name != diag::kNeverUsed.name;
  };
  for (const Diagnostic& diagnostic : compilation.diagnostics.all()) {
    if (diagnostic.severity == Severity::Error || is_worth_showing(diagnostic)) {
      show_diagnostics(render(diagnostic, *compilation.sources, wants_colour(STDERR_FILENO)));
    }
  }
  if (compilation.program == nullptr) return nullptr;
  auto game = std::make_unique<Game>();
  game->rules = load_rules(compilation.program, options_);
  game->world = game->rules->make_blank();
  if (game->world == nullptr) throw std::bad_alloc();
  return game;
}

/// Goes on under the book's rules, with the world of the save.
Answer Session::adopt(Rulebook&& book, Warnings warnings, std::string_view save, rel::OnLoss on_loss,
                      std::string_view advice) {
  std::unique_ptr<Game> game = prepare(book, warnings);
  if (game == nullptr) return Answer::Error;
  rel::Problem problem;
  if (!rel::load_world(to_chars(save), on_loss, *game->world, problem)) {
    return say_error(concat(view_of(problem.message()), problem.status == rel::LoadStatus::WouldLose ? advice : ""));
  }
  book_ = std::move(book);
  game_ = std::move(game);
  return Answer::Ok;
}

/// An earlier world of this session. What the rules cannot hold was given up when they changed.
Answer Session::load(std::string_view save) {
  rel::Problem problem;
  if (rel::load_world(to_chars(save), rel::OnLoss::Drop, *game_->world, problem)) return Answer::Ok;
  return say_error(view_of(problem.message()));
}

void Session::remember(Step step) {
  ++version_;
  steps_.push_back(std::move(step));
  size_t bytes = 0;
  for (const Step& kept : steps_) bytes += kept.save.size();
  while (steps_.size() > kMostSteps || (bytes > kMostUndoBytes && steps_.size() > 1)) {
    bytes -= steps_.front().save.size();
    steps_.pop_front();
  }
}

std::string Session::save() const {
  rel::TextBuffer bytes;
  if (!rel::save_world(*game_->world, rel::SaveForm::Binary, bytes)) throw std::bad_alloc();
  return to_string(bytes);
}

}  // namespace relc::repl
