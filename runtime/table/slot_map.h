// Growing, shrinking, copying and removing from the hash maps of relations.
#pragma once

#include <stdint.h>
#include <string.h>

#include "runtime/table/memory.h"
#include "runtime/table/world.h"

namespace rel {

inline uint32_t hash_of_slot(const FactSlot& slot) { return slot.hash; }
inline uint32_t hash_of_slot(const Chain& slot) { return hash_of_keys(&slot.value, 1); }

template <typename Slot>
size_t slot_count(const SlotMap<Slot>& map) {
  return map.slots == nullptr ? 0 : size_t{map.mask} + 1;
}

/// A map is at most five eighths full.
constexpr bool has_room(uint64_t slots, uint64_t entries) { return entries * 8 <= slots * 5; }

template <typename Slot>
void release_slots(World* world, SlotMap<Slot>& map) {
  release_in(world, map.slots, map.allocated * sizeof(Slot));
  map = {};
}

template <typename Slot>
void clear_slots(SlotMap<Slot>& map) {
  if (map.slots != nullptr) memset(map.slots, 0xFF, slot_count(map) * sizeof(Slot));
  map.used = 0;
}

template <typename Slot>
Slot& empty_slot(const SlotMap<Slot>& map, uint32_t hash) {
  return probe(map, hash, [](const Slot&) { return false; });
}

/// Moves to the smallest map that holds `entries`. Slots lie in the order of their hashes, so it streams through both.
template <typename Slot>
REL_NEVER_INLINE bool rehash(World* world, SlotMap<Slot>& map, uint64_t entries) {
  uint32_t bits = 3;
  while (!has_room(uint64_t{1} << bits, entries)) ++bits;
  if (bits > 31) return false;
  const uint32_t count = uint32_t{1} << bits;
  SlotMap<Slot> moved = {static_cast<Slot*>(allocate_in(world, uint64_t{count} * sizeof(Slot))), count - 1, 32 - bits,
                         0, count};
  if (moved.slots == nullptr) return false;
  clear_slots(moved);
  for (size_t at = 0, end = slot_count(map); at < end; ++at) {
    if (map.slots[at].row >= 0) empty_slot(moved, hash_of_slot(map.slots[at])) = map.slots[at];
  }
  moved.used = map.used;
  release_slots(world, map);
  map = moved;
  return true;
}

template <typename Slot>
REL_ALWAYS_INLINE bool reserve_slots(World* world, SlotMap<Slot>& map, uint64_t extra) {
  return REL_LIKELY(has_room(uint64_t{map.mask} + 1, map.used + extra)) || rehash(world, map, map.used + extra);
}

template <typename Slot>
void shrink_slots(World* world, SlotMap<Slot>& map) {
  if (map.allocated * sizeof(Slot) <= kSmallAllocation || map.used * 8 > map.allocated) return;
  if (map.used == 0) return release_slots(world, map);
  rehash(world, map, map.used * 2);
}

/// Closes the gap, so that no probe ever has to pass a removed entry.
template <typename Slot>
void remove_slot(SlotMap<Slot>& map, Slot& slot) {
  auto gap = static_cast<uint32_t>(&slot - map.slots);
  for (uint32_t at = (gap + 1) & map.mask; map.slots[at].row >= 0; at = (at + 1) & map.mask) {
    const uint32_t home = hash_of_slot(map.slots[at]) >> map.shift;
    if (((at - home) & map.mask) < ((at - gap) & map.mask)) continue;
    map.slots[gap] = map.slots[at];
    gap = at;
  }
  map.slots[gap].row = -1;
  --map.used;
}

/// Keeps what `to` holds, in case another part of the copy finds no memory.
template <typename Slot>
bool reserve_copy(World* world, SlotMap<Slot>& to, const SlotMap<Slot>& from) {
  return from.used == 0 || to.allocated >= slot_count(from) || rehash(world, to, slot_count(from) / 2);
}

template <typename Slot>
void copy_slots(SlotMap<Slot>& to, const SlotMap<Slot>& from) {
  if (from.used == 0) {
    if (to.used != 0) clear_slots(to);
    return;
  }
  memcpy(to.slots, from.slots, slot_count(from) * sizeof(Slot));
  to = {to.slots, from.mask, from.shift, from.used, to.allocated};
}

}  // namespace rel
