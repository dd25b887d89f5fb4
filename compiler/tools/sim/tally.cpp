// Sets up and merges tallies.
#include "compiler/tools/sim/tally.h"

#include <algorithm>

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
    if (measure.type->kind == rel::ValueKind::Enum) {
      for (const rel::String& member : game.schema.enums[measure.type->declaration].members) {
        added.members.emplace_back(member.begin());
      }
    }
    added.at_end = {measure.type->kind, std::max(kBucketsAtEnd, static_cast<int64_t>(added.members.size()))};
  }
}

void Tally::merge(const Tally& other) {
  ended += other.ended;
  stuck += other.stuck;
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
