// Lays out a position-independent block: 32-bit numbers, then text, linked by `rel::List` distances.
#include "compiler/schema/block_writer.h"

#include <cstring>

namespace relc {
namespace {

constexpr size_t kNumberBytes = sizeof(int32_t);

}  // namespace

DataBlock::DataBlock(std::vector<int32_t> numbers, std::string text)
    : numbers_(std::move(numbers)), text_(std::move(text)), image_(numbers_) {
  image_.resize(numbers_.size() + (text_.size() + kNumberBytes - 1) / kNumberBytes);
  std::memcpy(image_.data() + numbers_.size(), text_.data(), text_.size());
}

BlockWriter::Cursor& BlockWriter::Cursor::word(rel::Word value) { return number(value).number(value >> 32); }

BlockWriter::Cursor& BlockWriter::Cursor::string(std::string_view text) {
  const auto [known, is_new] = writer_->text_offsets_.emplace(text, writer_->text_.size());
  if (is_new) writer_->text_.append(text).push_back('\0');
  writer_->string_links_.push_back(next_);
  return number(known->second).number(text.size());
}

BlockWriter::Cursor BlockWriter::Cursor::postpone_list() {
  const Cursor postponed = *this;
  number(0).number(0);
  return postponed;
}

BlockWriter::Cursor BlockWriter::Cursor::open_list(size_t count, size_t item_bytes) {
  const Cursor first = writer_->reserve(count * item_bytes);
  number((first.next_ - next_) * kNumberBytes).number(count);
  return first;
}

BlockWriter::Cursor BlockWriter::reserve(size_t bytes) {
  const Cursor first(this, numbers_.size());
  numbers_.resize(numbers_.size() + bytes / kNumberBytes);
  return first;
}

DataBlock BlockWriter::finish() {
  for (const size_t link : string_links_) {
    numbers_[link] += static_cast<int32_t>((numbers_.size() - link) * kNumberBytes);
  }
  return {std::move(numbers_), std::move(text_)};
}

}  // namespace relc
