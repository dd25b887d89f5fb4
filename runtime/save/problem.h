// Why a save could not be read or loaded.
#pragma once

#include <stdint.h>

#include "runtime/text/text_buffer.h"

namespace rel {

enum class LoadStatus : uint8_t {
  Ok,
  Invalid,    ///< It is damaged, or a new global's initialiser failed.
  WouldLose,  ///< It would load if asked to drop data.
  OutOfMemory,
};

/// Each way to fail returns false, for the caller to pass on.
struct Problem {
  explicit Problem(Allocator allocator = {}) : text(allocator) {}

  /// Appends to whatever `text` already says about the location.
  template <typename... Pieces>
  bool invalid(Pieces... pieces) {
    status = LoadStatus::Invalid;
    (text << ... << pieces);
    return false;
  }
  bool out_of_memory() {
    status = LoadStatus::OutOfMemory;
    return false;
  }
  /// One line.
  Chars message() const { return status == LoadStatus::OutOfMemory || text.failed() ? "out of memory" : text.view(); }

  LoadStatus status = LoadStatus::Ok;
  TextBuffer text;
};

}  // namespace rel
