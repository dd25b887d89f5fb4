// Warnings of a name never used, and of a reference used after its `erase`.
#pragma once

#include "compiler/sema/session.h"

namespace relc::sema {

/// `copies` are symbols whose uses have gone to another.
void warn_of_unused_names(const Session& session, const std::vector<SymbolId>& copies, Diagnostics& diagnostics);
void warn_of_uses_after_erase(const Program& program, const Function& function, Diagnostics& diagnostics);

}  // namespace relc::sema
