// Fuzzes the loader of binary saves: as they come, and with the length and checksum mended so that it reads on.
#include "test/fuzz/harness.h"

namespace {

// The envelope, as docs/saves.md gives it.
constexpr size_t kLengthOffset = 12;
constexpr size_t kNumberBytes = 8;

void put_number(std::string& bytes, size_t offset, uint64_t number) {
  for (size_t i = 0; i < kNumberBytes; ++i) bytes[offset + i] = static_cast<char>(number >> 8 * i);
}

void mend_envelope(std::string& bytes) {
  put_number(bytes, kLengthOffset, bytes.size());
  const size_t summed = bytes.size() - kNumberBytes;
  uint64_t sum = 0xCBF29CE484222325;
  for (size_t i = 0; i < summed; ++i) sum = (sum ^ static_cast<uint8_t>(bytes[i])) * 0x100000001B3;
  put_number(bytes, summed, sum);
}

}  // namespace

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string bytes = relc::fuzz::as_text(data, size);
  relc::fuzz::load_save(bytes);
  if (size < kLengthOffset + 2 * kNumberBytes) return 0;
  mend_envelope(bytes);
  relc::fuzz::load_save(bytes);
  return 0;
}
