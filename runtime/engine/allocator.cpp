// The default allocator. On Linux a large block is a mapping of its own, in huge pages: faults in small pages would
// cost more than filling a large column does. The host's heap never gets that advice.
#include "runtime/engine/allocator.h"

#include <stdint.h>
#include <stdlib.h>

#if defined(__linux__) && !defined(REL_PORTABLE)
#include <sys/mman.h>
#endif

namespace rel {

#if defined(MADV_HUGEPAGE) && !defined(REL_PORTABLE)

namespace {

constexpr size_t kHugePage = size_t{2} << 20;

size_t whole_huge_pages(size_t size) { return (size + kHugePage - 1) / kHugePage * kHugePage; }

}  // namespace

void* allocate_by_default(void* /*user*/, size_t size) {
  if (size < kHugePage) return malloc(size);
  if (size > SIZE_MAX - 2 * kHugePage) return nullptr;
  const size_t length = whole_huge_pages(size);
  void* mapping = mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  // A huge page must be aligned, so the mapping has one to spare, which is cut off its two ends.
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t lead = whole_huge_pages(address) - address;
  char* block = static_cast<char*>(mapping) + lead;
  if (lead != 0) munmap(mapping, lead);
  munmap(block + length, kHugePage - lead);
  // The last page is huge only if the block fills half of it, which bounds the waste.
  madvise(block, (size + kHugePage / 2) / kHugePage * kHugePage, MADV_HUGEPAGE);
  return block;
}

void release_by_default(void* /*user*/, void* block, size_t size) {
  if (size < kHugePage) return free(block);
  munmap(block, whole_huge_pages(size));
}

#else

void* allocate_by_default(void* /*user*/, size_t size) { return malloc(size); }
void release_by_default(void* /*user*/, void* block, size_t /*size*/) { free(block); }

#endif

}  // namespace rel
