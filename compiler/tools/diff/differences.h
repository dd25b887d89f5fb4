// The slots in which two worlds differ.
#pragma once

#include <functional>
#include <string>

#include "runtime/save/image.h"

namespace relc {

struct Difference {
  std::string slot;  ///< `next_id`, `score`, `Frog #3.pos[1]`, or `Frog #3` for an object that one world lacks.
  /// The values as the console prints them, or for a whole object `{health: 3}`. Empty where there is no such slot.
  std::string left;
  std::string right;
  bool is_counter = false;  ///< The next ID or the random state, whose names a global may have too.
};

/// The counters, then the globals, then the objects in ID order. Slots are matched by name, so the worlds may come from
/// different rules.
void for_each_difference(const rel::WorldImage& left, const rel::WorldImage& right,
                         const std::function<void(const Difference&)>& report);

}  // namespace relc
