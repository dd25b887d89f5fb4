// The values that one measure took, in bounded memory, and with no trace of the order in which they came.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <vector>

#include "runtime/engine/schema.h"

namespace relc::play {

/// It counts each value by its bits as a double. When there are too many different ones, it drops as few low bits as
/// will do, which depends on the set of values alone. Sums are exact. A NaN is counted apart, and left out of the rest.
class Distribution {
 public:
  struct Bucket {
    rel::Word value;
    int64_t count;
  };

  Distribution() = default;
  Distribution(rel::ValueKind kind, int64_t most_buckets) : kind_(kind), most_buckets_(most_buckets) {}

  void add(rel::Word value);
  void merge(const Distribution& other);

  rel::ValueKind kind() const { return kind_; }
  int64_t count() const { return count_; }
  int64_t nans() const { return nans_; }
  /// These three are NaN for a float that was never anything else.
  rel::Word min() const { return count_ == 0 ? rel::kCanonicalNan : min_; }
  rel::Word max() const { return count_ == 0 ? rel::kCanonicalNan : max_; }
  double mean() const;
  /// Ascending.
  std::vector<Bucket> buckets() const;
  /// For each of `percents`, which ascend, the least value that so many in a hundred do not exceed.
  std::vector<rel::Word> percentiles(const std::vector<int>& percents) const;
  /// How far a bucket's value may be from those that it stands for, as a share of it.
  double error() const;

  /// Shows every number to `archive`, which writes or reads it.
  template <typename Archive>
  void transfer(Archive& archive) {
    archive(kind_, most_buckets_, dropped_bits_, count_, nans_, min_, max_, sums_, counts_);
  }

 private:
  /// A float's significand is added to the sum for its exponent's group, shifted by the rest of the exponent.
  static constexpr int kExponentsInGroup = 32;

  double order_of(rel::Word value) const;
  rel::Word value_of(uint64_t key) const;
  void widen_to(rel::Word low, rel::Word high);
  void add_float_to_sums(rel::Word bits);
  void drop_bits(int64_t bits);
  void fit();

  rel::ValueKind kind_ = rel::ValueKind::Int;
  int64_t most_buckets_ = 0;
  int64_t dropped_bits_ = 0;
  int64_t count_ = 0;
  int64_t nans_ = 0;
  rel::Word min_ = 0;
  rel::Word max_ = 0;
  std::array<__int128, 256 / kExponentsInGroup> sums_{};  ///< Whatever is not a float uses the first alone.
  boost::unordered_flat_map<uint64_t, int64_t> counts_;
};

/// The number that a word stands for.
double real_of(rel::ValueKind kind, rel::Word value);

}  // namespace relc::play
