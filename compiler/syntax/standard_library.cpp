// The files of lang/std, which are built into relc.
#include "compiler/syntax/standard_library.h"

#include "standard_library.inc"

namespace relc::syntax {

std::vector<LibraryFile> standard_library() { return {RELC_LIBRARY_FILES}; }

}  // namespace relc::syntax
