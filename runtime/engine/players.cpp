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
  runs_.clear();
  size_ = 0;
  const MoveList::Result result = all_.find(world);
  if (result == MoveList::Result::Fault || result == MoveList::Result::TooMany) culprit_ = all_.culprit();
  if (result != MoveList::Result::Ok) return result;
  const Schema& schema = world.schema();
  size_t size = 0;
  for (size_t first = 0, end = 1; first < all_.size(); first = end++) {
    const Move move = all_[first];
    int32_t mover = kAnyone;
    if (find_mover(world, move, mover) != Status::Ok) {
      culprit_ = move;
      return MoveList::Result::Fault;
    }
    const int32_t function = mover_function(schema, move.function);
    if (function < 0 || schema.functions[function].parameters.size == 0) {
      if (all_[all_.size() - 1].function == move.function) end = all_.size();
      while (end < all_.size() && all_[end].function == move.function) ++end;
    }
    if (seat != kAnyone && mover != kAnyone && mover != seat) continue;
    const bool goes_on = !runs_.empty() && runs_.back().seat == mover &&
                         runs_.back().first + runs_.back().count == first && all_[first - 1].function == move.function;
    if (!goes_on && !runs_.push({size, first, 0, mover})) return MoveList::Result::OutOfMemory;
    runs_.back().count += end - first;
    size += end - first;
  }
  size_ = size;
  return MoveList::Result::Ok;
}

}  // namespace rel
