// The binary and JSON forms of a world image. A reader leaves the image to be sealed.
#pragma once

#include "runtime/engine/chars.h"
#include "runtime/save/image.h"
#include "runtime/save/problem.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// 64-bit FNV-1a.
uint64_t save_checksum(Chars bytes);
/// Whether the bytes start like a binary save.
bool is_binary_save(Chars bytes);
void write_binary_save(const WorldImage& image, TextBuffer& out);
bool read_binary_save(Chars bytes, WorldImage& image, Problem& problem);

/// One line, with its end.
void write_json_save(const WorldImage& image, bool with_schema, TextBuffer& out);
bool read_json_save(Chars bytes, const Schema* rules, WorldImage& image, Problem& problem);

}  // namespace rel
