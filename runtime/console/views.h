// What the console shows to people rather than to scripts.
#pragma once

#include "runtime/engine/schema.h"
#include "runtime/save/image.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// The globals, then a table for each type. False without memory.
bool write_tables(TextBuffer& out, const WorldImage& image);
/// The world as one vector of numbers, each labelled. False without memory.
bool write_state_vector(TextBuffer& out, const WorldImage& image);
/// The game's own calls and values, with their comments.
void write_game_help(TextBuffer& out, const Schema& schema);

}  // namespace rel
