// Compares squared distances in 256 bits.
#include "runtime/table/distance.h"

namespace rel {
namespace {

/// Unsigned words, from the lowest.
using LongSquare = int64_t[4];

void multiply_square(LongSquare& square, int64_t factor) {
  uint64_t carry = 0;
  for (int64_t& word : square) {
    const auto low = static_cast<uint64_t>(wrapping_product(word, factor));
    const auto high = static_cast<uint64_t>(rel_mul_high(word, factor));
    word = static_cast<int64_t>(low + carry);
    carry = high + (low + carry < low ? 1 : 0);
  }
}

}  // namespace

REL_FUNCTION int64_t rel_fixed_length(int64_t x, int64_t y, int64_t z) {
  uint64_t size[] = {gap_between(x, 0), gap_between(y, 0), gap_between(z, 0)};
  uint64_t largest = 0;
  for (const uint64_t element : size) largest = element > largest ? element : largest;
  uint64_t up = 1;
  uint64_t down = 1;
  for (int step = 0; step < 10 && largest >= 1'700'000'000; ++step, largest /= 10) down *= 10;
  for (int step = 0; step < 10 && largest < 170'000'000; ++step, largest *= 10) up *= 10;
  uint64_t squares = 0;
  for (uint64_t& element : size) {
    element = down == 1 ? element * up : element / down;
    squares += element * element;
  }
  const auto norm = static_cast<uint64_t>(rel_int_sqrt(static_cast<int64_t>(squares)));
  return static_cast<int64_t>((up / 2 + norm) / up * down);
}

REL_FUNCTION int64_t rel_reaches(int64_t top, int64_t high, int64_t low, int64_t unit, int64_t radius,
                                 int64_t radius_unit) {
  if (radius < 0) return 0;
  LongSquare distance = {low, high, top, 0};
  LongSquare reach = {radius, 0, 0, 0};
  multiply_square(distance, wrapping_product(radius_unit, radius_unit));
  multiply_square(reach, radius);
  multiply_square(reach, wrapping_product(unit, unit));
  int word = 3;
  while (word > 0 && distance[word] == reach[word]) --word;
  return static_cast<uint64_t>(distance[word]) <= static_cast<uint64_t>(reach[word]) ? 1 : 0;
}

REL_FUNCTION int64_t rel_reaches_gaps(int64_t x, int64_t y, int64_t z, int64_t unit, int64_t radius,
                                      int64_t radius_unit) {
  const auto add = [](int64_t& word, int64_t term) {
    word = static_cast<int64_t>(static_cast<uint64_t>(word) + static_cast<uint64_t>(term));
  };
  const int64_t gaps[] = {x, y, z};
  int64_t top = 0;
  int64_t high = 0;
  int64_t low = 0;
  for (const int64_t gap : gaps) {
    const int64_t upper = rel_square_high(gap, low);
    top += rel_carries(high, upper);
    add(high, upper);
    add(low, wrapping_product(gap, gap));
  }
  return rel_reaches(top, high, low, unit, radius, radius_unit);
}

}  // namespace rel
