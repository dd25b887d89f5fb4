// The console's colon commands.
#include "runtime/console/console.h"

#include <errno.h>

#include "runtime/console/evaluator.h"
#include "runtime/console/scanner.h"
#include "runtime/console/views.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/players.h"
#include "runtime/save/save.h"
#include "runtime/text/format.h"
#include "runtime/text/nearest.h"
#include "runtime/text/path.h"
#include "runtime/view/view_text.h"

namespace rel {
namespace {

Chars trim_spaces(Chars text) {
  while (is_space(text[0])) text = text.from(1);
  while (!text.empty() && is_space(text[text.size - 1])) --text.size;
  return text;
}

/// What follows `:save` or `:load`. The path runs to a comment or the line's end, and may stand in quotes.
struct FileOperands {
  explicit FileOperands(Chars text) : path(trim_spaces(text)) {
    const Chars flag = "--drop";
    bool quoted = false;
    for (size_t at = 0; at < path.size; ++at) {
      quoted = quoted != (path[at] == '"');
      if (!quoted && is_space(path[at]) && path.from(at + 1).starts_with("//")) path = trim_spaces(path.first(at));
    }
    if (path.starts_with(flag) && (path.size == flag.size || is_space(path[flag.size]))) {
      drop = true;
      path = trim_spaces(path.from(flag.size));
    } else if (path.ends_with(flag) && is_space(path[path.size - flag.size - 1])) {
      drop = true;
      path = trim_spaces(path.first(path.size - flag.size));
    }
    if (path.size >= 2 && path[0] == '"' && path.ends_with("\"")) path = path.first(path.size - 1).from(1);
  }

  Chars path;
  bool drop = false;
};

bool names_json(Chars path) {
  const Chars suffix = ".json";
  bool matches = path.size >= suffix.size;
  for (size_t at = 0; matches && at < suffix.size; ++at) {
    matches = to_lower(path[path.size - suffix.size + at]) == suffix[at];
  }
  return matches;
}

/// Hands `use` the path with a zero byte after it. Both return an `errno`.
template <typename Use>
int with_path(Chars path, Allocator allocator, Use use) {
  TextBuffer copy(allocator);
  const char* terminated = (copy << path).terminated(nullptr);
  if (terminated == nullptr) return ENOMEM;
  return strlen(terminated) == path.size ? use(terminated) : EINVAL;
}

Answer answer_ok(TextBuffer& out) {
  out << "ok\n";
  return Answer::Ok;
}

Answer answer_error(const char* message, TextBuffer& out) {
  out << "error: " << message << '\n';
  return Answer::Error;
}

Answer answer_file_error(const char* verb, Chars path, Chars cause, TextBuffer& out, const char* advice = "") {
  out << "error: cannot " << verb << ' ' << path << ": " << cause << advice << '\n';
  return Answer::Error;
}

/// Reads the player after `:moves` or `:view`. Gives -1, and appends the error, unless it is one.
int32_t read_seat(const Schema& schema, Chars operands, TextBuffer& out) {
  operands = trim_spaces(operands);
  size_t end = 0;
  while (end < operands.size && !is_space(operands[end])) ++end;
  const int32_t seat = Scanner(operands.from(end)).at_end() ? find_seat(schema, operands.first(end)) : -1;
  if (seat >= 0) return seat;
  if (seat_count(schema) == 0) {
    out << "error: the game has no players\n";
    return seat;
  }
  out << "error: expected a player, such as `";
  write_seat(out, schema, 0);
  operands.empty() ? out << "`\n" : write_quoted(out << "`, not ", trim_spaces(operands)) << '\n';
  return seat;
}

}  // namespace

Answer answer_failure(const Schema& schema, const Failure& failure, TextBuffer& out) {
  write_failure(out, schema, failure);
  out << '\n';
  return status_of(failure.site.cause()) == Status::Refused ? Answer::Refused : Answer::Fault;
}

Answer answer_out_of_memory(const Schema& schema, TextBuffer& out) {
  return answer_failure(schema, {Site::make(Cause::OutOfMemory), {}}, out);
}

const Console::Command* Console::commands() {
  static constexpr Command kCommands[] = {
      {"repeat", "N CALL", "make a call N times, as one transaction", &Console::repeat},
      {"tick", "", "call `tick` as sim and solve do, even if it is private", &Console::tick},
      {"moves", "[SEAT]", "list each action call that would be ok, or one player's", &Console::moves},
      {"view", "SEAT", "show what a player sees, as one line of JSON", &Console::view},
      {"dump", "", "show the world as one line of JSON", &Console::dump},
      {"table", "", "show the world as a table for each type", &Console::table},
      {"column", "", "show the world as one vector of numbers", &Console::column},
      {"hash", "", "show the world's hash", &Console::hash},
      {"snapshot", "", "keep a copy of the world", &Console::snapshot},
      {"restore", "", "go back to that copy", &Console::restore},
      {"save", "FILE", "save the world, as JSON if the name ends in .json", &Console::save},
      {"load", "FILE [--drop]", "load a save; --drop gives up what the rules have no place for", &Console::load},
      {"why", "", "explain the last refusal or fault", &Console::why},
      {"help", "", "show this list", &Console::help},
      {"quit", "", "leave", &Console::quit},
      {nullptr, nullptr, nullptr, nullptr},
  };
  return kCommands;
}

Answer Console::run(Chars line, TextBuffer& out) {
  Scanner scanner(line);
  if (scanner.at_end()) return Answer::Ok;
  const size_t start = out.size();
  Answer answer = Answer::Ok;
  if (scanner.eat(':')) {
    const Chars name = scanner.name();
    answer = run_command(name, scanner.rest(), out);
  } else {
    answer = Evaluator(world_, line).run(out);
  }
  if (!out.failed()) return answer;
  out.retract(start);
  return answer_out_of_memory(world_.schema(), out);
}

Answer Console::run_command(Chars name, Chars operands, TextBuffer& out) {
  NearestName nearest(name);
  for (const Command* command = commands(); command->name != nullptr; ++command) {
    nearest.consider(command->name);
    if (name != command->name) continue;
    if (operands.empty() || *command->operands != '\0') return (this->*command->run)(operands, out);
    out << "error: `:" << name << "` takes nothing after it\n";
    return Answer::NotUnderstood;
  }
  out << "error: there is no command `:" << name << "`; ";
  nearest.is_close() ? out << "did you mean `:" << nearest.nearest() << "`?\n" : out << "`:help` lists them\n";
  return Answer::NotUnderstood;
}

Answer Console::unless_out_of_memory(bool done, TextBuffer& out) const {
  return done ? Answer::Ok : answer_out_of_memory(world_.schema(), out);
}

Answer Console::repeat(Chars operands, TextBuffer& out) { return Evaluator(world_, operands).run_repeat(out); }

Answer Console::tick(Chars, TextBuffer& out) {
  const int32_t function = find_tick(world_.schema());
  if (function < 0) return answer_error("the game has no transaction `tick` without parameters", out);
  return Evaluator(world_, "").commit(function, CallMode::Commit, 0, out);
}

Answer Console::moves(Chars operands, TextBuffer& out) {
  const Schema& schema = world_.schema();
  const int32_t seat = operands.empty() ? kAnyone : read_seat(schema, operands, out);
  if (!operands.empty() && seat < 0) return Answer::Error;
  SeatMoves list(world_.allocator());
  const MoveList::Result result = list.find(world_, seat);
  if (result == MoveList::Result::Fault) return answer_failure(schema, world_.failure(), out);
  if (result == MoveList::Result::TooMany) {
    out << "error: `" << schema.functions[list.culprit().function].name << "` has too many arguments to try them all\n";
    return Answer::Error;
  }
  for (size_t index = 0; index < list.size(); ++index) {
    write_call(out, schema, list[index].function, list[index].arguments);
    out << '\n';
  }
  return unless_out_of_memory(result == MoveList::Result::Ok, out);
}

Answer Console::view(Chars operands, TextBuffer& out) {
  const Schema& schema = world_.schema();
  const int32_t seat = operands.empty() && seat_count(schema) == 0 ? 0 : read_seat(schema, operands, out);
  if (seat < 0) return Answer::Error;
  PlayerView seen(world_.allocator());
  if (!seen.capture(world_, seat)) return answer_out_of_memory(schema, out);
  write_view(out, seen);
  return Answer::Ok;
}

Answer Console::dump(Chars, TextBuffer& out) {
  return unless_out_of_memory(save_world(world_, SaveForm::Dump, out), out);
}

Answer Console::table(Chars, TextBuffer& out) {
  WorldImage image(world_.allocator());
  return unless_out_of_memory(image.capture(world_) && write_tables(out, image), out);
}

Answer Console::column(Chars, TextBuffer& out) {
  WorldImage image(world_.allocator());
  return unless_out_of_memory(image.capture(world_) && write_state_vector(out, image), out);
}

Answer Console::hash(Chars, TextBuffer& out) {
  out.hex(world_.hash()) << '\n';
  return Answer::Ok;
}

Answer Console::snapshot(Chars, TextBuffer& out) {
  const bool is_first = !snapshot_;
  if (is_first) snapshot_.reset(world_.make_blank());
  if (snapshot_ && snapshot_->copy_from(world_)) return answer_ok(out);
  if (is_first) snapshot_.reset();
  return answer_out_of_memory(world_.schema(), out);
}

Answer Console::restore(Chars, TextBuffer& out) {
  if (!snapshot_) return answer_error("there is no snapshot; `:snapshot` takes one", out);
  return world_.copy_from(*snapshot_) ? answer_ok(out) : answer_out_of_memory(world_.schema(), out);
}

Answer Console::save(Chars operands, TextBuffer& out) {
  const FileOperands file(operands);
  if (file.path.empty() || file.drop) return answer_error("`:save` takes a file's name", out);
  if (files_.write == nullptr) return answer_file_error("write", file.path, "this console has no files", out);
  if (find_named(world_.schema().files, base_name_of(file.path)) >= 0) {
    return answer_file_error("write", file.path, "a source file of these rules has that name", out);
  }
  TextBuffer bytes(world_.allocator());
  if (!save_world(world_, names_json(file.path) ? SaveForm::Json : SaveForm::Binary, bytes)) {
    return answer_out_of_memory(world_.schema(), out);
  }
  const int error =
      with_path(file.path, world_.allocator(), [&](const char* path) { return files_.write(path, bytes.view()); });
  return error == 0 ? answer_ok(out) : answer_file_error("write", file.path, strerror(error), out);
}

Answer Console::load(Chars operands, TextBuffer& out) {
  const FileOperands file(operands);
  if (file.path.empty()) return answer_error("`:load` takes a file's name", out);
  const Answer answer = load(file.path, file.drop, out);
  return answer == Answer::Ok ? answer_ok(out) : answer;
}

Answer Console::load(Chars path, bool drop, TextBuffer& out) {
  if (files_.read == nullptr) return answer_file_error("read", path, "this console has no files", out);
  TextBuffer bytes(world_.allocator());
  const int error = with_path(path, world_.allocator(), [&](const char* name) { return files_.read(name, bytes); });
  if (error != 0) return answer_file_error("read", path, strerror(error), out);
  Problem problem(world_.allocator());
  if (load_world(bytes.view(), drop ? OnLoss::Drop : OnLoss::Refuse, world_, problem)) return Answer::Ok;
  if (problem.status == LoadStatus::OutOfMemory) return answer_out_of_memory(world_.schema(), out);
  const char* advice = problem.status == LoadStatus::WouldLose ? " (--drop loads the rest)" : "";
  return answer_file_error("load", path, problem.message(), out, advice);
}

Answer Console::why(Chars, TextBuffer& out) {
  return answer_error("`:why` needs `relc run`; take the world there with `:save`", out);
}

Answer Console::help(Chars, TextBuffer& out) {
  constexpr size_t kUsageWidth = 20;
  write_game_help(out, world_.schema());
  out << "Commands:\n";
  for (const Command* command = commands(); command->name != nullptr; ++command) {
    out << "  :" << command->name << ' ' << command->operands;
    out.repeat(' ', kUsageWidth - strlen(command->name) - strlen(command->operands)) << command->help << '\n';
  }
  return Answer::Ok;
}

Answer Console::quit(Chars, TextBuffer&) { return Answer::Quit; }

}  // namespace rel
