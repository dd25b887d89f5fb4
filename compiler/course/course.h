// Rewrites handlers, questions and `flow` as plain functions and globals, for the interpreter and compiled rules alike.
#pragma once

#include "compiler/base/diagnostics.h"
#include "compiler/sema/program.h"

namespace relc {

/// Also finds what secrets hide. The program must have no error; if this reports one, the program must not be run.
/// Every function keeps its index and its signature, and one of a game with none of these keeps its body too.
void lay_out_course(Program& program, Diagnostics& diagnostics);

}  // namespace relc
