// Fuzzes the loader of JSON saves.
#include "test/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  relc::fuzz::load_save(relc::fuzz::as_text(data, size));
  return 0;
}
