// The files of lang/std, which are built into relc.
#pragma once

#include <string_view>
#include <vector>

namespace relc::syntax {

struct LibraryFile {
  std::string_view path;  ///< As it is imported: `std/math.rel`.
  std::string_view text;
};

std::vector<LibraryFile> standard_library();

}  // namespace relc::syntax
