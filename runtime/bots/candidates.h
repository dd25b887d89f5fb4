// Numbers every call of an action that could be a move, so that one can be picked without listing the rest.
#pragma once

#include <stdint.h>

#include "runtime/engine/moves.h"

namespace rel {

class Candidates {
 public:
  explicit Candidates(Allocator allocator = {})
      : actions_(allocator), choices_(allocator), ids_(allocator), arguments_(allocator), known_(allocator) {}

  /// Takes note of the objects that can be arguments. Returns how many candidates there are: 0 for too many, or without
  /// memory.
  uint64_t count(const Engine& world) {
    if (must_recount_) recount(world);
    return count_;
  }

  /// The move is valid until `at` is called again.
  Move at(uint64_t index) {
    return index < known_.size() ? known_[static_cast<size_t>(index)] : work_out(index, arguments_.data());
  }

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
    size_t first_choice;
    size_t choices;
  };

  Move work_out(uint64_t index, Word* arguments) const;
  void recount(const Engine& world);
  Choice choice_for(const Engine& world, const VariableInfo& parameter);

  bool must_recount_ = true;
  uint64_t count_ = 0;
  Buffer<Action> actions_;
  Buffer<Choice> choices_;
  Buffer<Word> ids_;
  Buffer<Word> arguments_;
  Buffer<Move> known_;  ///< All the candidates, if they are few and never change.
};

}  // namespace rel
