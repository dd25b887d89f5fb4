// The envelope of a delta: each word as a zigzag LEB128 number, between a mark and a checksum.
#include "runtime/api/delta.h"
#include "runtime/save/forms.h"

namespace rel {
namespace {

constexpr char kDeltaMagic[] = "\x8ARD1";
constexpr size_t kDeltaMagicBytes = sizeof kDeltaMagic - 1;

}  // namespace

void seal_delta(const Buffer<Word>& words, TextBuffer& out) {
  out << kDeltaMagic;
  for (const Word word : words) {
    uint64_t bits = static_cast<uint64_t>(word) << 1 ^ (word < 0 ? UINT64_MAX : 0);
    for (; bits >= 0x80; bits >>= 7) out << static_cast<char>(bits | 0x80);
    out << static_cast<char>(bits);
  }
  const uint64_t sum = save_checksum(out.view());
  for (int shift = 0; shift < 64; shift += 8) out << static_cast<char>(sum >> shift);
}

bool is_delta(Chars bytes) { return bytes.starts_with(kDeltaMagic); }

bool open_delta(Chars bytes, Buffer<Word>& words, Problem& problem) {
  if (bytes.size < kDeltaMagicBytes + sizeof(uint64_t)) return problem.invalid("the delta is cut short");
  const Chars summed = bytes.first(bytes.size - sizeof(uint64_t));
  uint64_t sum = 0;
  for (size_t at = bytes.size; at-- > summed.size;) sum = sum << 8 | static_cast<uint8_t>(bytes[at]);
  if (sum != save_checksum(summed)) return problem.invalid("the delta is damaged: its checksum is wrong");
  words.clear();
  uint64_t bits = 0;
  int shift = 0;
  for (const char byte : summed.from(kDeltaMagicBytes)) {
    if (shift >= 64) break;
    bits |= static_cast<uint64_t>(byte & 0x7F) << shift;
    shift += 7;
    if ((byte & 0x80) != 0) continue;
    words.push(static_cast<Word>(bits >> 1 ^ (0 - (bits & 1))));
    bits = 0;
    shift = 0;
  }
  if (words.failed()) return problem.out_of_memory();
  return shift == 0 || problem.invalid("the delta is damaged: a number has no end");
}

}  // namespace rel
