// Checks that the expression of a `conserve` is a sum of slots with constant weights.
#pragma once

#include "compiler/sema/session.h"

namespace relc::sema {

/// The summaries of the functions that `quantity` calls must be done.
void check_linear_form(Session& session, const Expr& quantity);

}  // namespace relc::sema
