// Warnings of a name never used, and of a reference used after its `erase`.
#pragma once

#include "compiler/sema/session.h"

namespace relc::sema {

void warn_of_unused_names(const Session& session, Diagnostics& diagnostics);
void warn_of_uses_after_erase(const Program& program, const Function& function, Diagnostics& diagnostics);

}  // namespace relc::sema
