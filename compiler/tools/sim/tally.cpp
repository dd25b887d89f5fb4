// Sets up and merges tallies.
#include "compiler/tools/sim/tally.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "runtime/engine/players.h"

namespace relc::play {
namespace {

constexpr int64_t kBucketsAtEnd = 16384;
constexpr int64_t kBucketsInSample = 256;

}  // namespace

int64_t step_of_sample(size_t sample) {
  constexpr size_t kInDoubling = 16;
  if (sample < kInDoubling) return static_cast<int64_t>(sample);
  return static_cast<int64_t>((kInDoubling + sample % kInDoubling) << (sample / kInDoubling - 1));
}

void Series::add_sample(size_t sample, Word value) {
  if (sample >= samples.size()) samples.resize(sample + 1, {at_end.kind(), kBucketsInSample});
  samples[sample].add(value);
}

Tally::Tally(const Game& game, const Experiment& experiment) : experiment(experiment) {
  series.push_back({.name = "steps", .at_end = {rel::ValueKind::Int, kBucketsAtEnd}});
  for (const Measure& measure : game.measures) {
    Series& added = series.emplace_back();
    added.name = measure.name == "steps" ? "game.steps" : measure.name;
    added.members = measure.members;
    added.at_end = {measure.kind, std::max(kBucketsAtEnd, static_cast<int64_t>(added.members.size()))};
  }
  const rel::Schema& schema = game.schema;
  const int32_t payoff = rel::course_of(schema).payoff;
  const rel::ValueKind kind = payoff < 0 ? rel::ValueKind::Int : schema.types[schema.functions[payoff].result].kind;
  for (const std::string& name : payoff < 0 ? std::vector<std::string>{} : game.seats)
    seats.push_back({name, {kind, kBucketsAtEnd}});
  for_each_tallied_move(schema, [&](int32_t function, int32_t parameter, int32_t member) {
    const rel::FunctionInfo& action = schema.functions[function];
    std::string name = action.name.begin();
    if (parameter >= 0) {
      std::vector<std::string> arguments(action.parameters.size, "_");
      arguments[parameter] =
          schema.enums[schema.types[action.parameters[parameter].type].declaration].members[member].begin();
      append(name, '(', join(arguments, ", "), ')');
    }
    moves.push_back({name, 0, {kind, kBucketsInSample}});
  });
}

void for_each_tallied_move(const rel::Schema& schema, const std::function<void(int32_t, int32_t, int32_t)>& visit) {
  for (int32_t function = 0; function < schema.functions.size && rel::seat_count(schema) > 0; ++function) {
    const rel::FunctionInfo& action = schema.functions[function];
    if (action.kind != FunctionKind::Action || action.is_private != 0) continue;
    visit(function, -1, 0);
    for (int32_t parameter = 0; parameter < action.parameters.size; ++parameter) {
      const rel::TypeInfo& type = schema.types[action.parameters[parameter].type];
      for (int32_t member = 0; type.kind == rel::ValueKind::Enum && member <= type.high.get(); ++member)
        visit(function, parameter, member);
    }
  }
}

void Tally::merge(const Tally& other) {
  ended += other.ended;
  stuck += other.stuck;
  for (size_t seat = 0; seat < seats.size(); ++seat) {
    seats[seat].payoffs.merge(other.seats[seat].payoffs);
    seats[seat].wins += other.seats[seat].wins;
  }
  for (size_t move = 0; move < moves.size(); ++move) {
    moves[move].payoffs.merge(other.moves[move].payoffs);
    moves[move].plays += other.moves[move].plays;
  }
  for (size_t index = 0; index < series.size(); ++index) {
    Series& mine = series[index];
    const Series& theirs = other.series[index];
    mine.at_end.merge(theirs.at_end);
    mine.samples.resize(std::max(mine.samples.size(), theirs.samples.size()), {mine.at_end.kind(), kBucketsInSample});
    for (size_t sample = 0; sample < theirs.samples.size(); ++sample)
      mine.samples[sample].merge(theirs.samples[sample]);
  }
}

}  // namespace relc::play
