// Packs numbers into 64-bit words, and takes them out again.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

namespace relc::play {

class BitWriter {
 public:
  explicit BitWriter(std::vector<uint64_t>& words) : words_(words) { words_.clear(); }

  /// `value` fits in `width` bits, which may be 0 to 64.
  void put(uint64_t value, int width) {
    pending_ |= value << used_;
    used_ += width;
    if (used_ < 64) return;
    words_.push_back(pending_);
    used_ -= 64;
    pending_ = used_ == 0 ? 0 : value >> (width - used_);
  }

  /// Any number, in fewer bits the smaller it is: one bit for zero.
  void put_small(uint64_t value) {
    if (value == 0) return put(0, 1);
    const int top = std::bit_width(value) - 1;
    put(static_cast<uint64_t>(top) << 1 | 1, 7);
    put(value ^ uint64_t{1} << top, top);
  }

  void finish() {
    if (used_ != 0) words_.push_back(pending_);
  }

 private:
  std::vector<uint64_t>& words_;
  uint64_t pending_ = 0;
  int used_ = 0;
};

class BitReader {
 public:
  explicit BitReader(const uint64_t* words) : word_(words) {}

  uint64_t take(int width) {
    if (width == 0) return 0;
    uint64_t value = *word_ >> used_;
    used_ += width;
    if (used_ >= 64) {
      ++word_;
      used_ -= 64;
      if (used_ != 0) value |= *word_ << (width - used_);
    }
    return value & ~uint64_t{0} >> (64 - width);
  }

  uint64_t take_small() {
    if (take(1) == 0) return 0;
    const int top = static_cast<int>(take(6));
    return take(top) | uint64_t{1} << top;
  }

 private:
  const uint64_t* word_;
  int used_ = 0;
};

}  // namespace relc::play
