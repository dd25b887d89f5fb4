// A game as one C# file, over its shared library.
#pragma once

#include <string>
#include <vector>

#include "compiler/backend/bindings/interface.h"

namespace relc {

/// The C functions that the library has.
std::vector<Export> csharp_exports(const rel::Schema& schema, const std::string& prefix, Features features);

/// `library` is the name by which it is loaded.
std::string csharp_file(const rel::Schema& schema, const std::string& prefix, std::string_view library,
                        Features features);

}  // namespace relc
