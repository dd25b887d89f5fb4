// Growing, shrinking, copying and removing from the hash maps of relations.
#pragma once

#include <stdint.h>
#include <string.h>

#include "runtime/table/memory.h"
#include "runtime/table/world.h"

namespace rel {

template <typename Slot>
size_t slot_count(const SlotMap<Slot>& map) {
  return map.slots == nullptr ? 0 : size_t{map.mask} + 1;
}

/// A map is at most five eighths full.
constexpr bool has_room(uint64_t slots, uint64_t entries) { return entries * 8 <= slots * 5; }

/// Counting one for each fact that is yet to join one.
inline size_t chains_with_one_more(const Column& index) {
  return index.chains.used + static_cast<size_t>(index.unlinked) + 1;
}
inline bool has_room_for_chain(const Column& index) {
  return has_room(uint64_t{index.chains.mask} + 1, chains_with_one_more(index));
}

template <typename Map>
void release_slots(World* world, Map& map) {
  release_in(world, map.slots, map.allocated * sizeof *map.slots);
  map = {};
}

template <typename Slot>
void clear_slots(SlotMap<Slot>& map) {
  if (map.slots != nullptr) memset(map.slots, 0xFF, slot_count(map) * sizeof(Slot));
  map.used = 0;
}

/// The first slot on the hash's path that is empty or `matches`. The map has slots.
template <typename Slot, typename Matches>
REL_ALWAYS_INLINE Slot& probe(const SlotMap<Slot>& map, uint32_t hash, Matches matches) {
  uint32_t at = hash >> map.shift;
  while (map.slots[at].row >= 0 && !matches(map.slots[at])) at = (at + 1) & map.mask;
  return map.slots[at];
}

template <typename Slot>
Slot& empty_slot(const SlotMap<Slot>& map, uint32_t hash) {
  return probe(map, hash, [](const Slot&) { return false; });
}

inline uint32_t bits_for(uint64_t entries) {
  uint32_t bits = 3;
  while (!has_room(uint64_t{1} << bits, entries)) ++bits;
  return bits;
}

/// Moves to a map of 2^`bits` slots. `place(new map, entry)` gives the slot for each entry.
template <typename Slot, typename Place>
bool move_slots(World* world, SlotMap<Slot>& map, uint32_t bits, Place place) {
  if (bits > 31) return false;
  const uint32_t count = uint32_t{1} << bits;
  auto* slots = static_cast<Slot*>(allocate_in(world, uint64_t{count} * sizeof(Slot)));
  if (slots == nullptr) return false;
  SlotMap<Slot> moved = {slots, count - 1, 32 - bits, 0, count};
  clear_slots(moved);
  for (size_t at = 0, end = slot_count(map); at < end; ++at) {
    if (map.slots[at].row >= 0) place(moved, map.slots[at]) = map.slots[at];
  }
  moved.used = map.used;
  release_slots(world, map);
  map = moved;
  return true;
}

/// Slots lie in the order of their hashes, so this streams through both maps.
template <typename Slot>
REL_NEVER_INLINE bool rehash(World* world, SlotMap<Slot>& map, uint64_t entries) {
  return move_slots(world, map, bits_for(entries),
                    [](SlotMap<Slot>& to, const Slot& slot) -> Slot& { return empty_slot(to, slot.hash); });
}

template <typename Slot>
REL_ALWAYS_INLINE bool reserve_slots(World* world, SlotMap<Slot>& map, uint64_t extra) {
  return REL_LIKELY(has_room(uint64_t{map.mask} + 1, map.used + extra)) || rehash(world, map, map.used + extra);
}

template <typename Slot>
bool is_oversized(const SlotMap<Slot>& map) {
  return map.allocated * sizeof(Slot) > kSmallAllocation && map.used * 16 < map.allocated;
}

/// Closes the gap, so that no probe ever has to pass a removed entry.
template <typename Slot>
void remove_slot(SlotMap<Slot>& map, Slot& slot) {
  auto gap = static_cast<uint32_t>(&slot - map.slots);
  for (uint32_t at = (gap + 1) & map.mask; map.slots[at].row >= 0; at = (at + 1) & map.mask) {
    const uint32_t home = map.slots[at].hash >> map.shift;
    if (((at - home) & map.mask) < ((at - gap) & map.mask)) continue;
    map.slots[gap] = map.slots[at];
    gap = at;
  }
  memset(map.slots + gap, 0xFF, sizeof(Slot));
  --map.used;
}

/// Keeps what `to` holds, in case another part of the copy finds no memory.
template <typename Slot>
bool reserve_copy(World* world, SlotMap<Slot>& to, const SlotMap<Slot>& from) {
  if (from.slots == nullptr || to.allocated >= slot_count(from)) return true;
  auto* slots = static_cast<Slot*>(allocate_in(world, slot_count(from) * sizeof(Slot)));
  if (slots == nullptr) return false;
  const SlotMap<Slot> moved = {slots, to.mask, to.shift, to.used, slot_count(from)};
  memset(slots, 0xFF, sizeof(Slot));  // The one slot of a map that had none.
  if (to.slots != nullptr) memcpy(slots, to.slots, slot_count(to) * sizeof(Slot));
  release_slots(world, to);
  to = moved;
  return true;
}

template <typename Map>
void copy_slots(Map& to, const Map& from) {
  if (from.slots == nullptr) {
    if (to.used != 0) clear_slots(to);
    return;
  }
  const Map own = to;
  to = from;
  to.slots = own.slots;
  to.allocated = own.allocated;
  memcpy(to.slots, from.slots, slot_count(from) * sizeof *from.slots);
}

}  // namespace rel
