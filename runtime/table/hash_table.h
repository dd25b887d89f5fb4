// Growing, shrinking, copying and removing from the hash maps of relations.
#pragma once

#include <stdint.h>
#include <string.h>

#include "runtime/table/memory.h"
#include "runtime/table/world.h"

namespace rel {

template <typename Bucket>
size_t bucket_count(const HashTable<Bucket>& map) {
  return map.buckets == nullptr ? 0 : size_t{map.mask} + 1;
}

/// A map is at most five eighths full.
constexpr bool has_room(uint64_t buckets, uint64_t entries) { return entries * 8 <= buckets * 5; }

/// Counting one for each fact that is yet to join one.
inline size_t chains_with_one_more(const Column& index) {
  return index.chains.used + static_cast<size_t>(index.unlinked) + 1;
}
inline bool has_room_for_chain(const Column& index) {
  return has_room(uint64_t{index.chains.mask} + 1, chains_with_one_more(index));
}

template <typename Map>
void release_buckets(World* world, Map& map) {
  release_in(world, map.buckets, map.allocated * sizeof *map.buckets);
  map = {};
}

template <typename Bucket>
void clear_buckets(HashTable<Bucket>& map) {
  if (map.buckets != nullptr) memset(map.buckets, 0xFF, bucket_count(map) * sizeof(Bucket));
  map.used = 0;
}

/// The first bucket on the hash's path that is empty or `matches`. The map has buckets.
template <typename Bucket, typename Matches>
REL_ALWAYS_INLINE Bucket& probe(const HashTable<Bucket>& map, uint32_t hash, Matches matches) {
  uint32_t at = hash >> map.shift;
  while (map.buckets[at].row >= 0 && !matches(map.buckets[at])) at = (at + 1) & map.mask;
  return map.buckets[at];
}

template <typename Bucket>
Bucket& empty_bucket(const HashTable<Bucket>& map, uint32_t hash) {
  return probe(map, hash, [](const Bucket&) { return false; });
}

inline uint32_t bits_for(uint64_t entries) {
  uint32_t bits = 3;
  while (!has_room(uint64_t{1} << bits, entries)) ++bits;
  return bits;
}

/// Moves to a map of 2^`bits` buckets. `bucket_for(new map, entry)` gives the bucket for each entry.
template <typename Bucket, typename BucketFor>
bool move_buckets(World* world, HashTable<Bucket>& map, uint32_t bits, BucketFor bucket_for) {
  if (bits > 31) return false;
  const uint32_t count = uint32_t{1} << bits;
  auto* buckets = static_cast<Bucket*>(allocate_in(world, uint64_t{count} * sizeof(Bucket)));
  if (buckets == nullptr) return false;
  HashTable<Bucket> moved = {buckets, count - 1, 32 - bits, 0, count};
  clear_buckets(moved);
  for (size_t at = 0, end = bucket_count(map); at < end; ++at) {
    if (map.buckets[at].row >= 0) bucket_for(moved, map.buckets[at]) = map.buckets[at];
  }
  moved.used = map.used;
  release_buckets(world, map);
  map = moved;
  return true;
}

/// Buckets lie in the order of their hashes, so this streams through both maps.
template <typename Bucket>
REL_NEVER_INLINE bool rehash(World* world, HashTable<Bucket>& map, uint64_t entries) {
  return move_buckets(world, map, bits_for(entries), [](HashTable<Bucket>& to, const Bucket& bucket) -> Bucket& {
    return empty_bucket(to, bucket.hash);
  });
}

template <typename Bucket>
REL_ALWAYS_INLINE bool reserve_buckets(World* world, HashTable<Bucket>& map, uint64_t extra) {
  return REL_LIKELY(has_room(uint64_t{map.mask} + 1, map.used + extra)) || rehash(world, map, map.used + extra);
}

template <typename Bucket>
bool is_oversized(const HashTable<Bucket>& map) {
  return map.allocated * sizeof(Bucket) > kSmallAllocation && map.used * 16 < map.allocated;
}

/// Closes the gap, so that no probe ever has to pass a removed entry.
template <typename Bucket>
void remove_bucket(HashTable<Bucket>& map, Bucket& bucket) {
  auto gap = static_cast<uint32_t>(&bucket - map.buckets);
  for (uint32_t at = (gap + 1) & map.mask; map.buckets[at].row >= 0; at = (at + 1) & map.mask) {
    const uint32_t home = map.buckets[at].hash >> map.shift;
    if (((at - home) & map.mask) < ((at - gap) & map.mask)) continue;
    map.buckets[gap] = map.buckets[at];
    gap = at;
  }
  memset(map.buckets + gap, 0xFF, sizeof(Bucket));
  --map.used;
}

/// Keeps what `to` holds, in case another part of the copy finds no memory.
template <typename Bucket>
bool reserve_copy(World* world, HashTable<Bucket>& to, const HashTable<Bucket>& from) {
  if (from.buckets == nullptr || to.allocated >= bucket_count(from)) return true;
  auto* buckets = static_cast<Bucket*>(allocate_in(world, bucket_count(from) * sizeof(Bucket)));
  if (buckets == nullptr) return false;
  const HashTable<Bucket> moved = {buckets, to.mask, to.shift, to.used, bucket_count(from)};
  memset(buckets, 0xFF, sizeof(Bucket));  // The one bucket of a map that had none.
  if (to.buckets != nullptr) memcpy(buckets, to.buckets, bucket_count(to) * sizeof(Bucket));
  release_buckets(world, to);
  to = moved;
  return true;
}

template <typename Map>
void copy_buckets(Map& to, const Map& from) {
  if (from.buckets == nullptr) {
    if (to.used != 0) clear_buckets(to);
    return;
  }
  const Map own = to;
  to = from;
  to.buckets = own.buckets;
  to.allocated = own.allocated;
  memcpy(to.buckets, from.buckets, bucket_count(from) * sizeof *from.buckets);
}

}  // namespace rel
