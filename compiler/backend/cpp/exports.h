// Spells out an `Export` as C++.
#pragma once

#include <string>

#include "compiler/backend/bindings/interface.h"
#include "compiler/ir/ir.h"

namespace relc {

/// `entry` is the function that it calls, unless it has a `target`.
std::string cpp_export(const Export& function, const ir::Function* entry);

}  // namespace relc
