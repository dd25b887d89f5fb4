// Finds the entry points of rules that were compiled ahead of time.
#pragma once

#include <stdint.h>

#include "runtime/table/layout.h"
#include "runtime/table/linkage.h"

namespace rel {

constexpr int32_t kCallModes = 4;

constexpr int32_t entry_index(int32_t function, int32_t mode) { return function * kCallModes + mode; }

/// Serves as `Rules::entry`, when `Rules::context` is an array of entries.
REL_INLINE_FUNCTION Entry rel_entry_in_table(void* table, int32_t function, int32_t mode) {
  return static_cast<const Entry*>(table)[entry_index(function, mode)];
}

}  // namespace rel
