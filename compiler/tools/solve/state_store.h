// Every state that a search has found, once each and in the order found, within a limit on memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace relc::play {

/// A state costs its own words, one more for its parent, and 1.25 to 2.5 words of hash table.
class StateStore {
 public:
  /// Where a state is. The first is at 0, so the store is also the queue of a breadth-first search.
  using Offset = uint64_t;
  using State = std::span<const uint64_t>;
  enum class Added : uint8_t { New, Known, Full };

  explicit StateStore(size_t byte_limit) : byte_limit_(byte_limit) {}
  StateStore(const StateStore&) = delete;
  StateStore& operator=(const StateStore&) = delete;
  ~StateStore();

  /// A new state goes to `end()`. After `Full`, the store can only be read.
  Added add(State state, Offset parent);

  /// Valid until the next `add`.
  State state(Offset offset) const { return {states_ + offset + 1, states_[offset] >> kOffsetBits}; }
  Offset parent(Offset offset) const { return states_[offset] & kOffsetMask; }
  Offset after(Offset offset) const { return offset + 1 + state(offset).size(); }
  Offset end() const { return used_; }
  size_t bytes() const { return (used_ + table_size_) * sizeof(uint64_t); }

 private:
  // A stored state's first word and a table entry both keep an offset in their low bits. Above it, the one has the
  // state's length and the other some bits of its hash.
  static constexpr int kOffsetBits = 36;
  static constexpr uint64_t kOffsetMask = (uint64_t{1} << kOffsetBits) - 1;

  uint64_t& find_entry(State state, uint64_t hash) const;
  bool grow_table();
  bool reserve(size_t words);

  size_t byte_limit_;
  uint64_t* states_ = nullptr;
  size_t used_ = 0;
  size_t capacity_ = 0;
  uint64_t* table_ = nullptr;  ///< Open addressing; 0 is a free entry.
  size_t table_size_ = 0;
  size_t count_ = 0;
};

}  // namespace relc::play
