// A step is a move, then the game's `tick` if it has one, then the moves of any bots.
#include "runtime/agents/stepper.h"

#include "runtime/engine/world.h"
#include "runtime/text/format.h"

namespace rel {
namespace {

constexpr int32_t kMostBotMoves = 1000000;
constexpr int32_t kMostEmptyGames = 1000;

/// For a short mask, a call of `memset` would take longer than the stores.
void clear_bytes(uint8_t* bytes, size_t count) {
  constexpr size_t kPiece = 4;
  if (count < kPiece || count > 4 * kPiece) return static_cast<void>(memset(bytes, 0, count));
  for (size_t piece = 0; piece < 4; ++piece) memset(bytes + least_of(piece * kPiece, count - kPiece), 0, kPiece);
}

uint64_t next_seed(Episode& episode) { return mix_bits(episode.seeds += kGoldenGamma); }

}  // namespace

bool Stepper::prepare() {
  size_t widest = 1;
  for (const FunctionInfo& function : schema_.functions)
    widest = greatest_of(widest, words_of(schema_.types[function.result]));
  return result_.assign(widest) && encoding.prepare(schema_, setup_.capacities);
}

bool Stepper::fail(Engine& engine) {
  code = static_cast<rel_code>(engine.failure().site.cause());
  write_failure(error, schema_, engine.failure());
  return false;
}

bool Stepper::misuse(Chars why) {
  code = REL_MISUSE;
  error << why;
  return false;
}

bool Stepper::look(World* world, int32_t seat) {
  if (encoding.look(world, seat)) return true;
  const int32_t type = encoding.crowded_type();
  if (type < 0) return misuse("out of memory");
  error << "there are " << engine_of(world).count(type) << " of `" << schema_.object_types[type].name;
  return misuse("`, more than the observation has rows for; give a larger `padding`");
}

bool Stepper::play(Engine& engine, const Move* move) {
  if (move != nullptr && engine.call(move->function, CallMode::Commit, move->arguments, result_.data()) != Status::Ok)
    return fail(engine);
  if (tick_ < 0 || is_asking(engine)) return true;
  return engine.call(tick_, CallMode::Commit, nullptr, result_.data()) != Status::Fault || fail(engine);
}

bool Stepper::find_turn(Episode& episode) {
  Engine& engine = *episode.world->engine;
  const MoveList::Result result = moves_.find(engine, kAnyone);
  if (result == MoveList::Result::Fault) return fail(engine);
  if (result != MoveList::Result::Ok) return misuse("out of memory");
  // Where several can move, they take turns.
  int32_t wait = seats_;
  for (const SeatMoves::Run& run : moves_.runs()) {
    const int32_t ahead = run.seat - episode.player - 1;
    if (run.seat != kAnyone) wait = least_of(wait, ahead < 0 ? ahead + seats_ : ahead);
  }
  const int32_t next = episode.player + 1 + wait;
  episode.player = wait == seats_ ? greatest_of(setup_.seat, 0) : next < seats_ ? next : next - seats_;
  episode.is_over = moves_.size() == 0;
  if (!episode.is_over || tick_ < 0) return true;
  Word has_ended = 0;
  if (engine.call(schema_.ended, CallMode::Commit, nullptr, &has_ended) != Status::Ok) return fail(engine);
  episode.is_over = has_ended != 0 || is_asking(engine);
  return true;
}

bool Stepper::let_bots_play(Episode& episode) {
  Engine& engine = *episode.world->engine;
  for (int32_t played = 0; played < kMostBotMoves; ++played) {
    if (!find_turn(episode)) return false;
    if (episode.is_over || setup_.seat == kAnyone || episode.player == setup_.seat) return true;
    size_t choice = 0;
    if (own_moves_.find(engine, episode.player) != MoveList::Result::Ok) return fail(engine);
    if (!bot_.choose(engine, episode.player, own_moves_, strategy_, next_seed(episode), choice))
      return misuse(bot_.error().view());
    const Move move = own_moves_[choice];
    if (!play(engine, &move)) return false;
  }
  return misuse("the bots have made a million moves, and the seat has had no turn");
}

bool Stepper::show(Episode& episode, const BatchArrays& arrays, size_t index) {
  const auto columns = static_cast<size_t>(setup_.columns);
  uint8_t* mask = arrays.masks + index * columns;
  clear_bytes(mask, columns);
  arrays.players[index] = episode.player;
  if (encoding.needs_look() && !look(episode.world, episode.player)) return false;
  encoding.observe(episode.world, episode.player, arrays.observations + index * static_cast<size_t>(setup_.features));
  for (const SeatMoves::Run& run : moves_.runs()) {
    if (run.seat == kAnyone || run.seat == episode.player)
      encoding.mark(moves_.all()[run.first], run.count, moves_.all().stride(), mask);
  }
  if (tick_ >= 0 && !episode.is_over && !is_asking(*episode.world->engine)) mask[encoding.pass()] = 1;
  return true;
}

bool Stepper::start(Episode& episode, const BatchArrays& arrays, size_t index) {
  Engine& engine = *episode.world->engine;
  for (int32_t tries = 0; tries < kMostEmptyGames; ++tries) {
    episode.player = -1;
    if (!copy_world(episode.world, blank_)) return misuse("out of memory");
    if (start_world(engine, next_seed(episode)) != Status::Ok) return fail(engine);
    if (!let_bots_play(episode)) return false;
    if (!episode.is_over) return show(episode, arrays, index);
  }
  return misuse("each new game is over before there is a move to choose");
}

bool Stepper::step(Episode& episode, const BatchArrays& arrays, size_t index, int64_t column) {
  const int32_t seats = greatest_of(seats_, 1);
  float* rewards = arrays.rewards + index * static_cast<size_t>(seats);
  rewards[0] = 0;
  for (int32_t seat = 1; seat < seats; ++seat) rewards[seat] = 0;
  if (episode.is_over) return true;
  Engine& engine = *episode.world->engine;
  if (encoding.moves_name_objects() && !look(episode.world, episode.player)) return false;
  const bool passes = column == encoding.pass();
  const Move move = passes ? Move{} : encoding.move_at(column);
  if (!play(engine, passes ? nullptr : &move) || !let_bots_play(episode)) return false;
  arrays.done[index] = episode.is_over ? 1 : 0;
  if (!episode.is_over) return show(episode, arrays, index);
  for (int32_t seat = 0; seat < seats && course_of(schema_).payoff >= 0; ++seat) {
    double payoff = 0;
    if (find_payoff(engine, seat, payoff) != Status::Ok) return fail(engine);
    rewards[seat] = static_cast<float>(payoff);
  }
  return setup_.restarts != 0 ? start(episode, arrays, index) : show(episode, arrays, index);
}

}  // namespace rel
