// The C library's memory, in huge pages where Linux has them: filling a large column costs less than its faults in
// small pages do.
#include "runtime/engine/allocator.h"

#include <stdlib.h>

#if defined(__linux__) && !defined(REL_PORTABLE)
#include <sys/mman.h>
#endif

namespace rel {

#if defined(MADV_HUGEPAGE) && !defined(REL_PORTABLE)

namespace {

constexpr size_t kHugePage = size_t{2} << 20;

/// Only about whole huge pages, so that a block never holds more memory than its size.
void advise_on_pages(void* block, size_t size, int advice) { madvise(block, size - size % kHugePage, advice); }

}  // namespace

void* allocate_by_default(void* /*user*/, size_t size) {
  if (size < kHugePage) return malloc(size);
  void* block = nullptr;
  if (posix_memalign(&block, kHugePage, size) != 0) return nullptr;
  advise_on_pages(block, size, MADV_HUGEPAGE);
  return block;
}

void release_by_default(void* /*user*/, void* block, size_t size) {
  // Or the kernel would go on filling that part of the host's heap.
  if (size >= kHugePage) advise_on_pages(block, size, MADV_NOHUGEPAGE);
  free(block);
}

#else

void* allocate_by_default(void* /*user*/, size_t size) { return malloc(size); }
void release_by_default(void* /*user*/, void* block, size_t /*size*/) { free(block); }

#endif

}  // namespace rel
