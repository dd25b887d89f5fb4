// The world hash, added up a column at a time.
#include "runtime/engine/world_hash.h"
#include "runtime/table/cpu.h"
#include "runtime/table/rows.h"

namespace rel {
namespace {

constexpr int64_t kHashBatch = 512;

struct HashBatch {
  int64_t first_row;
  int64_t rows;
  uint64_t terms[kHashBatch];
};

template <typename Read>
REL_ALWAYS_INLINE void add_terms(HashBatch& batch, uint64_t weight, Read read) {
  uint64_t* REL_RESTRICT terms = batch.terms;
  for (int64_t i = 0, first = batch.first_row, rows = batch.rows; i < rows; ++i) {
    terms[i] += hash_term(read(first + i), weight);
  }
}

/// `canonical_float` in 32 bits, where it takes half the vector lanes.
REL_ALWAYS_INLINE uint32_t canonical_bits(uint32_t bits) {
  return static_cast<int32_t>(bits & 0x7FFFFFFF) > 0x7F800000 ? uint32_t{kCanonicalNan} : bits;
}

template <typename T>
REL_ALWAYS_INLINE void add_typed(HashBatch& batch, uint64_t weight, const Column& column) {
  const T* values = static_cast<const T*>(column.values.data);
  add_terms(batch, weight, [=](int64_t row) { return Word{values[row]}; });
}

REL_ALWAYS_INLINE void add_values(HashBatch& batch, uint64_t weight, const Column& column) {
  const auto* bits = static_cast<const uint32_t*>(column.values.data);
  switch (column.storage) {
    case Storage::U8: return add_typed<uint8_t>(batch, weight, column);
    case Storage::I8: return add_typed<int8_t>(batch, weight, column);
    case Storage::U16: return add_typed<uint16_t>(batch, weight, column);
    case Storage::I16: return add_typed<int16_t>(batch, weight, column);
    case Storage::U32: return add_typed<uint32_t>(batch, weight, column);
    case Storage::I32: return add_typed<int32_t>(batch, weight, column);
    case Storage::I64: return add_typed<int64_t>(batch, weight, column);
    case Storage::F32:
      return add_terms(batch, weight, [=](int64_t row) { return Word{canonical_bits(load_as(bits + row))}; });
  }
}

/// For the columns that vector instructions cannot take.
REL_NEVER_INLINE void add_awkward(World* world, HashBatch& batch, int64_t position, const Column& column,
                                  bool is_weak) {
  for (int64_t at = 0; at < column.width; ++at) {
    add_terms(batch, hash_weight(position + at), [&](int64_t row) {
      const Word word = load_word(column.storage, column.values.data, row * column.width + at);
      if (is_weak) return live_or_none(world, column.target, word);
      return column.storage == Storage::F32 ? canonical_float(word) : word;
    });
  }
}

REL_ALWAYS_INLINE uint64_t sum_rows(World* world, int32_t number, int64_t first, int64_t end) {
  const Table& table = table_at(world, number);
  const uint64_t seed = hash_seed(number);
  uint64_t sum = 0;
  HashBatch batch;
  for (batch.first_row = first; batch.first_row < end; batch.first_row += kHashBatch) {
    batch.rows = least_of(kHashBatch, end - batch.first_row);
    const Word* ids = table.ids + batch.first_row;
    for (int64_t i = 0, rows = batch.rows; i < rows; ++i) batch.terms[i] = seed + hash_term(ids[i], hash_weight(0));
    int64_t position = 1;
    for (int32_t i = kFirstFieldColumn; i < table.value_columns; ++i) {
      const Column& column = column_at(world, table.first_column + i);
      if (is_weak(world, column) || column.width != 1) {
        add_awkward(world, batch, position, column, is_weak(world, column));
      } else {
        add_values(batch, hash_weight(position), column);
      }
      position += column.width;
    }
    const uint8_t* live = table.live + batch.first_row;
    for (int64_t i = 0; i < batch.rows; ++i) sum += mix_bits(batch.terms[i]) & (0 - uint64_t{live[i]});
  }
  return sum;
}

/// A word as the hash takes it.
Word hashed_word(World* world, const TypeInfo& scalar, Word word) {
  if (scalar.kind == ValueKind::Reference) return live_or_none(world, scalar.declaration, word);
  return scalar.kind == ValueKind::Float ? canonical_float(word) : word;
}

/// Calls `visit(position, word)` for the hashed words of a global or field, whose own words `read(position)` gives.
template <typename Read, typename Visit>
void for_each_hashed_word(World* world, const VariableInfo& variable, Read read, Visit visit) {
  const Schema& schema = *world->rules->schema;
  const Part whole = part_of(schema, variable);
  for_each_hashed_run(schema, whole, whole, read, [&](const TypeInfo& scalar, size_t from, size_t to, int32_t count) {
    for (size_t at = 0; at < static_cast<size_t>(count); ++at) {
      visit(static_cast<int64_t>(to + at), hashed_word(world, scalar, read(from + at)));
    }
  });
}

/// For a table with lists, each of whose rows has words of its own to leave out.
uint64_t sum_rows_with_lists(World* world, int32_t number, int64_t first, int64_t end) {
  const Table& table = table_at(world, number);
  uint64_t sum = 0;
  for (int64_t row = first; row < end; ++row) {
    if (table.live[row] == 0) continue;
    uint64_t terms = hash_seed(number) + hash_term(table.ids[row], hash_weight(0));
    RowReader read(world, table, row);
    for (const VariableInfo& field : world->rules->schema->object_types[number].fields) {
      for_each_hashed_word(
          world, field, [&](size_t word) { return read(word); },
          [&](int64_t position, Word word) { terms += hash_term(word, hash_weight(position + 1)); });
    }
    sum += mix_bits(terms);
  }
  return sum;
}

uint64_t sum_global_with_lists(World* world, const VariableInfo& global) {
  const Schema& schema = *world->rules->schema;
  const auto read = [&](size_t position) {
    const StoredLeaf* leaf = world->global_leaves + global.first_leaf;
    int64_t word = static_cast<int64_t>(position) - global.offset;
    for (; word >= leaf->count; ++leaf) word -= leaf->count;
    return load_word(storage_of(schema.types[leaf->scalar]), world->globals + leaf->offset, word);
  };
  uint64_t sum = 0;
  for_each_hashed_word(world, global, read,
                       [&](int64_t position, Word word) { sum += WorldHash::global_term(position, word); });
  return sum;
}

#if REL_EXTENSIONS && defined(__x86_64__) && defined(__linux__) && !defined(__AVX2__)
__attribute__((target("avx2"))) uint64_t sum_rows_avx2(World* world, int32_t table, int64_t first, int64_t end) {
  return sum_rows(world, table, first, end);
}
__attribute__((target("avx512f,avx512dq,avx512vl,avx512bw"))) uint64_t sum_rows_avx512(World* world, int32_t table,
                                                                                       int64_t first, int64_t end) {
  return sum_rows(world, table, first, end);
}

uint64_t sum_table(World* world, int32_t table, int64_t first, int64_t end) {
  const auto level = static_cast<VectorLevel>(rel_vector_level());
  if (level == VectorLevel::Avx512) return sum_rows_avx512(world, table, first, end);
  return level == VectorLevel::Avx2 ? sum_rows_avx2(world, table, first, end) : sum_rows(world, table, first, end);
}
#else
uint64_t sum_table(World* world, int32_t table, int64_t first, int64_t end) {
  return sum_rows(world, table, first, end);
}
#endif

}  // namespace

bool is_weak(World* world, const Column& column) {
  return column.is_reference && column.key < 0 && (column.target < 0 || world->rules->erasable[column.target] != 0);
}

uint64_t hash_rows(World* world, int32_t table, int64_t first, int64_t end) {
  const Schema& schema = *world->rules->schema;
  for (const VariableInfo& field : schema.object_types[table].fields) {
    if (has_list(schema.types[field.type])) return sum_rows_with_lists(world, table, first, end);
  }
  return sum_table(world, table, first, end);
}

uint64_t hash_elements(World* world, const StoredLeaf& leaf, int64_t position, int64_t first, int64_t end) {
  const TypeInfo& scalar = world->rules->schema->types[leaf.scalar];
  return with_storage(storage_of(scalar), world->globals + leaf.offset, [&](auto* values) {
    uint64_t sum = 0;
    for (int64_t i = first; i < end; ++i) {
      sum += WorldHash::global_term(position + i, hashed_word(world, scalar, Word{load_as(values + i)}));
    }
    return sum;
  });
}

uint64_t hash_global(World* world, int32_t global) {
  const Schema& schema = *world->rules->schema;
  const VariableInfo& info = schema.globals[global];
  if (has_list(schema.types[info.type])) return sum_global_with_lists(world, info);
  uint64_t sum = 0;
  const StoredLeaf* leaf = world->global_leaves + info.first_leaf;
  for (int64_t done = 0; done < schema.types[info.type].words; done += leaf++->count) {
    sum += hash_elements(world, *leaf, info.offset + done, 0, leaf->count);
  }
  return sum;
}

uint64_t hash_world(World* world) {
  WorldHash hash(world->next_id, world->random_state);
  for (int32_t global = 0; global < world->rules->schema->globals.size; ++global) {
    hash.add_mixed_objects(hash_global(world, global));
  }
  for (int32_t table = 0; table < world->tables; ++table) {
    hash.add_mixed_objects(hash_rows(world, table, 0, table_at(world, table).rows));
  }
  return hash.finish();
}

}  // namespace rel
