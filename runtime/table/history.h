// Marks, to which a world can go back, and the changes since one. The rules must have been built to track changes.
//
// A mark is a savepoint that stays open between calls, so the journal holds what is needed. Below the marks lies one
// that is older than every row: what the journal has under that is of no use, and goes when it is next pruned.
#pragma once

#include <stdint.h>

#include "runtime/engine/buffer.h"
#include "runtime/table/world.h"

namespace rel {

/// The values are those of the C interface's `rel_change_kind`.
enum class ChangeKind : int32_t { Erased, Spawned, Written, GlobalWritten };

struct Change {
  ChangeKind kind;
  int32_t type;   ///< -1 for a global.
  int32_t field;  ///< The field or the global; otherwise -1.
  int32_t first;  ///< The words of a global's value that were written.
  int32_t count;
  Word id;
};

enum class MarkResult : uint8_t { Ok, Unknown, Abandoned, OutOfMemory };

/// Numbers go up from 1. Gives 0 without memory.
int64_t add_mark(World* world);

/// Later marks are abandoned: changes since them can be listed, but they cannot be gone back to.
MarkResult go_back(World* world, int64_t mark);

void forget_marks_before(World* world, int64_t mark);

/// Ends the newest mark as if it had been a call, which is kept or undone. Its number is used again.
void close_newest_mark(World* world, bool keeps);
/// Brings the tracked hash up to date with what has been written under the newest mark, outside any call.
void note_writes_since_mark(World* world);
/// Whether the world has gone back to before a mark.
bool is_abandoned(World* world, int64_t mark);

/// Replaces `out`. Each change comes once, in the order of its members. A spawned object's writes are left out.
MarkResult list_changes(World* world, int64_t mark, Buffer<Change>& out);

/// `hash_world`, in time that follows what has changed since it was last asked.
uint64_t tracked_hash(World* world);

}  // namespace rel
