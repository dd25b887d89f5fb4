// The note of which slots a line changed.
#include "compiler/tools/repl/changes.h"

#include <new>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/tools/diff/differences.h"
#include "runtime/engine/course.h"
#include "runtime/save/save.h"

namespace relc::repl {
namespace {

constexpr int64_t kMostChangesShown = 10;

/// The session wrote the save itself, so only memory can be lacking.
void read_own_save(std::string_view save, rel::WorldImage& image) {
  rel::Problem problem;
  if (!rel::read_save(to_chars(save), nullptr, image, problem)) throw std::bad_alloc();
}

std::string describe_change(const Difference& change) {
  if (change.left.empty()) return concat("  + ", change.slot, " = ", change.right, '\n');
  if (change.right.empty()) return concat("  - ", change.slot, '\n');
  return concat("  ", change.slot, ": ", change.left, " -> ", change.right, '\n');
}

}  // namespace

std::string describe_changes(std::string_view before, std::string_view after) {
  rel::WorldImage old_world;
  rel::WorldImage new_world;
  read_own_save(before, old_world);
  read_own_save(after, new_world);
  std::string note;
  int64_t changes = 0;
  for_each_difference(old_world, new_world, [&](const Difference& change) {
    if (!change.is_counter && !rel::is_waiting_state(to_chars(change.slot)) && ++changes <= kMostChangesShown)
      note += describe_change(change);
  });
  if (changes > kMostChangesShown) append(note, "  and ", changes - kMostChangesShown, " more\n");
  return note;
}

}  // namespace relc::repl
