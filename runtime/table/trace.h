// Skips iterations of a `repeat`, exactly.
//
// Generated code runs some iterations in a copy of the body that notes each comparison, each operand of an operation
// that is not affine, and each store. While comparisons come out the same and those operands stay the same, an
// iteration (or a cycle of a few) is one affine map. If all the notes then lie on polynomials, so do all later ones,
// until the first iteration at which a comparison flips or a value leaves 64 bits. The stores are moved on to just
// short of that iteration, and real iterations take it from there, so a cap, a refusal or a fault happens just where it
// would have.
#pragma once

#include <stdint.h>

#include "runtime/table/linkage.h"

namespace rel {

struct World;

/// A shorter loop is quicker to run than to study.
constexpr int64_t kFewestTracedIterations = 512;
/// A longer loop inside a traced one is not traced with it, but skips its own iterations.
constexpr int64_t kMostInnerTracedIterations = 4096;

enum class TraceNote : int64_t {
  Compare,  ///< The order of `a` and `b` must not change, and neither may overflow.
  Pin,      ///< `a` must not change.
  Product,  ///< `a` and `b` are multiplied.
  Spoil,    ///< Unless `a` is 0, nothing can be learnt from this iteration.
  Store,    ///< To the address `a`; `b` is what it holds when the iteration ends.
  Settle,   ///< A store of a float or bool to the address `a`. Its value `b` must not change.
};

/// A loop's state is so many words on its stack. The first says how many iterations to run before tracing one.
constexpr int64_t kTraceStateWords = 5;

REL_FUNCTION void rel_trace_start(World* world, int64_t* state, int64_t iterations);
/// Comes before each traced iteration.
REL_FUNCTION void rel_trace_resume(World* world, const int64_t* state);
REL_FUNCTION void rel_trace_note(World* world, int64_t note, int64_t a, int64_t b);
/// Element `index` of an array of that `Storage`, which stays where it is until the loop ends.
REL_FUNCTION void rel_trace_store(World* world, int64_t note, const void* array, int64_t index, int64_t storage);
/// Ends a traced iteration after which `left` remain, and returns how many of those it has skipped.
REL_FUNCTION int64_t rel_trace_iteration(World* world, int64_t* state, int64_t left);
/// Gives memory back. A loop that fails or is left early may leave this out.
REL_FUNCTION void rel_trace_end(World* world);

}  // namespace rel
