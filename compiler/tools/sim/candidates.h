// Numbers every call of an action that could be a move, so that one can be picked without listing the rest.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/engine/moves.h"

namespace relc::play {

class Candidates {
 public:
  explicit Candidates(const rel::Schema& schema);

  /// Takes note of the objects that can be arguments. Returns how many candidates there are, or 0 for too many.
  uint64_t count(const rel::Engine& world) {
    if (must_recount_) recount(world);
    return count_;
  }

  /// The move is valid until `at` is called again.
  rel::Move at(uint64_t index) { return index < known_.size() ? known_[index] : work_out(index); }

 private:
  /// The values of one parameter: `count` numbers from `first` on, or the IDs at those indexes in `ids_`.
  struct Choice {
    uint64_t first;
    uint64_t count;
    bool is_reference;
  };
  struct Action {
    int32_t function;
    uint64_t count;
    std::vector<Choice> choices;
  };

  rel::Move work_out(uint64_t index);
  void work_out_all();
  void recount(const rel::Engine& world);
  Choice choice_for(const rel::Engine& world, const rel::VariableInfo& parameter);

  std::vector<Action> actions_;
  bool must_recount_ = true;
  uint64_t count_ = 0;
  rel::Buffer<rel::Word> ids_;
  std::vector<rel::Word> arguments_;
  /// All the candidates, if they are few and never change.
  std::vector<rel::Move> known_;
  std::vector<rel::Word> known_arguments_;
};

}  // namespace relc::play
