// The action calls that would be ok: actions in declared order, arguments ascending, `none` first.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/engine/engine.h"

namespace rel {

struct Move {
  int32_t function;
  const Word* arguments;  ///< One word for each parameter.
};

/// The function of a culprit that there were too many moves to find.
constexpr int32_t kUnknownMove = -1;

/// Keep one and use it again, for any world of the same rules: once warm, it allocates nothing.
class MoveList {
 public:
  enum class Result : uint8_t {
    Ok,
    Fault,    ///< `culprit` faulted, and the engine's `failure()` says how.
    TooMany,  ///< `culprit`'s action needs more than `kMostCandidates` tries.
    OutOfMemory,
  };
  static constexpr uint64_t kMostCandidates = 1000000000;

  explicit MoveList(Allocator allocator = {})
      : actions_(allocator), domains_(allocator), ids_(allocator), trial_(allocator), moves_(allocator) {}

  Result find(Engine& engine);

  size_t size() const { return count_; }
  Move operator[](size_t index) const { return move_at(&moves_[index * trial_.size()]); }
  /// The words from one move's arguments to the next one's.
  size_t stride() const { return trial_.size(); }
  Move culprit() const { return move_at(trial_.data()); }

 private:
  /// One parameter's candidates: the numbers `first..=last`, or those positions in `ids_`.
  struct Domain {
    Word first;
    Word last;
    Word position;
    bool is_reference;
  };

  static Move move_at(const Word* words) { return {static_cast<int32_t>(words[0]), words + 1}; }
  bool prepare(const Schema& schema);
  bool are_few_enough(const Engine& engine);
  bool find_domain(const Engine& engine, const VariableInfo& parameter, Domain& domain);
  void choose(size_t parameter, Word position);
  Result try_action(Engine& engine, int32_t function);

  bool prepared_ = false;
  bool are_always_few_ = false;
  size_t count_ = 0;
  Buffer<int32_t> actions_;
  Buffer<Domain> domains_;
  Buffer<Word> ids_;
  Buffer<Word> trial_;  ///< A function, then space for the arguments of any action.
  Buffer<Word> moves_;  ///< Each trial that was ok.
};

}  // namespace rel
