// The parts of a file's path. Nothing here touches a file.
#pragma once

#include "runtime/engine/chars.h"

namespace rel {

/// Up to and with the last separator, if there is one.
inline Chars folder_of(Chars path) {
  while (!path.empty() && !path.ends_with("/") && !path.ends_with("\\")) --path.size;
  return path;
}

inline Chars base_name_of(Chars path) { return path.from(folder_of(path).size); }

}  // namespace rel
