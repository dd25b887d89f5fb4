// Views, and the names of seats, as text.
#pragma once

#include <stdint.h>

#include "runtime/text/text_buffer.h"
#include "runtime/view/view.h"

namespace rel {

/// `north`, or for a range of players `2`.
void write_seat(TextBuffer& out, const Schema& schema, int32_t seat);
/// The seat with this name, which may have its enum's name before it; or -1.
int32_t find_seat(const Schema& schema, Chars name);

/// One line of JSON, with its end: a dump's `globals` and `objects`, the `formulas`, and who is `asked`.
void write_view(TextBuffer& out, const PlayerView& view);
/// As `write_output`, with `?` for each hidden value.
void write_seen_output(TextBuffer& out, const Schema& schema, const SeenWords& output);
/// As `write_call`, with `?` for each hidden argument.
void write_seen_move(TextBuffer& out, const Schema& schema, int32_t function, const SeenWords& arguments);

}  // namespace rel
