// Turns a world into a few words and back, such that two worlds are one state exactly when their words are equal.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/tools/solve/bits.h"
#include "runtime/engine/engine.h"
#include "runtime/engine/value.h"

namespace relc::play {

/// Unless the rules reveal IDs, objects are numbered anew from 1: type by type, and in order within each.
class StateCodec {
 public:
  /// A world that has drawn no number since `usual_random_state` spends one bit on its generator.
  /// Objects are numbered afresh, unless the rules can tell or it `keeps_ids`.
  StateCodec(const rel::Schema& schema, uint64_t usual_random_state, bool keeps_ids = false);

  /// The words are valid until the next `encode`.
  const std::vector<uint64_t>& encode(const rel::Engine& world);
  /// Fills a blank world. False if memory runs out.
  bool decode(const uint64_t* state, rel::Engine& blank);

 private:
  enum class Packing : uint8_t { Range, Wide, Float, Reference };

  /// How the words of one leaf are packed.
  struct Packer {
    Packing packing;
    int width;  ///< Of a range, in bits.
    uint64_t low;
    int32_t words;
  };

  using Packers = std::vector<Packer>;

  static Packer packer_of(const rel::Leaf& leaf);
  void list_objects(const rel::Engine& world, BitWriter& out);
  void take_objects(BitReader& in);
  uint64_t number_of(const rel::Engine& world, rel::Word id) const;
  void put_row(const rel::Engine& world, const Packers& leaves, BitWriter& out) const;
  void take_row(const Packers& leaves, BitReader& in);

  const rel::Schema& schema_;
  uint64_t usual_random_state_;
  bool keeps_ids_;
  std::vector<Packers> globals_;
  std::vector<Packers> fields_;  ///< For each object type.

  // Of the world at hand.
  std::vector<rel::Word> ids_;
  std::vector<size_t> starts_;  ///< Where each type begins in `ids_`, and where the last ends.
  uint64_t last_number_ = 0;
  std::vector<rel::Word> row_;
  std::vector<uint64_t> state_;
};

}  // namespace relc::play
