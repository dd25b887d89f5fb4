// Lists the rows that a mask picks, with no branch on the mask.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

namespace rel {

/// Up to 32 bytes, each 0 or 1, as bits.
inline uint32_t bits_of_flags(const uint8_t* flags, int64_t count) {
  uint32_t bits = 0;
  int64_t i = 0;
  for (; i + 8 <= count; i += 8) {
    uint64_t bytes = 0;
    for (int byte = 0; byte < 8; ++byte) bytes |= uint64_t{flags[i + byte]} << 8 * byte;
    bits |= static_cast<uint32_t>(bytes * 0x0102040810204080 >> 56) << i;
  }
  for (; i < count; ++i) bits |= uint32_t{flags[i]} << i;
  return bits;
}

/// Writes `first + i` for each set bit `i`, and returns the end of the list. It may write 4 items past that.
inline uint16_t* list_bits(uint32_t bits, int64_t first, uint16_t* out) {
  static constexpr uint16_t kOffsets[16][4] = {{},     {0},       {1},       {0, 1},      {2},    {0, 2},
                                               {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                               {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
  static constexpr uint8_t kCounts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
  constexpr uint64_t kEachLane = 0x0001000100010001;
  uint64_t bases = static_cast<uint64_t>(first) * kEachLane;
  for (int step = 0; step < 8; ++step, bits >>= 4, bases += 4 * kEachLane) {
    uint64_t offsets = 0;
    memcpy(&offsets, kOffsets[bits & 15], sizeof offsets);
    offsets += bases;
    memcpy(out, &offsets, sizeof offsets);
    out += kCounts[bits & 15];
  }
  return out;
}

}  // namespace rel
