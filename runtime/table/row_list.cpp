// Lists the rows that a sifting loop has flagged.
#include "runtime/table/row_list.h"

#include "runtime/table/rows.h"

namespace rel {

REL_FUNCTION int64_t rel_list_flagged(World* /*world*/, const void* flags, int64_t rows, void* out) {
  auto* end = static_cast<uint16_t*>(out);
  for (int64_t row = 0; row < rows; row += kPageSpan) {
    end = list_bits(bits_of_flags(static_cast<const uint8_t*>(flags) + row, least_of(kPageSpan, rows - row)), row, end);
  }
  return end - static_cast<uint16_t*>(out);
}

}  // namespace rel
