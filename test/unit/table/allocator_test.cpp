// The default allocator's advice about huge pages stays inside its own mappings.
#include "runtime/engine/allocator.h"

#include <gtest/gtest.h>
#include <malloc.h>

#include <cstring>
#include <fstream>
#include <string>

namespace rel {
namespace {

/// How many of the process's mappings have advice for or against huge pages.
int advised_mappings() {
  std::ifstream mappings("/proc/self/smaps");
  int count = 0;
  for (std::string line; std::getline(mappings, line);) {
    const bool is_advised = line.find(" hg") != std::string::npos || line.find(" nh") != std::string::npos;
    count += line.starts_with("VmFlags:") && is_advised ? 1 : 0;
  }
  return count;
}

TEST(DefaultAllocator, LeavesNoAdviceBehind) {
  constexpr size_t kSize = (size_t{5} << 20) + 1;
  mallopt(M_MMAP_THRESHOLD, 2 * kSize);  // Blocks of this size now come from the heap, as they do in a long-lived host.
  mallopt(M_TRIM_THRESHOLD, 4 * kSize);
  const int before = advised_mappings();
  void* block = allocate_by_default(nullptr, kSize);
  ASSERT_NE(block, nullptr);
  memset(block, 1, kSize);
  release_by_default(nullptr, block, kSize);
  EXPECT_EQ(advised_mappings(), before);
  EXPECT_EQ(allocate_by_default(nullptr, SIZE_MAX - 1), nullptr);
}

}  // namespace
}  // namespace rel
