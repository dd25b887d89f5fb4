// Floating point in integer arithmetic, with enough bits to work out a `big` and then round it once.
#pragma once

#include <stdint.h>

#include "runtime/engine/big.h"

namespace rel {

/// Gives the low half of `a * b + c + carry`, and leaves the high half in `carry`.
inline uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c, uint64_t& carry) {
#if defined(__SIZEOF_INT128__) && !defined(REL_PORTABLE)
  __extension__ using Wide = unsigned __int128;
  const Wide result = Wide{a} * b + c + carry;
  carry = static_cast<uint64_t>(result >> 64);
  return static_cast<uint64_t>(result);
#else
  constexpr uint64_t kHalf = 0xFFFFFFFF;
  const uint64_t low = (a & kHalf) * (b & kHalf) + (c & kHalf) + (carry & kHalf);
  const uint64_t left = (a >> 32) * (b & kHalf) + (low >> 32) + (c >> 32);
  const uint64_t right = (a & kHalf) * (b >> 32) + (left & kHalf) + (carry >> 32);
  carry = (a >> 32) * (b >> 32) + (left >> 32) + (right >> 32);
  return right << 32 | (low & kHalf);
#endif
}

inline uint64_t high_product(uint64_t a, uint64_t b) {
  uint64_t high = 0;
  multiply_add(a, b, 0, high);
  return high;
}

/// Of a word that is not 0.
inline int leading_zeros(uint64_t bits) {
#if defined(__GNUC__) && !defined(REL_PORTABLE)
  return __builtin_clzll(bits);
#else
  int zeros = 0;
  for (; bits >> 63 == 0; bits <<= 1) ++zeros;
  return zeros;
#endif
}

/// A fraction from a half up to 1, or 0, times 2^`exponent`. Each operation cuts its result short.
template <int kLimbs>
struct LongFloat {
  static constexpr int kBits = 64 * kLimbs;

  uint64_t limbs[kLimbs] = {};  ///< The least first.
  Word exponent = 0;
  bool is_negative = false;

  static LongFloat of(Word whole, Word power_of_two = 0) {
    LongFloat result;
    result.limbs[kLimbs - 1] = whole < 0 ? 0 - static_cast<uint64_t>(whole) : static_cast<uint64_t>(whole);
    result.exponent = 64 + power_of_two;
    result.is_negative = whole < 0;
    result.normalise();
    return result;
  }

  /// `(high * 2^64 + low) / 2^128`.
  static LongFloat of_limbs(uint64_t low, uint64_t high) {
    LongFloat result;
    result.limbs[kLimbs - 2] = low;
    result.limbs[kLimbs - 1] = high;
    result.normalise();
    return result;
  }

  static LongFloat of(Big number) {
    if (number.significand == 0) return {};
    LongFloat result;
    result.limbs[kLimbs - 1] = static_cast<uint64_t>(number.significand) << 11 | uint64_t{1} << 63;
    result.exponent = (number.significand >> 52 & 0x7FF) - 1022 + (number.scale - kBigUnitScale) * 512;
    result.is_negative = number.significand < 0;
    return result;
  }

  bool is_zero() const { return limbs[kLimbs - 1] == 0; }

  /// To nearest, ties to even.
  Big to_big() const {
    if (is_zero()) return {};
    const uint64_t top = limbs[kLimbs - 1];
    bool is_past_half = (top & 0xBFF) != 0;  // Or it is a tie after an odd bit.
    for (int limb = 0; limb < kLimbs - 1; ++limb) is_past_half = is_past_half || limbs[limb] != 0;
    const uint64_t rounded = (top >> 11) + ((top & 0x400) != 0 && is_past_half ? 1 : 0);
    const uint64_t bits = rounded + (uint64_t{1021} << 52) + (is_negative ? uint64_t{1} << 63 : 0);
    return make_big(static_cast<Word>(bits), exponent);
  }

  /// Cut toward zero. Its magnitude must be below 2^63.
  Word to_int() const {
    const auto whole = exponent <= 0 || is_zero() ? 0 : static_cast<Word>(limbs[kLimbs - 1] >> (64 - exponent));
    return is_negative ? -whole : whole;
  }

  LongFloat operator-() const {
    LongFloat result = *this;
    result.is_negative = !is_negative;
    return result;
  }

  friend LongFloat operator*(const LongFloat& a, const LongFloat& b) {
    if (a.is_zero() || b.is_zero()) return {};
    uint64_t product[2 * kLimbs] = {};
    for (int i = 0; i < kLimbs; ++i) {
      uint64_t carry = 0;
      for (int j = 0; j < kLimbs; ++j) product[i + j] = multiply_add(a.limbs[i], b.limbs[j], product[i + j], carry);
      product[i + kLimbs] = carry;
    }
    const uint64_t is_short = ~product[2 * kLimbs - 1] >> 63;
    LongFloat result;
    for (int i = 0; i < kLimbs; ++i) {
      result.limbs[i] = product[kLimbs + i] << is_short | (product[kLimbs + i - 1] >> 63 & is_short);
    }
    result.exponent = a.exponent + b.exponent - static_cast<Word>(is_short);
    result.is_negative = a.is_negative != b.is_negative;
    return result;
  }

  friend LongFloat operator+(LongFloat a, LongFloat b) {
    if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
    if (a.exponent != b.exponent ? a.exponent < b.exponent : a.has_less_fraction(b)) {
      const LongFloat greater = b;
      b = a;
      a = greater;
    }
    b.shift_right(a.exponent - b.exponent);
    if (a.is_negative != b.is_negative) {
      a.subtract_fraction(b);
      a.normalise();
    } else if (a.add_fraction(b)) {
      a.shift_right(1);
      a.limbs[kLimbs - 1] |= uint64_t{1} << 63;
    }
    return a;
  }

  /// Bit by bit, so an exact quotient comes out exact. Any other has its last bit set.
  friend LongFloat operator/(LongFloat rest, const LongFloat& divisor) {
    if (rest.is_zero()) return {};
    LongFloat result;
    result.exponent = rest.exponent - divisor.exponent + 1;
    result.is_negative = rest.is_negative != divisor.is_negative;
    bool carry = false;
    for (int bit = kBits - 1; bit >= 0; --bit) {
      if (carry || !rest.has_less_fraction(divisor)) {
        rest.subtract_fraction(divisor);
        result.limbs[bit / 64] |= uint64_t{1} << bit % 64;
      }
      carry = rest.add_fraction(LongFloat(rest));
    }
    if (carry || LongFloat().has_less_fraction(rest)) result.limbs[0] |= 1;
    result.normalise();
    return result;
  }

  LongFloat power(uint64_t count) const {
    LongFloat result = of(1);
    for (LongFloat square = *this; count != 0; count >>= 1) {
      if (count % 2 == 1) result = result * square;
      if (count > 1) square = square * square;
    }
    return result;
  }

 private:
  bool has_less_fraction(const LongFloat& other) const {
    for (int limb = kLimbs - 1; limb >= 0; --limb) {
      if (limbs[limb] != other.limbs[limb]) return limbs[limb] < other.limbs[limb];
    }
    return false;
  }

  /// Gives the carry.
  bool add_fraction(const LongFloat& other) {
    uint64_t carry = 0;
    for (int limb = 0; limb < kLimbs; ++limb) limbs[limb] = multiply_add(limbs[limb], 1, other.limbs[limb], carry);
    return carry != 0;
  }

  void subtract_fraction(const LongFloat& other) {
    uint64_t carry = 1;
    for (int limb = 0; limb < kLimbs; ++limb) limbs[limb] = multiply_add(limbs[limb], 1, ~other.limbs[limb], carry);
  }

  void shift_right(Word count) {
    exponent += count;
    const int whole = count >= kBits ? kLimbs : static_cast<int>(count / 64);
    const int bits = static_cast<int>(count % 64);
    for (int limb = 0; limb < kLimbs; ++limb) {
      const uint64_t low = limb + whole < kLimbs ? limbs[limb + whole] : 0;
      const uint64_t high = limb + whole + 1 < kLimbs ? limbs[limb + whole + 1] : 0;
      limbs[limb] = low >> bits | high << 1 << (63 - bits);
    }
  }

  void normalise() {
    for (int moves = 0; is_zero() && moves < kLimbs - 1; ++moves, exponent -= 64) {
      for (int limb = kLimbs - 1; limb >= 0; --limb) limbs[limb] = limb > 0 ? limbs[limb - 1] : 0;
    }
    if (is_zero()) return static_cast<void>(*this = {});
    const int bits = leading_zeros(limbs[kLimbs - 1]);
    for (int limb = kLimbs - 1; limb >= 0; --limb) {
      limbs[limb] = limbs[limb] << bits | (limb > 0 ? limbs[limb - 1] >> 1 >> (63 - bits) : 0);
    }
    exponent -= bits;
  }
};

}  // namespace rel
