// Runs a function once for each path, and reads the matrices off the runs.
#include "compiler/prove/matrices.h"

#include <algorithm>

#include "compiler/prove/linear_run.h"

namespace relc::prove {
namespace {

constexpr int64_t kStepsForAllPaths = 20'000'000;
constexpr size_t kMostPaths = 50'000;
/// Each condition on the world doubles the paths, and the solver does better with many.
constexpr size_t kMostPathsForEachChoice = 256;

}  // namespace

Row Path::gain(int32_t slot) const {
  Row row = rows.at(slot);
  matrix::add_multiple(row, {{slot, Integer(1)}}, Integer(-1));
  return row;
}

Row gain_in(const Row& weights, const Path& path) {
  Row touched;
  for (const auto& [slot, row] : path.rows) {
    if (weights.contains(slot)) touched[slot] = weights.at(slot);
  }
  Row gain = matrix::pull_back(touched, path.rows);
  matrix::add_multiple(gain, touched, Integer(-1));
  return gain;
}

Matrices::Matrices(const Program& program) : program_(program), first_slots_{0} {
  for (const Global& global : program.globals)
    first_slots_.push_back(first_slots_.back() + static_cast<int32_t>(global.type->words));
}

int32_t Matrices::global_of(int32_t slot) const {
  return static_cast<int32_t>(std::ranges::upper_bound(first_slots_, slot) - first_slots_.begin()) - 1;
}

std::optional<std::vector<Path>> Matrices::paths_of(int32_t function, const Arguments& given) const {
  std::vector<Path> paths;
  std::vector<Fork> forks;
  int64_t steps = kStepsForAllPaths;
  size_t conditional = 0;
  try {
    do {
      if (std::optional<Path> path = LinearRun(*this, forks, steps).run(function, given)) {
        const bool is_same_choice = !paths.empty() && paths.back().arguments == path->arguments;
        conditional = is_same_choice ? conditional + (path->is_conditional ? 1 : 0) : 0;
        paths.push_back(std::move(*path));
      }
      if (paths.size() > kMostPaths || conditional > kMostPathsForEachChoice) return std::nullopt;
      while (!forks.empty() && ++forks.back().taken == forks.back().ways) forks.pop_back();
    } while (!forks.empty());
  } catch (const NotLinear&) {
    return std::nullopt;
  }
  return paths;
}

std::optional<Row> Matrices::weights_of(int32_t formula) const {
  const std::optional<std::vector<Path>> paths = paths_of(formula);
  if (!paths || paths->size() != 1 || paths->front().is_conditional) return std::nullopt;
  Row weights = paths->front().result;
  weights.erase(kOneColumn);
  return weights.empty() || weights.rbegin()->first < slots() ? std::optional(weights) : std::nullopt;
}

}  // namespace relc::prove
