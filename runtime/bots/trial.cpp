// Imagines worlds, and takes steps in them.
#include "runtime/bots/trial.h"

#include <string.h>

#include "runtime/text/format.h"

namespace rel {

bool Trial::begin(Engine& real, int32_t seat, uint64_t seed) {
  const Schema& schema = real.schema();
  real_ = &real;
  seat_ = seat;
  dice = Dice(seed);
  has_failed_ = false;
  imagined_count_ = 0;
  error.clear();
  if (!world_) {
    tick_ = find_tick(schema);
    if (tick_ < 0 || result_.assign(words_of(schema.types[schema.functions[tick_].result])))
      world_.reset(real.make_blank());
  }
  return (world_ && (course_of(schema).imagine < 0 || take_key(real, seen_))) || fail_for_memory();
}

bool Trial::take_key(Engine& world, Buffer<Word>& key) {
  key.clear();
  return view_.capture(world, seat_) && view_.append_key(key);
}

bool Trial::imagine() {
  if (has_failed_) return false;
  if (!world_->copy_from(*real_)) return fail_for_memory();
  world_->set_counters(world_->next_id(), dice.draw());
  const int32_t function = course_of(world_->schema()).imagine;
  if (function < 0) return true;
  const Word viewer = player_in(world_->schema(), seat_);
  if (world_->call(function, CallMode::Commit, &viewer, nullptr) != Status::Ok) return fail_in({function, &viewer});
  // Taking a view costs as much as many moves, so after the first few only some are compared.
  ++imagined_count_;
  if (imagined_count_ > 8 && imagined_count_ % 64 != 0) return true;
  if (!take_key(*world_, imagined_)) return fail_for_memory();
  if (imagined_.size() == seen_.size() && memcmp(imagined_.data(), seen_.data(), seen_.size() * sizeof(Word)) == 0)
    return true;
  write_call(error << '`', world_->schema(), function, &viewer);
  error << "` changes what that player sees";
  has_failed_ = true;
  return false;
}

bool Trial::call(Move move) {
  const Status status = world_->call(move.function, CallMode::Commit, move.arguments, result_.data());
  return status == Status::Fault ? fail_in(move) : status == Status::Ok;
}

bool Trial::has_ended() {
  Word ended = 0;
  const int32_t function = world_->schema().ended;
  return world_->call(function, CallMode::Commit, nullptr, &ended) == Status::Ok ? ended != 0
                                                                                 : !fail_in({function, nullptr});
}

bool Trial::step(Move move) {
  if (!call(move)) return false;
  if (tick_ >= 0 && !has_ended()) tick();
  return !has_failed_;
}

bool Trial::list() {
  const MoveList::Result result = moves.find(*world_, kAnyone);
  return is_listed(result, moves.culprit());
}

bool Trial::is_listed(MoveList::Result result, Move culprit) {
  if (result == MoveList::Result::Ok) return true;
  if (result == MoveList::Result::Fault) return fail_in(culprit);
  if (result == MoveList::Result::OutOfMemory) return fail_for_memory();
  error << "the action `" << world_->schema().functions[culprit.function].name
        << "` has too many arguments to try them all";
  has_failed_ = true;
  return false;
}

bool Trial::step_at_random() {
  // A guess or two is cheaper than a list, unless few of the candidates are moves.
  constexpr uint64_t kMostGuessed = 256;
  const uint64_t count = candidates_.count(*world_);
  for (uint64_t guess = 0; guess < count && count <= kMostGuessed; ++guess) {
    if (step(candidates_.at(dice.below(count)))) return true;
    if (has_failed_ || world_->failure().site.cause() == Cause::Ended) return false;
  }
  if (has_ended()) return false;
  const MoveList::Result result = all_.find(*world_);
  if (result != MoveList::Result::Ok)
    return is_listed(result, result == MoveList::Result::OutOfMemory ? Move{} : all_.culprit());
  return all_.size() == 0 ? tick() : step(all_[static_cast<size_t>(dice.below(all_.size()))]);
}

bool Trial::score(Score score, int32_t seat, double& value) {
  const Word player = player_in(world_->schema(), seat);
  if (has_failed_) return false;
  if (score.read(*world_, seat, value) != Status::Ok) return fail_in({score.function, &player});
  // Sums of scores have to stay numbers.
  constexpr double kLargest = 1e100;
  value = value > kLargest ? kLargest : value >= -kLargest ? value : -kLargest;
  return true;
}

bool Trial::fail_in(Move move) {
  write_failure(error, world_->schema(), world_->failure());
  error << " in `";
  move.function == kUnknownMove ? static_cast<void>(error << ":moves")
                                : write_call(error, world_->schema(), move.function, move.arguments);
  error << "`, in a world that a bot tried";
  has_failed_ = true;
  return false;
}

bool Trial::fail_for_memory() {
  error << fault_name(Cause::OutOfMemory);
  has_failed_ = true;
  return false;
}

}  // namespace rel
