// Just enough long arithmetic to print and read binary32 exactly.
#pragma once

#include <stdint.h>

namespace rel {

class BigNumber {
 public:
  explicit BigNumber(uint32_t value) : size_(value == 0 ? 0 : 1) { limbs_[0] = value; }

  void multiply_add(uint32_t factor, uint32_t addend = 0) {
    uint64_t carry = addend;
    for (int index = 0; index < size_; ++index) {
      carry += uint64_t{limbs_[index]} * factor;
      limbs_[index] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    if (carry != 0) limbs_[size_++] = static_cast<uint32_t>(carry);
  }

  /// Multiplies by 2 to the `power`, if that is positive.
  void shift(int power) {
    for (; power > 0; power -= 31) multiply_add(uint32_t{1} << (power < 31 ? power : 31));
  }

  void add(const BigNumber& other) {
    uint64_t carry = 0;
    int index = 0;
    for (; index < size_ || index < other.size_ || carry != 0; ++index) {
      carry += uint64_t{limbs_[index]} + other.limbs_[index];
      limbs_[index] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
    size_ = index;
  }

  /// Subtracts `other` if that leaves no less than zero, and says whether it did.
  bool take(const BigNumber& other) {
    if (compare(other) < 0) return false;
    uint64_t borrow = 0;
    for (int index = 0; index < size_; ++index) {
      const uint64_t difference = uint64_t{limbs_[index]} - other.limbs_[index] - borrow;
      limbs_[index] = static_cast<uint32_t>(difference);
      borrow = difference >> 63;
    }
    while (size_ > 0 && limbs_[size_ - 1] == 0) --size_;
    return true;
  }

  /// -1, 0 or 1.
  int compare(const BigNumber& other) const {
    for (int index = size_ > other.size_ ? size_ : other.size_; index-- > 0;) {
      if (limbs_[index] != other.limbs_[index]) return limbs_[index] < other.limbs_[index] ? -1 : 1;
    }
    return 0;
  }

  int compare_sum(const BigNumber& addend, const BigNumber& other) const {
    BigNumber sum = *this;
    sum.add(addend);
    return sum.compare(other);
  }

  int bits() const {
    if (size_ == 0) return 0;
    int count = (size_ - 1) * 32;
    for (uint32_t top = limbs_[size_ - 1]; top != 0; top >>= 1) ++count;
    return count;
  }

 private:
  /// The largest number is a divisor of 10^167, shifted by 25 bits.
  static constexpr int kLimbs = 20;

  uint32_t limbs_[kLimbs] = {};
  int size_;
};

}  // namespace rel
