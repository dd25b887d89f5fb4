// A number that changes as a polynomial in the iterations of a loop.
//
// If one iteration is the matrix A, and (A - I)^(k+1) takes the world x to zero, then A^n x is a sum of k + 1 terms:
// the differences (A - I)^i x, each times a binomial coefficient in n. So the differences of a few iterations are the
// power.
#pragma once

#include <stdint.h>

#include "runtime/engine/word.h"

namespace rel {

/// One of a higher degree overflows within a few hundred iterations.
constexpr int kHighestDegree = 8;

/// How far a value can go each way. Both saturate.
struct Reach {
  uint64_t up = 0;
  uint64_t down = 0;
};

class Polynomial {
 public:
  /// Fits `degree + 2` values, the latest first, and spoils them. False unless they lie on a polynomial of that degree
  /// or less.
  bool fit(Word* values, int degree);
  /// This less `other`, but for the present value. False if that does not fit.
  bool subtract_changes(const Polynomial& other);

  int degree() const { return degree_; }
  Word now() const { return differences_[0]; }
  /// Bounds the change at every iteration from now until `iterations` later.
  Reach reach(uint64_t iterations) const;
  /// Its reach must show that this fits.
  Word after(uint64_t iterations) const;

 private:
  Word differences_[kHighestDegree + 1] = {};  ///< Backward ones, at the latest iteration.
  int degree_ = 0;
};

}  // namespace rel
