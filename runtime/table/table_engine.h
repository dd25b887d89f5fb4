// Worlds under compiled rules: making them, and what a host reads from them beyond the `Engine` interface.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/engine.h"
#include "runtime/table/layout.h"
#include "runtime/table/threads.h"

namespace rel {

struct WorldOptions {
  Allocator allocator;
  size_t memory_cap = 0;                    ///< In bytes; 0 for none.
  const volatile int* interrupt = nullptr;  ///< What `rel_poll` reads; null for the world's own flag.
  Threads threads = {};
};

/// A blank world (see `Engine::make_blank`), or null without memory. `engine_of(world).destroy()` frees it.
World* make_world(const Rules& rules, const WorldOptions& options);
Engine& engine_of(World* world);
/// `engine` came from `engine_of`, or from such an engine's `make_blank`.
World* world_of(const Engine& engine);

/// What `Engine::copy_from` and `Engine::hash` do. A copy only reads its source, so threads may share one.
bool copy_world(World* to, World* from);
uint64_t hash_world(World* world);
/// Any thread may raise it. Each call lowers it as it starts.
void set_interrupt(World* world, bool is_raised);
/// The bytes that the world has from its allocator.
size_t memory_used(const World* world);

/// One scalar of each row, in place until the next call that could change the world. A reference may be a dead ID.
struct ColumnView {
  const void* data;
  Storage storage;
  size_t stride;  ///< In bytes.
  int64_t rows;
  const Word* ids;
  const uint8_t* live;
};

/// `word` counts through the keys and fields, as `VariableInfo::offset` does; -1 gives the IDs.
ColumnView view_column(World* world, int32_t object_type, int32_t word);
/// One leaf of a global, as a column with a row for each element. It has no IDs and no live flags.
ColumnView view_global(World* world, int32_t global, int32_t leaf);
/// Reads the keys or fields `first..end` of a live object. False if the type has no such object.
bool read_fields(World* world, int32_t object_type, Word id, int32_t first, int32_t end, Word* out);

// Each of these returns how many IDs there are, and writes the first `capacity` of them, ascending.

/// The facts that have `keys[i]` wherever `given[i]` is not 0. With no index on a given key, it reads the whole table.
int64_t list_matches(World* world, int32_t relation, const Word* keys, const uint8_t* given, Word* out,
                     int64_t capacity);
/// Of the last commit. An object that it both spawned and erased is in neither list.
int64_t list_spawned(World* world, Word* out, int64_t capacity);
int64_t list_erased(World* world, Word* out, int64_t capacity);

/// `list_spawned` and `list_erased` give nothing until this is switched on, between calls.
void record_changes(World* world, bool on);

}  // namespace rel
