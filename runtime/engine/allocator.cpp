// The C library's memory, in huge pages where Linux has them.
#include "runtime/engine/allocator.h"

#if defined(__linux__) && !defined(REL_PORTABLE)
#include <sys/mman.h>
#endif

namespace rel {

void* allocate_by_default(void* /*user*/, size_t size) {
#if defined(MADV_HUGEPAGE) && !defined(REL_PORTABLE)
  // Filling a large column costs less than its faults in small pages do. Only whole huge pages are asked for, so a
  // block never holds more memory than its size.
  constexpr size_t kHugePage = size_t{2} << 20;
  void* block = nullptr;
  if (size >= kHugePage && posix_memalign(&block, kHugePage, size) == 0) {
    madvise(block, size - size % kHugePage, MADV_HUGEPAGE);
    return block;
  }
#endif
  return malloc(size);
}

}  // namespace rel
