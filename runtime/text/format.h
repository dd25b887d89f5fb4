// Values, types, calls, output and failures as the console shows them.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/outcome.h"
#include "runtime/engine/schema.h"
#include "runtime/engine/value.h"
#include "runtime/text/text_buffer.h"

namespace rel {

/// `-3`, `2.5`, `true`, `x`, `#3`, `none`, `[1, 2]`, `Stats(attack: 3, reach: 2.5)`, `go(to: 3)`. A `text` is as it is.
void write_value(TextBuffer& out, const Schema& schema, const TypeInfo& type, const Word* words);
/// For a value that stands among others, so a `text` is in quotes.
void write_value(TextBuffer& out, const Schema& schema, Part part, const Word* words);
/// `int`, `0..=9`, `Frog`, `[float; 2]`, `[int; Good]`.
void write_type(TextBuffer& out, const Schema& schema, const TypeInfo& type);
/// The selectors that lead from `whole` to a part of it, such as `[1].stock[ore]`.
void write_path(TextBuffer& out, const Schema& schema, Part whole, Part part);
/// The path to one word of a value. Returns that scalar.
Part write_subscripts(TextBuffer& out, const Schema& schema, const TypeInfo& type, size_t word);
/// `[1]`, or `[ore]` for an array whose length is an enum.
void write_index(TextBuffer& out, const Schema& schema, const TypeInfo& array, int64_t index);
/// `put(x, true, #1)`, `tick()`.
void write_call(TextBuffer& out, const Schema& schema, int32_t function, const Word* arguments);
/// `put(mark: Mark, who: Player?) -> int`.
void write_signature(TextBuffer& out, const Schema& schema, const FunctionInfo& function);

/// One of `Schema::texts` with its holes filled from `words`, as in an output item.
void write_text(TextBuffer& out, const Schema& schema, int32_t text, const Word* words);
/// The words of the output item with this tag, the tag not counted.
size_t output_item_words(const Schema& schema, Word tag);
/// One print or event, from its tag on, with no line end.
void write_output_item(TextBuffer& out, const Schema& schema, const Word* item);
/// A line for each print and event.
void write_output(TextBuffer& out, const Schema& schema, Words output);

/// Text from outside, between backticks, shortened and with nothing that could upset a terminal.
TextBuffer& write_quoted(TextBuffer& out, Chars text);

/// `overflow`, `divide by zero` and so on; empty for a cause that comes with a text.
const char* fault_name(Cause cause);
/// The reason for a refusal or failed expectation, or the kind of a fault.
void write_reason(TextBuffer& out, const Schema& schema, const Failure& failure);
/// `refused: REASON (game.rel:12)` or `fault: KIND (game.rel:14)`, with no line end.
void write_failure(TextBuffer& out, const Schema& schema, const Failure& failure);

}  // namespace rel
