// The indexes of a relation: a map from all its keys, and a chain for each value of each indexed key.
#include "runtime/table/rows.h"
#include "runtime/table/slot_map.h"

namespace rel {
namespace {

uint32_t hash_of_row(World* world, const Table& table, int64_t row) {
  uint64_t hash = 0;
  for (int32_t i = 0; i < table.keys; ++i) hash = hash_key(hash, key_at(column_at(world, key_column(table, i)), row));
  return static_cast<uint32_t>(hash >> 32);
}

REL_ALWAYS_INLINE void enter_fact(Table& table, uint32_t hash, int64_t row) {
  empty_slot(table.by_keys, hash) = {hash, static_cast<int32_t>(row)};
  ++table.by_keys.used;
}

/// Puts `row` between the rows that `link` names, in the chain of its value.
REL_ALWAYS_INLINE void splice_into(Column& key, Chain& chain, Word value, int32_t row, ChainLink link) {
  if (chain.row < 0) {
    chain.value = value;
    ++key.chains.used;
  }
  ChainLink* links = links_of(key);
  links[row] = link;
  (link.previous < 0 ? chain.row : links[link.previous].next) = row;
  (link.next < 0 ? chain.last : links[link.next].previous) = row;
}

void cut_out(Column& key, int64_t row) {
  ChainLink* links = links_of(key);
  const ChainLink link = links[row];
  if (link.previous >= 0) links[link.previous].next = link.next;
  if (link.next >= 0) links[link.next].previous = link.previous;
  if (link.previous >= 0 && link.next >= 0) return;
  Chain& chain = chain_of(key, key_at(key, row));
  if (link.previous < 0 && link.next < 0) return remove_slot(key.chains, chain);
  if (link.previous < 0) chain.row = link.next;
  if (link.next < 0) chain.last = link.previous;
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

bool reserve_fact(World* world, Table& table) {
  bool ok = table.keys < 2 || reserve_slots(world, table.by_keys, 1);
  for_each_indexed_key(world, table, [&](Column& key) { ok = ok && reserve_slots(world, key.chains, 1); });
  return ok;
}

void add_fact(World* world, Table& table, int64_t row, const Word* keys) {
  if (table.keys > 1) enter_fact(table, hash_of_keys(keys, table.keys), row);
  for (int32_t i = 0; i < table.keys; ++i) {
    Column& key = column_at(world, key_column(table, i));
    store_word(key.storage, key.values.data, row, keys[i]);
    rel_widen_bound(world, key_column(table, i), keys[i]);
    if (!key.indexed) continue;
    Chain& chain = chain_of(key, keys[i]);
    splice_into(key, chain, keys[i], static_cast<int32_t>(row), {-1, chain.row < 0 ? -1 : chain.last});
  }
}

void unlink_fact(World* world, Table& table, int64_t row) {
  if (table.keys > 1) {
    const auto is_it = [row](const FactSlot& slot) { return slot.row == row; };
    remove_slot(table.by_keys, probe(table.by_keys, hash_of_row(world, table, row), is_it));
  }
  for_each_indexed_key(world, table, [&](Column& key) { cut_out(key, row); });
}

void relink_fact(World* world, Table& table, int64_t row) {
  if (table.keys > 1) enter_fact(table, hash_of_row(world, table, row), row);
  for_each_indexed_key(world, table, [&](Column& key) {
    ChainLink link = links_of(key)[row];
    if (link.next >= table.rows) link.next = -1;  // It was born since the savepoint, and is gone already.
    const Word value = key_at(key, row);
    splice_into(key, chain_of(key, value), value, static_cast<int32_t>(row), link);
  });
}

REL_KERNEL int64_t rel_insert(World* world, int64_t table, const int64_t* keys) {
  Table& facts = table_at(world, table);
  if (facts.has_unique_key) {
    if (const int64_t failure = replace_unique(world, table, keys); failure != 0) return failure;
  }
  if (!reserve_fact(world, facts)) {
    starve(world);
    return kInsertOutOfMemory;
  }
  const int64_t row = rel_spawn(world, table);
  if (row < 0) return kInsertOutOfMemory;
  add_fact(world, facts, row, keys);
  return row;
}

}  // namespace rel
