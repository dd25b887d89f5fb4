// A world whose runtime functions a test calls by hand, as generated code would.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

#include "compiler/driver/front.h"
#include "compiler/schema/schema.h"
#include "runtime/table/intrinsics.h"
#include "runtime/table/table_engine.h"

namespace rel {

/// Declarations, with an index by each key, and in a relation of three or more by each two neighbours.
class TestRules {
 public:
  explicit TestRules(const std::string& source)
      : block_(relc::build_schema(*relc::compile_text("test.rel", source).program)) {}

  const Rules& rules() const { return rules_; }

 private:
  static std::vector<uint8_t> indexes_of(const Schema& schema) {
    std::vector<uint8_t> bytes;
    for (const StructInfo& type : schema.object_types) {
      const auto add = [&](int32_t first, int32_t last) {
        bytes.push_back(1);
        for (int32_t key = 0; key < type.keys; ++key) bytes.push_back(first <= key && key <= last ? 1 : 0);
      };
      for (int32_t key = 0; key < type.keys; ++key) add(key, key);
      for (int32_t key = 1; type.keys > 2 && key < type.keys; ++key) add(key - 1, key);
      bytes.push_back(0);
    }
    return bytes;
  }

  relc::DataBlock block_;
  std::vector<uint8_t> indexes_ = indexes_of(block_.root<Schema>());
  std::vector<uint8_t> erasable_ = std::vector<uint8_t>(100, 1);
  Rules rules_ = {&block_.root<Schema>(), indexes_.data(), erasable_.data(), nullptr, nullptr};
};

/// Counts, fails on request, and expects everything back.
struct TestAllocator {
  std::function<bool()> fails = [] { return false; };
  int64_t calls = 0;
  size_t bytes = 0;
  size_t peak = 0;

  ~TestAllocator() { EXPECT_EQ(bytes, 0U); }

  Allocator allocator() {
    return {[](void* user, size_t size) -> void* {
              auto& self = *static_cast<TestAllocator*>(user);
              ++self.calls;
              if (self.fails()) return nullptr;
              self.bytes += size;
              self.peak = std::max(self.peak, self.bytes);
              return memset(malloc(size), 0xAB, size);
            },
            [](void* user, void* block, size_t size) {
              static_cast<TestAllocator*>(user)->bytes -= size;
              free(block);
            },
            this};
  }
};

class TestWorld {
 public:
  explicit TestWorld(const TestRules& rules, size_t memory_cap = 0)
      : world_(make_world(rules.rules(), {memory.allocator(), memory_cap})) {}
  TestWorld(const TestWorld&) = delete;
  ~TestWorld() { engine().destroy(); }

  operator World*() const { return world_; }
  Engine& engine() const { return engine_of(world_); }
  const Schema& schema() const { return engine().schema(); }

  size_t depth() const { return depth_; }
  void begin() {
    if (depth_ == 0) rel_enter(world_);
    rel_begin(world_, savepoints_.at(depth_++).data(), globals(), kKept);
  }
  void commit() { rel_commit(world_, savepoints_[--depth_].data()); }
  /// Back to when `depth` savepoints were open.
  void rollback(size_t depth) {
    depth_ = depth;
    rel_rollback(world_, savepoints_[depth_].data(), globals(), kKept);
  }

  char* globals() const {
    const int64_t bytes = lay_out_globals(schema(), [](const GlobalLeaf&) {}).bytes;
    return static_cast<char*>(rel_globals(world_, world_->columns, bytes));
  }
  int32_t column(int32_t table, int32_t field) const {
    int32_t column = -1;
    const auto ignore = [](const auto&...) {};
    const auto note = [&](const LeafColumns& leaf) {
      column = leaf.table == table && leaf.leaf == field ? leaf.column : column;
    };
    lay_out_columns(schema(), world_->rules->indexes, ignore, note, ignore);
    return column;
  }
  template <typename T>
  T* values(int64_t column) const {
    return static_cast<T*>(rel_column(world_, column));
  }
  Word id_at(int32_t table, int64_t row) const { return table_at(world_, table).ids[row]; }

  TestAllocator memory;

 private:
  /// Every test declares an `int` global first.
  static constexpr int64_t kKept = 8;

  World* world_;
  std::array<std::array<int64_t, (kSavepointBytes + kKept) / 8>, 8> savepoints_{};
  size_t depth_ = 0;
};

}  // namespace rel
