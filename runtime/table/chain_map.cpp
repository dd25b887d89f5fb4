// The size and form of the map from a key's values to their chains.
#include "runtime/table/hash_table.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

struct KeySpan {
  Word low;
  uint64_t span;

  void include(Word value) {
    const auto high = static_cast<Word>(static_cast<uint64_t>(low) + span);
    low = least_of(low, value);
    span = static_cast<uint64_t>(greatest_of(high, value)) - static_cast<uint64_t>(low);
  }
};

/// Takes the direct form unless it would be over twice as large as the hashed one.
bool reshape_chains(World* world, Column& key, KeySpan values, size_t entries) {
  ChainMap& map = key.chains;
  uint32_t bits = bits_for(entries) + 1;
  const bool is_direct = bits < 32 && values.span >> bits == 0;
  while (is_direct && bits > 3 && values.span >> (bits - 1) == 0) --bits;
  const auto place_directly = [&](HashTable<Chain>& to, const Chain& chain) -> Chain& {
    return to.buckets[static_cast<uint32_t>(key_at(key, chain.row)) & to.mask];
  };
  for (size_t at = 0; map.is_direct && !is_direct && at <= map.mask; ++at) {
    if (map.buckets[at].row >= 0) map.buckets[at].hash = chain_hash(key_at(key, map.buckets[at].row));
  }
  if (!(is_direct ? move_buckets<Chain>(world, map, bits, place_directly) : rehash<Chain>(world, map, entries)))
    return false;
  map.is_direct = is_direct;
  map.low = values.low;
  map.span = values.span;
  return true;
}

/// With more facts on their way than there are objects to refer to, the map takes all of those in at once.
bool reshape_for_targets(World* world, Column& key, KeySpan values, size_t entries) {
  if (key.target < 0) return false;
  const Table& facts = table_at(world, key.table);
  const Table& targets = table_at(world, key.target);
  if (targets.rows == 0 || least_of(facts.expected_rows, facts.capacity * kLargestLeap) < targets.rows) return false;
  values.include(targets.ids[0]);
  values.include(targets.ids[targets.rows - 1]);
  entries = greatest_of(entries, static_cast<size_t>(targets.rows));
  return is_spare(world, uint64_t{entries} * 4 * sizeof(Chain)) && reshape_chains(world, key, values, entries);
}

}  // namespace

bool widen_chains(World* world, Column& key, Word value) {
  ChainMap& map = key.chains;
  KeySpan values = map.mask == 0 ? KeySpan{value, 0} : KeySpan{map.low, map.span};
  values.include(value);
  if (map.is_direct ? values.span > map.mask : !has_room_for_chain(key)) {
    const size_t entries = greatest_of(map.peak, chains_with_one_more(key));
    return reshape_for_targets(world, key, values, entries) || reshape_chains(world, key, values, entries);
  }
  map.low = values.low;
  map.span = values.span;
  return true;
}

void shrink_chains(World* world, Column& key) {
  ChainMap& map = key.chains;
  rel_link_waiting(world, &key);
  map.peak = 0;
  if (!is_oversized(map)) return;
  if (map.used == 0) return release_buckets(world, map);
  size_t at = 0;
  while (map.buckets[at].row < 0) ++at;
  KeySpan values = {key_at(key, map.buckets[at].row), 0};
  for (; at <= map.mask; ++at) {
    if (map.buckets[at].row >= 0) values.include(key_at(key, map.buckets[at].row));
  }
  reshape_chains(world, key, values, map.used * 2);
}

}  // namespace rel
