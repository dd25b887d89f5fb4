// Takes steps, checks invariants, and turns failures into errors.
#include "compiler/tools/play/play.h"
#include "compiler/driver/why.h"

#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "runtime/engine/world.h"
#include "runtime/text/format.h"

namespace relc::play {

Play::Play(const Game& game, Reproduction* transcript)
    : game_(game),
      transcript_(transcript),
      is_watched_(transcript != nullptr || !game.invariants.empty()),
      blank_(game.make_blank()),
      world_(game.make_blank()),
      value_(game.value_words) {}

void Play::clear() {
  if (!world_->copy_from(*blank_)) throw out_of_memory_error();
}

void Play::start(uint64_t seed) {
  if (transcript_ != nullptr) *transcript_ = {game_.path, seed, {}};
  clear();
  if (rel::start_world(*world_, seed) != rel::Status::Ok) fail("a new world cannot be made: " + failure_text(), "");
  check_invariants();
}

void Play::copy_from(const Play& other) {
  if (!world_->copy_from(*other.world_)) throw out_of_memory_error();
  if (transcript_ != nullptr) *transcript_ = *other.transcript_;
}

const rel::MoveList& Play::moves() {
  if (const rel::MoveList::Result result = moves_.find(*world_); result != rel::MoveList::Result::Ok)
    fail_to_list(result, moves_);
  return moves_;
}

const rel::SeatMoves& Play::moves_of(int32_t seat) {
  if (const rel::MoveList::Result result = seat_moves_.find(*world_, seat); result != rel::MoveList::Result::Ok)
    fail_to_list(result, seat_moves_);
  return seat_moves_;
}

Word Play::payoff(int32_t seat) {
  const Word player = rel::player_in(game_.schema, seat);
  const int32_t function = rel::course_of(game_.schema).payoff;
  Word won = 0;
  if (world_->call(function, rel::CallMode::Commit, &player, &won) != rel::Status::Ok)
    fail_in(describe({function, &player}));
  return won;
}

template <typename Moves>
void Play::fail_to_list(rel::MoveList::Result result, const Moves& moves) const {
  switch (result) {
    case rel::MoveList::Result::Fault:
      fail_in(moves.culprit().function == rel::kUnknownMove ? ":moves" : describe(moves.culprit()));
    case rel::MoveList::Result::TooMany:
      throw PlayError{concat("the action `", game_.schema.functions[moves.culprit().function].name.begin(),
                             "` has more than ", grouped(rel::MoveList::kMostCandidates),
                             " lists of arguments to try")};
    case rel::MoveList::Result::Ok:
    case rel::MoveList::Result::OutOfMemory: break;
  }
  throw out_of_memory_error();
}

Word Play::read(const Measure& measure, const Measure* last) {
  if (last != nullptr && last->index == measure.index && last->is_global == measure.is_global) return word_of(measure);
  Word value = 0;
  if (!try_read(measure, value)) fail_in(measure.name);
  return value;
}

bool Play::try_read(const Measure& measure, Word& value) {
  if (measure.is_global) {
    world_->read_global(measure.index, value_.data());
  } else if (world_->call(measure.index, rel::CallMode::Commit, nullptr, value_.data()) != rel::Status::Ok) {
    return false;
  }
  value = word_of(measure);
  return true;
}

Word Play::word_of(const Measure& measure) const {
  if (measure.part.type->kind != rel::ValueKind::Big) return value_[measure.part.position()];
  const rel::Big number = rel::big_at(measure.part, value_.data());
  const rel::Big power = rel::apply(rel::BigFunction::Log10, number, number);
  return power.scale < 0 ? rel::kCanonicalNan : rel::apply(rel::BigFunction::ToFloat, power, power).significand;
}

std::string Play::describe(rel::Move move) const {
  rel::TextBuffer text;
  rel::write_call(text, game_.schema, move.function, move.arguments);
  return text.terminated();
}

Word Play::evaluate(int32_t formula) {
  Word value = 0;
  if (world_->call(formula, rel::CallMode::Commit, nullptr, &value) != rel::Status::Ok) {
    fail_in(game_.schema.functions[formula].name.begin());
  }
  return value;
}

void Play::follow_up(rel::Move move, rel::Status status) {
  if (status == rel::Status::Fault) fail_in(console_line(move));
  if (transcript_ != nullptr) transcript_->script.push_back(console_line(move));
  check_invariants();
}

void Play::check_invariants() {
  for (const int32_t index : game_.invariants) {
    if (evaluate(index) != 0) continue;
    const Function& invariant = game_.rules.program().functions[index];
    const SourceSet& sources = *game_.rules.program().sources;
    fail(concat("the invariant `", invariant.name, "` is broken (", sources.file(invariant.name_span.file).base_name(),
                ':', sources.line(invariant.name_span), ')'),
         invariant.name);
  }
}

std::string Play::console_line(rel::Move move) const {
  return game_.schema.functions[move.function].is_private != 0 ? ":tick" : describe(move);
}

std::string Play::failure_text() const {
  rel::TextBuffer text;
  rel::write_failure(text, game_.schema, world_->failure());
  return text.terminated();
}

void Play::fail(const std::string& message, const std::string& last_line) const {
  PlayError error{message};
  if (transcript_ != nullptr) {
    error.reproduction = *transcript_;
    if (!last_line.empty()) {
      error.reproduction->script.push_back(last_line);
      error.why = explain_line(game_.rules.program(), *world_, {}, last_line);
    }
  }
  throw error;
}

void Play::fail_in(const std::string& line) const { fail(concat(failure_text(), " in `", line, '`'), line); }

}  // namespace relc::play
