// A part is a line that names the format, a checksum, and the shard and tally as little-endian 64-bit numbers.
#include "compiler/tools/sim/part.h"

#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <type_traits>

#include "compiler/base/files.h"
#include "compiler/base/text.h"
#include "compiler/tools/play/error.h"

namespace relc::play {
namespace {

constexpr std::string_view kPartHeading = "relc sim part 2\n";

using Counts = boost::unordered_flat_map<uint64_t, int64_t>;

/// Takes values apart into numbers. `Derived::number` writes or reads one, and `Derived::length` a count of them.
template <typename Derived>
class Archive {
 public:
  template <typename... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

 private:
  friend Derived;
  Archive() = default;

  Derived& self() { return static_cast<Derived&>(*this); }

  template <typename Value>
  void transfer(Value& value) {
    if constexpr (std::is_class_v<Value>) {
      if constexpr (requires { value.resize(0); }) value.resize(self().length(value.size()));
      if constexpr (requires { value.begin(); }) {
        for (auto& item : value) transfer(item);
      } else {
        value.transfer(*this);
      }
    } else {
      value = static_cast<Value>(self().number(static_cast<uint64_t>(value)));
    }
  }

  void transfer(__int128& value) {
    auto high = static_cast<int64_t>(value >> 64);
    auto low = static_cast<uint64_t>(value);
    (*this)(high, low);
    value = __int128{high} << 64 | low;
  }

  /// In order of key, so that a part's bytes do not depend on `--jobs`.
  void transfer(Counts& counts) {
    std::vector<std::array<uint64_t, 2>> pairs;
    for (const auto& [key, count] : counts) pairs.push_back({key, static_cast<uint64_t>(count)});
    std::sort(pairs.begin(), pairs.end());
    transfer(pairs);
    for (const auto& [key, count] : pairs) counts[key] = static_cast<int64_t>(count);
  }
};

struct PartWriter : Archive<PartWriter> {
  uint64_t number(uint64_t value) {
    for (int shift = 0; shift < 64; shift += 8) bytes += static_cast<char>(value >> shift);
    return value;
  }
  size_t length(size_t size) { return number(size); }

  std::string bytes;
};

/// Past its end it reads zeros.
struct PartReader : Archive<PartReader> {
  explicit PartReader(std::string_view bytes) : rest(bytes) {}

  uint64_t number(uint64_t /*old_value*/ = 0) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && !rest.empty(); shift += 8) {
      value |= uint64_t{static_cast<unsigned char>(rest.front())} << shift;
      rest.remove_prefix(1);
    }
    return value;
  }
  size_t length(size_t /*old_size*/) { return std::min<uint64_t>(number(), rest.size() / sizeof(uint64_t)); }

  std::string_view rest;
};

std::vector<Tally> read_part(const std::string& path, Shard& shard) {
  const FileContents file = read_file(path);
  if (!file.ok()) throw PlayError{concat("cannot read ", path, ": ", file.error)};
  if (!file.text.starts_with(kPartHeading))
    throw PlayError{
        concat(path, " is not a part that `relc sim -o` wrote",
               file.text.starts_with(kPartHeading.substr(0, kPartHeading.size() - 2)) ? " in this version" : "")};
  PartReader reader(std::string_view(file.text).substr(kPartHeading.size()));
  const uint64_t checksum = reader.number();
  if (checksum != llvm::xxh3_64bits(reader.rest)) throw PlayError{concat(path, " is cut short or damaged")};
  std::vector<Tally> tallies;
  reader(shard.index, shard.count, tallies);
  return tallies;
}

std::string shard_name(Shard shard) { return concat(shard.index == 0 ? shard.count : shard.index, '/', shard.count); }

}  // namespace

std::string encode_part(Shard shard, std::vector<Tally> tallies) {
  PartWriter body;
  body(shard.index, shard.count, tallies);
  PartWriter checksum;
  checksum.number(llvm::xxh3_64bits(body.bytes));
  return concat(kPartHeading, checksum.bytes, body.bytes);
}

std::vector<Tally> merge_parts(const std::vector<std::string>& paths) {
  const auto are_alike = [](const Tally& a, const Tally& b) {
    return a.experiment == b.experiment && a.series.size() == b.series.size() && a.seats.size() == b.seats.size() &&
           a.moves.size() == b.moves.size();
  };
  Shard first;
  std::vector<Tally> whole = read_part(paths.front(), first);
  std::map<int64_t, std::string> seen = {{first.index, paths.front()}};
  for (size_t index = 1; index < paths.size(); ++index) {
    Shard shard;
    const std::vector<Tally> part = read_part(paths[index], shard);
    if (shard.count != first.count || !std::ranges::equal(part, whole, are_alike)) {
      throw PlayError{
          concat(paths[index], " and ", paths.front(), " come from different rules, options or shard counts")};
    }
    if (const auto [known, is_new] = seen.emplace(shard.index, paths[index]); !is_new) {
      throw PlayError{concat(paths[index], " and ", known->second, " are both shard ", shard_name(shard))};
    }
    for (size_t value = 0; value < whole.size(); ++value) whole[value].merge(part[value]);
  }
  for (int64_t index = 0; index < first.count; ++index) {
    if (!seen.contains(index)) throw PlayError{concat("shard ", shard_name({index, first.count}), " is missing")};
  }
  return whole;
}

}  // namespace relc::play
