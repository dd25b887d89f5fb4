// Works out what a click on a grid should do. It takes the rules' code, which the page's schema does not have.
#pragma once

#include <string>

#include "compiler/sema/program.h"

namespace relc {

/// A JSON list of page/values.mjs's `Click`.
std::string grid_clicks(const Program& program);

}  // namespace relc
