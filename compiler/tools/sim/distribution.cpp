// Counts, sums and ranks the values of one measure.
#include "compiler/tools/sim/distribution.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace relc::play {

using rel::ValueKind;
using rel::Word;

double real_of(ValueKind kind, Word value) {
  if (kind == ValueKind::Float) return rel::float_from_word(value);
  return static_cast<double>(value) / (kind == ValueKind::Fixed ? rel::kFixedOne : 1);
}

double Distribution::order_of(Word value) const {
  return kind_ == ValueKind::Float ? rel::float_from_word(value) : static_cast<double>(value);
}

void Distribution::add(Word value) {
  if (kind_ != ValueKind::Float) {
    sums_[0] += value;
  } else if (std::isnan(order_of(value))) {
    ++nans_;
    return;
  } else {
    if (order_of(value) == 0) value = 0;  // Else the first zero to come would decide the sign of a minimum.
    add_float_to_sums(value);
  }
  widen_to(value, value);
  ++count_;
  ++counts_[std::bit_cast<uint64_t>(order_of(value)) >> dropped_bits_];
  fit();
}

void Distribution::merge(const Distribution& other) {
  if (other.count_ != 0) widen_to(other.min_, other.max_);
  count_ += other.count_;
  nans_ += other.nans_;
  for (size_t group = 0; group < sums_.size(); ++group) sums_[group] += other.sums_[group];
  if (other.dropped_bits_ > dropped_bits_) drop_bits(other.dropped_bits_ - dropped_bits_);
  for (const auto& [key, count] : other.counts_) counts_[key >> (dropped_bits_ - other.dropped_bits_)] += count;
  fit();
}

void Distribution::widen_to(Word low, Word high) {
  const bool is_float = kind_ == ValueKind::Float;
  if (count_ == 0 || (is_float ? order_of(low) < order_of(min_) : low < min_)) min_ = low;
  if (count_ == 0 || (is_float ? order_of(high) > order_of(max_) : high > max_)) max_ = high;
}

void Distribution::add_float_to_sums(Word bits) {
  const Word exponent = bits >> 23 & 0xFF;
  const Word significand = exponent == 0 ? (bits & 0x7FFFFF) * 2 : (bits & 0x7FFFFF) | 0x800000;
  const Word magnitude = significand << exponent % kExponentsInGroup;
  sums_[exponent / kExponentsInGroup] += bits >> 31 != 0 ? -magnitude : magnitude;
}

void Distribution::drop_bits(int64_t bits) {
  boost::unordered_flat_map<uint64_t, int64_t> coarser(counts_.size());
  for (const auto& [key, count] : counts_) coarser[key >> bits] += count;
  counts_ = std::move(coarser);
  dropped_bits_ += bits;
}

void Distribution::fit() {
  while (static_cast<int64_t>(counts_.size()) > most_buckets_) drop_bits(1);
}

double Distribution::mean() const {
  constexpr int kFloatBias = 127 + 23;
  if (kind_ != ValueKind::Float) {
    return static_cast<double>(sums_[0]) / (static_cast<double>(count_) * (kind_ == ValueKind::Fixed ? 1e6 : 1));
  }
  const double ends = order_of(min()) + order_of(max());
  if (!std::isfinite(ends)) return ends;
  double sum = 0;
  for (int group = static_cast<int>(sums_.size()) - 1; group >= 0; --group) {
    sum += std::ldexp(static_cast<double>(sums_[group]), group * kExponentsInGroup - kFloatBias);
  }
  return sum / static_cast<double>(count_);
}

/// The middle of a bucket. Rounding toward zero makes it exact for an integer that is alone in its bucket.
Word Distribution::value_of(uint64_t key) const {
  const uint64_t first = key << dropped_bits_;
  const uint64_t middle = first | uint64_t{1} << dropped_bits_ >> 1;
  const auto value = std::bit_cast<double>(std::isinf(std::bit_cast<double>(first)) ? first : middle);
  if (value <= order_of(min_)) return min_;
  if (value >= order_of(max_)) return max_;
  return kind_ == ValueKind::Float ? rel::word_from_float(static_cast<float>(value)) : static_cast<Word>(value);
}

std::vector<Distribution::Bucket> Distribution::buckets() const {
  std::vector<Bucket> buckets;
  for (const auto& [key, count] : counts_) buckets.push_back({value_of(key), count});
  std::sort(buckets.begin(), buckets.end(),
            [&](const Bucket& left, const Bucket& right) { return order_of(left.value) < order_of(right.value); });
  return buckets;
}

std::vector<Word> Distribution::percentiles(const std::vector<int>& percents) const {
  std::vector<Word> values;
  __int128 seen = 0;
  for (const Bucket& bucket : buckets()) {
    seen += bucket.count;
    while (values.size() < percents.size() && seen * 100 >= __int128{count_} * percents[values.size()]) {
      values.push_back(bucket.value);
    }
  }
  values.resize(percents.size(), max());
  return values;
}

double Distribution::error() const {
  constexpr int kDoubleDigits = 53;
  const bool is_rounded = kind_ != ValueKind::Float && std::max(-order_of(min_), order_of(max_)) > 0x1p53;
  return dropped_bits_ == 0 && !is_rounded ? 0 : std::ldexp(1.0, static_cast<int>(dropped_bits_) + 1 - kDoubleDigits);
}

}  // namespace relc::play
