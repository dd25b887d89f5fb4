// A delta: what one world sends another so that it can catch up. docs/hosts.md gives the format.
#pragma once

#include "runtime/api/host.h"
#include "runtime/table/history.h"
#include "runtime/view/view.h"

namespace rel {

/// What the C interface keeps for a world that tracks changes.
struct Tracking {
  explicit Tracking(Allocator allocator) : changes(allocator), words(allocator), view(allocator), received(allocator) {}

  Buffer<Change> changes;
  Buffer<Word> words;  ///< Of the last delta that was written or read.
  PlayerView view;
  Buffer<char> received;  ///< The last view that was applied, as JSON.
  int32_t received_seat = kAnyone;
  uint64_t received_hash = 0;  ///< Of the world that it made.
};

enum class DeltaForm : uint8_t { Changes, View };

/// The bytes of some words, with a header and a checksum.
void seal_delta(const Buffer<Word>& words, TextBuffer& out);
bool is_delta(Chars bytes);
bool open_delta(Chars bytes, Buffer<Word>& words, Problem& problem);

/// Appends the words of `changes`, which are the world's own. A player is not told the random state.
void write_changes(World* world, const Buffer<Change>& changes, bool is_for_player, Buffer<Word>& out);
/// Checks and makes the changes, or leaves the world as it was. `words` may be altered.
bool apply_changes(World* world, Word* words, size_t count, Problem& problem);

}  // namespace rel
