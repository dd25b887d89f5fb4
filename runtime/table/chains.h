// Hashing keys, and finding a value's chain in an index.
#pragma once

#include <stdint.h>

#include "runtime/engine/world_hash.h"
#include "runtime/table/world.h"

namespace rel {

REL_ALWAYS_INLINE uint64_t hash_key(uint64_t hash, Word key) {
  return ((hash ^ hash >> 29) + static_cast<uint64_t>(key)) * kGoldenGamma;
}

REL_ALWAYS_INLINE uint32_t hash_of_keys(const Word* keys, int64_t count) {
  uint64_t hash = 0;
  for (int64_t i = 0; i < count; ++i) hash = hash_key(hash, keys[i]);
  return static_cast<uint32_t>(hash >> 32);
}

REL_ALWAYS_INLINE Word key_at(const Column& key, int64_t row) { return load_word(key.storage, key.values.data, row); }

REL_ALWAYS_INLINE bool spans(const ChainMap& map, Word value) {
  return static_cast<uint64_t>(value) - static_cast<uint64_t>(map.low) <= map.span;
}

/// Two values that are at most `kExactSpan` apart never have the same one.
constexpr uint32_t chain_hash(Word value) {
  const auto bits = static_cast<uint64_t>(value);
  return static_cast<uint32_t>(bits + (bits >> 32) * 0x3C6EF372) * 0x9E3779B1;
}
constexpr uint64_t kExactSpan = INT32_MAX;

/// The bucket that has the value's chain, or would have. The map has buckets, and spans the value.
REL_ALWAYS_INLINE Chain& chain_of(const Column& key, Word value) {
  const ChainMap& map = key.chains;
  if (REL_LIKELY(map.is_direct)) return map.buckets[static_cast<uint32_t>(value) & map.mask];
  const uint32_t hash = chain_hash(value);
  for (uint32_t at = hash >> map.shift;; at = (at + 1) & map.mask) {
    Chain& chain = map.buckets[at];
    if (chain.row < 0 || (chain.hash == hash && (map.span <= kExactSpan || key_at(key, chain.row) == value)))
      return chain;
  }
}

REL_ALWAYS_INLINE bool may_have_chain(const Column& key, Word value) {
  return key.chains.used != 0 && spans(key.chains, value);
}

}  // namespace rel
