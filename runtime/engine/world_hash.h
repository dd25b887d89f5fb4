// The definition of a world's hash, which every engine shares.
//
// It is a sum over rows of logical values, so it depends neither on storage nor on history, and a column at a time can
// be added with vector instructions. Callers give a dead reference as 0 and a float through `canonical_float`.
#pragma once

#include <stdint.h>

#include "runtime/engine/word.h"

namespace rel {

/// Goes up whenever the same world would get another hash.
constexpr uint64_t kHashVersion = 1;
constexpr uint64_t kGoldenGamma = 0x9E3779B97F4A7C15;

/// SplitMix64's finaliser.
constexpr uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

/// The weight of a row's word. The ID is at position 0, and keys and fields follow.
constexpr uint64_t hash_weight(int64_t position) {
  return mix_bits(static_cast<uint64_t>(position + 1) * kGoldenGamma) | 1;
}

/// The high half is folded down first, since a product carries a difference only upward.
constexpr uint64_t hash_term(Word word, uint64_t weight) {
  const auto bits = static_cast<uint64_t>(word);
  return (bits ^ bits >> 32) * weight;
}

/// An object adds `mix_bits(hash_seed(type) + the sum of its terms)` to the hash.
constexpr uint64_t hash_seed(int32_t object_type) { return hash_weight(-2 - int64_t{object_type}); }

class WorldHash {
 public:
  WorldHash(Word next_id, uint64_t random_state) {
    add_global_word(-2, next_id);
    add_global_word(-1, static_cast<Word>(random_state));
  }

  /// Takes the words of the globals that `for_each_hashed_run` gives, each with its position among all of them.
  void add_global_word(int64_t position, Word word) { sum_ += global_term(position, word); }
  static constexpr uint64_t global_term(int64_t position, Word word) {
    return mix_bits(hash_term(word, 0xD6E8FEB86659FD93) + static_cast<uint64_t>(position + 3) * kGoldenGamma);
  }

  /// Objects come in any order. A word that `for_each_hashed_run` leaves out is given as 0.
  void add_object(int32_t object_type, Word id, const Word* fields, int64_t words) {
    uint64_t terms = hash_seed(object_type) + hash_term(id, hash_weight(0));
    for (int64_t i = 0; i < words; ++i) terms += hash_term(fields[i], hash_weight(i + 1));
    add_mixed_objects(mix_bits(terms));
  }
  void add_mixed_objects(uint64_t sum) { sum_ += sum; }

  uint64_t finish() const { return mix_bits(sum_); }

 private:
  uint64_t sum_ = kHashVersion;
};

}  // namespace rel
