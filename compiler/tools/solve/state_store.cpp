// Both blocks come from the C allocator, which grows a large block without copying it and fails without throwing.
#include "compiler/tools/solve/state_store.h"

#include <algorithm>
#include <cstdlib>

#include "runtime/engine/world_hash.h"

namespace relc::play {
namespace {

constexpr size_t kFirstBlockWords = 256;

/// The top bit is set, so that no table entry is 0.
uint64_t hash_state(StateStore::State state) {
  uint64_t hash = 0;
  for (const uint64_t word : state) hash = rel::mix_bits(hash + rel::kGoldenGamma + word);
  return hash | uint64_t{1} << 63;
}

}  // namespace

StateStore::~StateStore() {
  std::free(states_);
  std::free(table_);
}

StateStore::Added StateStore::add(State state, Offset parent) {
  if (count_ * 5 >= table_size_ * 4 && !grow_table()) return Added::Full;
  const uint64_t hash = hash_state(state);
  uint64_t& entry = find_entry(state, hash);
  if (entry != 0) return Added::Known;
  if (state.size() >> (64 - kOffsetBits) != 0 || !reserve(1 + state.size())) return Added::Full;
  entry = (hash & ~kOffsetMask) | used_;
  states_[used_] = state.size() << kOffsetBits | parent;
  std::copy(state.begin(), state.end(), states_ + used_ + 1);
  used_ += 1 + state.size();
  ++count_;
  return Added::New;
}

uint64_t& StateStore::find_entry(State state, uint64_t hash) const {
  for (size_t index = hash;; ++index) {
    uint64_t& entry = table_[index & (table_size_ - 1)];
    if (entry == 0) return entry;
    if ((entry ^ hash) > kOffsetMask) continue;
    const State known = this->state(entry & kOffsetMask);
    if (std::equal(known.begin(), known.end(), state.begin(), state.end())) return entry;
  }
}

bool StateStore::grow_table() {
  const size_t size = std::max(table_size_ * 2, kFirstBlockWords);
  if ((used_ + size) * sizeof(uint64_t) > byte_limit_) return false;
  // The new table is filled from the states, so the old one need not be there beside it.
  std::free(table_);
  table_ = static_cast<uint64_t*>(std::calloc(size, sizeof(uint64_t)));
  if (table_ == nullptr) return false;
  table_size_ = size;
  for (Offset offset = 0; offset < used_; offset = after(offset)) {
    const uint64_t hash = hash_state(state(offset));
    find_entry(state(offset), hash) = (hash & ~kOffsetMask) | offset;
  }
  return true;
}

bool StateStore::reserve(size_t words) {
  if (bytes() + words * sizeof(uint64_t) > byte_limit_ || used_ + words > kOffsetMask) return false;
  if (used_ + words <= capacity_) return true;
  const size_t capacity = used_ + words + std::max(used_ / 4, kFirstBlockWords);
  void* block = std::realloc(states_, capacity * sizeof(uint64_t));
  if (block == nullptr) return false;
  states_ = static_cast<uint64_t*>(block);
  capacity_ = capacity;
  return true;
}

}  // namespace relc::play
