// The names and types that a save carries, as JSON. Both forms of save hold this same text.
#pragma once

#include "runtime/engine/schema.h"
#include "runtime/save/image.h"
#include "runtime/save/json_reader.h"
#include "runtime/save/problem.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// The version of both forms that can hold a world of these rules: 1 if it has only scalars and arrays, else 2.
int32_t save_format(const Schema& schema);

/// Fails unless this version of the runtime reads that format.
bool check_save_format(Word format, Problem& problem);

void write_saved_schema(TextBuffer& out, const Schema& schema);

/// Gives the image a schema of its own.
bool read_saved_schema(const JsonNode& node, WorldImage& image, Problem& problem);

}  // namespace rel
