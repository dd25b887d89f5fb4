// Saving and loading a world. docs/saves.md describes both forms.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/engine.h"
#include "runtime/save/image.h"
#include "runtime/save/problem.h"
#include "runtime/text/text_buffer.h"

namespace rel {

enum class SaveForm : uint8_t {
  Binary,
  Json,
  Dump,  ///< JSON with no schema and no quoted numbers.
};

/// What a load does with data for which the rules have no place.
enum class OnLoss : uint8_t { Refuse, Drop };

/// Appends the save. False without memory.
bool save_world(const Engine& world, SaveForm form, TextBuffer& out);

/// Reads a save of any form, known by its contents, into an empty image. A dump has no schema, and so needs `rules`.
bool read_save(Chars bytes, const Schema* rules, WorldImage& image, Problem& problem);

/// Replaces the world, or leaves it untouched.
bool load_world(Chars bytes, OnLoss on_loss, Engine& world, Problem& problem);

}  // namespace rel
