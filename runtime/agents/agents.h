// What a Python package calls beyond the C interface. The package's native.py declares the same structs.
#pragma once

#include "runtime/api/api.h"

namespace rel {

struct BatchSetup {
  int64_t worlds;
  int32_t threads;
  int32_t seat;               ///< The only one that the caller plays, or -1 for all.
  const char* bot;            ///< Plays the others.
  const int32_t* capacities;  ///< For each object type.
  int32_t restarts;           ///< Whether a world that ends starts again.
  int32_t features;           ///< These two are set by `rel_api_batch_create`.
  int32_t columns;
};

/// Each has a row for each world.
struct BatchArrays {
  float* observations;
  uint8_t* masks;
  int32_t* players;
  float* rewards;  ///< One for each seat, and at least one.
  uint8_t* done;
};

/// Addresses that NumPy is looking at. A block that holds one is put in `blocks` instead of being freed.
struct Pins {
  size_t count;
  const char* const* addresses;
  void** blocks;
};

/// `owner` is a world of the game. It takes the batch's errors and interrupts, and must outlive it.
REL_FUNCTION rel_status rel_api_batch_create(void* owner, void* setup, void* out);
REL_FUNCTION void rel_api_batch_free(void* batch);
REL_FUNCTION rel_status rel_api_batch_reset(void* batch, const void* arrays, uint64_t seed);
/// It is refused, and no world changes, if an action is not in its world's mask.
REL_FUNCTION rel_status rel_api_batch_step(void* batch, const void* arrays, const int64_t* actions);
REL_FUNCTION rel_status rel_api_batch_observe(void* batch, int64_t index, int32_t seat, float* out);
REL_FUNCTION rel_status rel_api_batch_move_text(void* batch, int64_t index, int64_t column, const char** text);
/// Copies one of the batch's worlds to `world`.
REL_FUNCTION rel_status rel_api_batch_copy(void* batch, int64_t index, void* world);

/// As `rel_api_create`, where the options' `user` points to `Pins`.
REL_FUNCTION rel_status rel_api_create_pinned(const void* rules, const rel_options* options, void* out,
                                              rel_error* error);
/// A copy of a world that was made in that way, with its options and its own `Pins`.
REL_FUNCTION rel_status rel_api_twin(void* world, void* pins, void* out);
REL_FUNCTION void rel_api_free_pinned(void* block);

}  // namespace rel
