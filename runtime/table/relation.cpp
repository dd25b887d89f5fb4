// The indexes of a relation: a chain for each value of each indexed column, and a map from all the keys.
#include "runtime/table/hash_table.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

/// Joining a chain is likely to miss the cache twice, so new facts do it this many at a time, and the misses overlap.
constexpr int32_t kLinkBatch = 32;
constexpr int32_t kAnyKeys = 0;

uint32_t hash_of_row(World* world, const Table& table, int64_t row) {
  uint64_t hash = 0;
  for (int32_t i = 0; i < table.keys; ++i) hash = hash_key(hash, key_at(column_at(world, key_column(table, i)), row));
  return static_cast<uint32_t>(hash >> 32);
}

REL_NEVER_INLINE void enter_fact(World* world, Table& table, int32_t row) {
  const uint32_t hash = hash_of_row(world, table, row);
  empty_bucket(table.by_keys, hash) = {hash, row};
  ++table.by_keys.used;
}

REL_NEVER_INLINE void remove_fact(World* world, Table& table, int32_t row) {
  const auto is_it = [row](const FactBucket& bucket) { return bucket.row == row; };
  remove_bucket(table.by_keys, probe(table.by_keys, hash_of_row(world, table, row), is_it));
}

/// Enters in the map, or removes from it, what follows from `row` being on the first key's `chain`, as it now is.
template <typename Change>
REL_ALWAYS_INLINE void change_map(World* world, Table& table, const Chain* chain, int32_t row, Change change) {
  if (chain != nullptr && chain->length <= kShortChain) return;
  if (chain == nullptr || chain->length > kShortChain + 1) return change(world, table, row);
  const ChainLink* links = links_of(column_at(world, key_column(table, 0)));
  for (row = chain->row; row >= 0; row = links[row].next) change(world, table, row);
}

/// Puts `row` between the rows that `link` names.
REL_ALWAYS_INLINE Chain& splice_into(Column& index, Chain& chain, Word value, int32_t row, ChainLink link) {
  const bool is_new = chain.row < 0;
  ChainLink* links = links_of(index);
  index.chains.used += is_new ? 1 : 0;
  if (!index.chains.is_direct) chain.hash = chain_hash(value);
  chain.length = (chain.length & (is_new ? 0 : -1)) + 1;
  links[row] = link;
  *(link.previous < 0 ? &chain.row : &links[link.previous].next) = row;
  *(link.next < 0 ? &chain.last : &links[link.next].previous) = row;
  return chain;
}

REL_ALWAYS_INLINE void cut_out(Column& index, Chain& chain, int32_t row) {
  ChainMap& map = index.chains;
  ChainLink* links = links_of(index);
  const ChainLink link = links[row];
  *(link.previous < 0 ? &chain.row : &links[link.previous].next) = link.next;
  *(link.next < 0 ? &chain.last : &links[link.next].previous) = link.previous;
  --chain.length;
  map.peak = greatest_of(map.peak, map.used);
  if (map.is_direct) {
    map.used -= chain.row < 0 ? 1 : 0;
  } else if (chain.row < 0) {
    remove_bucket(map, chain);
  }
}

REL_ALWAYS_INLINE void prefetch_chain(const ChainMap& map, Word value) {
  REL_PREFETCH(map.buckets +
               (map.is_direct ? static_cast<uint32_t>(value) & map.mask : chain_hash(value) >> map.shift));
}

/// An empty bucket's `last` is -1 too.
REL_ALWAYS_INLINE Chain& append_to_chain(Column& index, Word value, int64_t row) {
  Chain& chain = chain_of(index, value);
  return splice_into(index, chain, value, static_cast<int32_t>(row), {-1, chain.last});
}

/// Most relations have one key or two, and so no index by several. Given that count, loops over the keys unroll.
template <int32_t kKeys>
class FactWriter {
 public:
  FactWriter(World* world, Table& table, const Word* keys)
      : world_(world), table_(table), keys_(keys), first_key_(&column_at(world, key_column(table, 0))) {}

  REL_ALWAYS_INLINE bool append(Word id) const {
    if (!make_room()) return false;
    const int64_t row = append_row(table_, id);
    for (int32_t i = 0; i < key_count(); ++i) store_word(key(i).storage, key(i).values.data, row, keys_[i]);
    const Chain* first = nullptr;
    each_index([&](Column& index, int32_t position, Word value) {
      if (position == 0) {
        first = &append_to_chain(index, value, row);
        return;
      }
      if (position < 0) store_as(static_cast<uint32_t*>(index.values.data) + row, value);
      prefetch_chain(index.chains, value);
      if (REL_UNLIKELY(++index.unlinked == kLinkBatch)) rel_link_waiting(world_, &index);
    });
    if (key_count() > 1) change_map(world_, table_, first, static_cast<int32_t>(row), enter_fact);
    return true;
  }

 private:
  int32_t key_count() const { return kKeys != kAnyKeys ? kKeys : table_.keys; }
  Column& key(int32_t position) const { return first_key_[-position]; }

  template <typename Visit>
  REL_ALWAYS_INLINE void each_index(Visit visit) const {
    if (kKeys == kAnyKeys) {
      return for_each_index(table_, [&](Column& index) { visit(index, index.key, value_in(index, table_, keys_)); });
    }
    if (kKeys == 1 || key(0).indexed) visit(key(0), 0, keys_[0]);
    if (kKeys == 2 && key(1).indexed) visit(key(1), 1, keys_[1]);
  }

  REL_ALWAYS_INLINE bool make_room() const {
    bool ok = true;
    each_index([&](Column& index, int32_t /*position*/, Word value) {
      const ChainMap& map = index.chains;
      const bool fits = spans(map, value) && (REL_LIKELY(map.is_direct) || has_room_for_chain(index));
      if (REL_UNLIKELY(!fits)) ok = ok && widen_chains(world_, index, value);
    });
    return ok && (key_count() < 2 || reserve_buckets(world_, table_.by_keys, kShortChain + 1));
  }

  World* world_;
  Table& table_;
  const Word* keys_;
  Column* first_key_;
};

/// Erases the facts that share a unique key with a new one. Gives 0 or one of `rel_insert`'s failures.
REL_NEVER_INLINE int64_t replace_unique(World* world, int64_t relation, const Word* keys) {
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

REL_NEVER_INLINE bool append_fact(World* world, Table& table, Word id, const Word* keys) {
  return FactWriter<kAnyKeys>(world, table, keys).append(id);
}

REL_FUNCTION void rel_link_waiting(World* world, Column* index) {
  const int64_t end = table_at(world, index->table).rows;
  const int64_t first = end - index->unlinked;
  for (int64_t row = first; row < end; ++row) {
    REL_PREFETCH(links_of(*index) + greatest_of(chain_of(*index, key_at(*index, row)).last, 0));
  }
  for (int64_t row = first; row < end; ++row) append_to_chain(*index, key_at(*index, row), row);
  index->unlinked = 0;
}

void prefetch_neighbours(const Table& table, int64_t row) {
  for_each_index(table, [row](const Column& index) {
    if (index.unlinked != 0) return;
    const ChainLink* links = links_of(index);
    prefetch_chain(index.chains, key_at(index, row));
    REL_PREFETCH(links + greatest_of(links[row].next, 0));
    REL_PREFETCH(links + greatest_of(links[row].previous, 0));
  });
}

void unlink_fact(World* world, Table& table, int64_t row) {
  const auto fact = static_cast<int32_t>(row);
  if (!column_at(world, key_column(table, 0)).indexed) remove_fact(world, table, fact);
  for_each_index(table, [&](Column& index) {
    if (index.unlinked != 0) rel_link_waiting(world, &index);
    Chain& chain = chain_of(index, key_at(index, row));
    if (index.key == 0) change_map(world, table, &chain, fact, remove_fact);
    cut_out(index, chain, fact);
  });
}

void relink_fact(World* world, Table& table, int64_t row) {
  const auto fact = static_cast<int32_t>(row);
  if (!column_at(world, key_column(table, 0)).indexed) enter_fact(world, table, fact);
  for_each_index(table, [&](Column& index) {
    const Word value = key_at(index, row);
    ChainLink link = links_of(index)[row];
    if (link.next >= table.rows) link.next = -1;  // It was born since the savepoint, and is gone already.
    const Chain& chain = splice_into(index, chain_of(index, value), value, fact, link);
    if (index.key == 0) change_map(world, table, &chain, fact, enter_fact);
  });
}

REL_FUNCTION int64_t rel_insert(World* world, int64_t table, const int64_t* keys) {
  Table& facts = table_at(world, table);
  if (REL_UNLIKELY(facts.has_unique_key)) {
    if (const int64_t failure = replace_unique(world, table, keys); failure != 0) return failure;
  }
  if (!has_room_for_row(world, table)) return kInsertOutOfMemory;
  const Word id = world->next_id;
  const bool ok = facts.keys == 2   ? FactWriter<2>(world, facts, keys).append(id)
                  : facts.keys == 1 ? FactWriter<1>(world, facts, keys).append(id)
                                    : append_fact(world, facts, id, keys);
  if (REL_UNLIKELY(!ok)) {
    starve(world);
    return kInsertOutOfMemory;
  }
  world->next_id = id + 1;
  return facts.rows - 1;
}

}  // namespace rel
