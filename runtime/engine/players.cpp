// Asks a world about its players.
#include "runtime/engine/players.h"

namespace rel {

int32_t seat_count(const Schema& schema) {
  const int32_t players = course_of(schema).players;
  if (players < 0) return 0;
  return static_cast<int32_t>(schema.types[players].high.get() - schema.types[players].low.get()) + 1;
}

Word player_in(const Schema& schema, int32_t seat) {
  const int32_t players = course_of(schema).players;
  return players < 0 ? 0 : schema.types[players].low.get() + seat;
}

bool is_asking(const Engine& world) {
  const int32_t global = course_of(world.schema()).is_asking;
  Word is_open = 0;
  if (global >= 0) world.read_global(global, &is_open);
  return is_open != 0;
}

int32_t asked_seat(const Engine& world) {
  const int32_t global = course_of(world.schema()).asked;
  if (global < 0 || !is_asking(world)) return kAnyone;
  Word player = 0;
  world.read_global(global, &player);
  return static_cast<int32_t>(player - player_in(world.schema(), 0));
}

Status find_mover(Engine& world, Move move, int32_t& seat) {
  const int32_t function = mover_function(world.schema(), move.function);
  seat = function == kWhoIsAsked ? asked_seat(world) : kAnyone;
  if (function < 0) return Status::Ok;
  Word player = 0;
  const Status status = world.call(function, CallMode::Commit, move.arguments, &player);
  if (status == Status::Ok) seat = static_cast<int32_t>(player - player_in(world.schema(), 0));
  return status;
}

Status find_payoff(Engine& world, int32_t seat, double& payoff) {
  const Schema& schema = world.schema();
  const int32_t function = course_of(schema).payoff;
  const Word player = player_in(schema, seat);
  Word won = 0;
  const Status status = world.call(function, CallMode::Commit, &player, &won);
  const ValueKind kind = schema.types[schema.functions[function].result].kind;
  payoff = kind == ValueKind::Float ? float_from_word(won) : static_cast<double>(won);
  if (kind == ValueKind::Fixed) payoff /= static_cast<double>(kFixedOne);
  return status;
}

MoveList::Result SeatMoves::find(Engine& world, int32_t seat) {
  own_.clear();
  const MoveList::Result result = all_.find(world);
  if (result == MoveList::Result::Fault || result == MoveList::Result::TooMany) culprit_ = all_.culprit();
  if (result != MoveList::Result::Ok) return result;
  Entry* const entries = own_.extend(all_.size());
  if (entries == nullptr) return MoveList::Result::OutOfMemory;
  const Schema& schema = world.schema();
  size_t count = 0;
  int32_t mover = kAnyone;
  int32_t settled = -1;  // An action whose moves are all `mover`'s.
  for (size_t index = 0; index < all_.size(); ++index) {
    if (const Move move = all_[index]; move.function != settled) {
      if (find_mover(world, move, mover) != Status::Ok) {
        own_.clear();
        culprit_ = move;
        return MoveList::Result::Fault;
      }
      const int32_t function = mover_function(schema, move.function);
      if (function < 0 || schema.functions[function].parameters.size == 0) settled = move.function;
    }
    if (seat == kAnyone || mover == kAnyone || mover == seat) entries[count++] = {index, mover};
  }
  own_.truncate(count);
  return MoveList::Result::Ok;
}

}  // namespace rel
