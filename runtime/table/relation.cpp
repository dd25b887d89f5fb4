// The indexes of a relation: a chain for each value of each indexed key, and a map from all the keys.
#include "runtime/table/rows.h"
#include "runtime/table/slot_map.h"

namespace rel {
namespace {

/// Joining a chain is likely to miss the cache twice, so new facts do it this many at a time, and the misses overlap.
constexpr int32_t kLinkBatch = 32;

uint32_t hash_of_row(World* world, const Table& table, int64_t row) {
  uint64_t hash = 0;
  for (int32_t i = 0; i < table.keys; ++i) hash = hash_key(hash, key_at(column_at(world, key_column(table, i)), row));
  return static_cast<uint32_t>(hash >> 32);
}

void enter_fact(World* world, Table& table, int32_t row) {
  const uint32_t hash = hash_of_row(world, table, row);
  empty_slot(table.by_keys, hash) = {hash, row};
  ++table.by_keys.used;
}

void remove_fact(World* world, Table& table, int32_t row) {
  const auto is_it = [row](const FactSlot& slot) { return slot.row == row; };
  remove_slot(table.by_keys, probe(table.by_keys, hash_of_row(world, table, row), is_it));
}

/// Enters in the map, or removes from it, what follows from `row` being on the first key's `chain`, as it now is.
template <typename Change>
REL_ALWAYS_INLINE void change_map(World* world, Table& table, const Chain* chain, int32_t row, Change change) {
  if (chain == nullptr || chain->length > kShortChain + 1) return change(world, table, row);
  if (chain->length <= kShortChain) return;
  const ChainLink* links = links_of(column_at(world, key_column(table, 0)));
  for (row = chain->row; row >= 0; row = links[row].next) change(world, table, row);
}

/// Puts `row` between the rows that `link` names.
REL_ALWAYS_INLINE void splice_into(Column& key, Chain& chain, Word value, int32_t row, ChainLink link) {
  const bool is_new = chain.row < 0;
  key.chains.used += is_new ? 1 : 0;
  chain.hash = hash_of_keys(&value, 1);
  chain.length = is_new ? 1 : chain.length + 1;
  ChainLink* links = links_of(key);
  links[row] = link;
  *(link.previous < 0 ? &chain.row : &links[link.previous].next) = row;
  *(link.next < 0 ? &chain.last : &links[link.next].previous) = row;
}

REL_ALWAYS_INLINE void cut_out(Column& key, Chain& chain, int32_t row) {
  ChainLink* links = links_of(key);
  const ChainLink link = links[row];
  *(link.previous < 0 ? &chain.row : &links[link.previous].next) = link.next;
  *(link.next < 0 ? &chain.last : &links[link.next].previous) = link.previous;
  --chain.length;
  if (key.chains.is_direct) {
    key.chains.used -= chain.row < 0 ? 1 : 0;
  } else if (chain.row < 0) {
    remove_slot(key.chains, chain);
  }
}

REL_ALWAYS_INLINE void prefetch_chain(const ChainMap& map, Word value) {
  REL_PREFETCH(map.slots +
               (map.is_direct ? static_cast<uint32_t>(value) & map.mask : hash_of_keys(&value, 1) >> map.shift));
}

REL_ALWAYS_INLINE Chain& append_to_chain(Column& key, Word value, int64_t row) {
  Chain& chain = chain_of(key, value);
  splice_into(key, chain, value, static_cast<int32_t>(row), {-1, chain.row < 0 ? -1 : chain.last});
  return chain;
}

/// Erases the facts that share a unique key with a new one. Gives 0 or one of `rel_insert`'s failures.
int64_t replace_unique(World* world, int64_t relation, const Word* keys) {
  const Table& table = table_at(world, relation);
  bool replaced = false;
  for (int32_t i = 0; i < table.keys; ++i) {
    if (column_at(world, key_column(table, i)).mark == KeyMark::Plain) continue;
    const int64_t old = rel_first(world, key_column(table, i), keys[i]);
    if (old < 0) continue;
    if (rel_erase_cascading(world, relation, old) == 0) return kInsertOutOfMemory;
    replaced = true;
  }
  for (int32_t i = 0; replaced && i < table.keys; ++i) {
    const Column& key = column_at(world, key_column(table, i));
    if (key.is_reference && live_or_none(world, key.target, keys[i]) == 0) return kInsertLostKey;
  }
  return 0;
}

}  // namespace

bool reserve_fact(World* world, Table& table, const Word* keys) {
  for (int32_t i = 0; i < table.keys; ++i) {
    Column& key = column_at(world, key_column(table, i));
    if (!key.indexed) continue;
    ChainMap& map = key.chains;
    const size_t most = map.used + static_cast<size_t>(key.unlinked) + 1;
    map.peak = greatest_of(map.peak, most);
    const bool fits = spans(map, keys[i]) && (map.is_direct || has_room(uint64_t{map.mask} + 1, most));
    if (!fits && !widen_chains(world, key, keys[i])) return false;
  }
  return table.keys < 2 || reserve_slots(world, table.by_keys, kShortChain + 1);
}

REL_KERNEL void rel_link_waiting(World* world, Column* key) {
  const int64_t end = table_at(world, key->table).rows;
  for (int64_t row = end - key->unlinked; row < end; ++row) {
    const Chain& chain = chain_of(*key, key_at(*key, row));
    REL_PREFETCH(links_of(*key) + (chain.row < 0 ? row : chain.last));
  }
  for (int64_t row = end - key->unlinked; row < end; ++row) append_to_chain(*key, key_at(*key, row), row);
  key->unlinked = 0;
}

void add_fact(World* world, Table& table, int64_t row, const Word* keys) {
  const Chain* first = nullptr;
  for (int32_t i = 0; i < table.keys; ++i) {
    Column& key = column_at(world, key_column(table, i));
    store_word(key.storage, key.values.data, row, keys[i]);
    key.bound |= magnitude_bits(keys[i]);
    if (!key.indexed) continue;
    if (i == 0) {
      first = &append_to_chain(key, keys[0], row);
      continue;
    }
    prefetch_chain(key.chains, keys[i]);
    if (++key.unlinked == kLinkBatch) rel_link_waiting(world, &key);
  }
  if (table.keys > 1) change_map(world, table, first, static_cast<int32_t>(row), enter_fact);
}

void prefetch_neighbours(World* world, const Table& table, int64_t row) {
  for_each_indexed_key(world, table, [row](const Column& key) {
    if (key.unlinked != 0) return;
    const ChainLink* links = links_of(key);
    prefetch_chain(key.chains, key_at(key, row));
    REL_PREFETCH(links + greatest_of(links[row].next, 0));
    REL_PREFETCH(links + greatest_of(links[row].previous, 0));
  });
}

void unlink_fact(World* world, Table& table, int64_t row) {
  for (int32_t i = 0; i < table.keys; ++i) {
    Column& key = column_at(world, key_column(table, i));
    if (key.unlinked != 0) rel_link_waiting(world, &key);
    Chain* chain = key.indexed ? &chain_of(key, key_at(key, row)) : nullptr;
    if (i == 0) change_map(world, table, chain, static_cast<int32_t>(row), remove_fact);
    if (chain != nullptr) cut_out(key, *chain, static_cast<int32_t>(row));
  }
}

void relink_fact(World* world, Table& table, int64_t row) {
  for (int32_t i = 0; i < table.keys; ++i) {
    Column& key = column_at(world, key_column(table, i));
    Chain* chain = key.indexed ? &chain_of(key, key_at(key, row)) : nullptr;
    if (chain != nullptr) {
      ChainLink link = links_of(key)[row];
      if (link.next >= table.rows) link.next = -1;  // It was born since the savepoint, and is gone already.
      splice_into(key, *chain, key_at(key, row), static_cast<int32_t>(row), link);
    }
    if (i == 0) change_map(world, table, chain, static_cast<int32_t>(row), enter_fact);
  }
}

REL_KERNEL int64_t rel_insert(World* world, int64_t table, const int64_t* keys) {
  Table& facts = table_at(world, table);
  if (facts.has_unique_key) {
    if (const int64_t failure = replace_unique(world, table, keys); failure != 0) return failure;
  }
  if (!reserve_fact(world, facts, keys)) {
    starve(world);
    return kInsertOutOfMemory;
  }
  const int64_t row = rel_spawn(world, table);
  if (row < 0) return kInsertOutOfMemory;
  add_fact(world, facts, row, keys);
  return row;
}

}  // namespace rel
