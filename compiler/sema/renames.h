// Checks the `renamed` declarations, which carry saved data over a change of name.
#pragma once

#include "compiler/sema/session.h"

namespace relc::sema {

/// Every other name must be declared by now.
void check_renames(Session& session);

}  // namespace relc::sema
