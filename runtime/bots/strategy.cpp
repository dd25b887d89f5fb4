// Reads a bot's name, and checks that the rules give it what it needs.
#include "runtime/bots/strategy.h"

#include "runtime/engine/players.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

bool is_score_type(const TypeInfo& type) { return type.kind >= ValueKind::Int && type.kind <= ValueKind::Bool; }

bool parse_playouts(Chars digits, int32_t& count) {
  count = 0;
  for (const char digit : digits) {
    if (!is_digit(digit) || count > 100000000) return false;
    count = count * 10 + (digit - '0');
  }
  return count > 0;
}

}  // namespace

Status Score::read(Engine& world, int32_t seat, double& value) const {
  const Schema& schema = world.schema();
  const Word player = player_in(schema, seat);
  Word word = 0;
  Status status = Status::Ok;
  if (function >= 0) {
    status = world.call(function, CallMode::Commit, &player, &word);
  } else {
    world.read_global(global, &word);
  }
  const ValueKind kind =
      schema.types[function >= 0 ? schema.functions[function].result : schema.globals[global].type].kind;
  value = kind == ValueKind::Float ? static_cast<double>(float_from_word(word)) : static_cast<double>(word);
  if (kind == ValueKind::Fixed) value /= static_cast<double>(kFixedOne);
  return status;
}

bool find_score(const Schema& schema, Chars name, Score& out, TextBuffer& error) {
  out = {find_function(schema, name), -1};
  for (int32_t index = 0; index < schema.globals.size; ++index) {
    if (name == schema.globals[index].name && is_score_type(schema.types[schema.globals[index].type]))
      out.global = index;
  }
  if (out.function >= 0) {
    const FunctionInfo& function = schema.functions[out.function];
    const int32_t players = course_of(schema).players;
    bool takes_player = function.parameters.size == 0;
    if (function.parameters.size == 1) {
      const int32_t type = function.parameters[0].type;
      takes_player = type == players || (schema.types[type].kind == ValueKind::Int &&
                                         (players < 0 || schema.types[players].kind == ValueKind::Int));
    }
    if (changes_world(function.kind) || !takes_player || !is_score_type(schema.types[function.result]))
      out.function = -1;
  }
  if (!out.exists())
    write_quoted(error, name) << " is not a `fn` from a player to a number, nor a formula or global that holds one";
  return out.exists();
}

bool parse_strategy(const Schema& schema, Chars name, Score goal, Strategy& out, TextBuffer& error) {
  out = {};
  if (name == "random") return true;
  if (name.starts_with("greedy:")) {
    out.kind = Strategy::Kind::Greedy;
    if (!find_score(schema, name.from(sizeof "greedy"), out.score, error)) return false;
  } else if (name == "mcts" || (name.starts_with("mcts:") && parse_playouts(name.from(sizeof "mcts"), out.playouts))) {
    out.kind = Strategy::Kind::Mcts;
    out.score = goal.exists() ? goal : Score{course_of(schema).payoff, -1};
    if (!out.score.exists()) error << "`mcts` needs to know who wins: declare `players` and `payoff(p) = …`";
  } else {
    write_quoted(error, name) << " is not a bot: the bots are `random`, `greedy:NAME` and `mcts:N`";
  }
  if (!out.score.exists()) return false;
  if (!has_secrets(schema) || course_of(schema).imagine >= 0) return true;
  error << "the game has secrets, so only `random` can play it until the rules deal again what a player cannot see:\n\n"
           "  private transaction imagine(viewer: ";
  if (course_of(schema).players < 0) {
    error << "int";
  } else {
    write_type(error, schema, schema.types[course_of(schema).players]);
  }
  error << ") {\n    // Gather all that `viewer` has not seen, shuffle it, and put it back.\n  }";
  return false;
}

}  // namespace rel
