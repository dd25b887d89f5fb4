// The binary form of a save.
#include "runtime/engine/lookup.h"
#include "runtime/save/forms.h"
#include "runtime/save/json_reader.h"
#include "runtime/save/saved_schema.h"

namespace rel {
namespace {

/// As in PNG, the first byte and the line ends catch a transfer that took the file for text.
constexpr char kSaveMagic[] = "\x89REL\r\n\x1A\n";
constexpr size_t kSaveMagicBytes = sizeof kSaveMagic - 1;
constexpr size_t kSaveLengthOffset = kSaveMagicBytes + 4;
constexpr size_t kSaveHeaderBytes = kSaveLengthOffset + 8;
constexpr size_t kSaveChecksumBytes = 8;

/// A scalar is stored as its distance from `base`, in `bytes` bytes.
struct SavedWidth {
  uint64_t base;
  size_t bytes;
};

SavedWidth saved_width(const TypeInfo& scalar) {
  if (scalar.kind == ValueKind::Float) return {0, 4};
  if (scalar.kind != ValueKind::Reference && scalar.kind != ValueKind::Fixed) {
    const auto low = static_cast<uint64_t>(scalar.low.get());
    const uint64_t span = static_cast<uint64_t>(scalar.high.get()) - low;
    for (size_t bytes = 1; bytes < 8; bytes *= 2) {
      if (span >> bytes * 8 == 0) return {low, bytes};
    }
  }
  return {0, 8};
}

void store_little_endian(char* bytes_out, uint64_t value, size_t bytes) {
  for (size_t index = 0; index < bytes; ++index) bytes_out[index] = static_cast<char>(value >> index * 8);
}

void put_little_endian(TextBuffer& out, uint64_t value, size_t bytes) {
  if (char* bytes_out = out.extend(bytes)) store_little_endian(bytes_out, value, bytes);
}

void put_saved_variable(TextBuffer& out, const Schema& schema, const ImageVariable& variable) {
  each_scalar(schema, variable.whole(), variable.words, [&](Part scalar) {
    const SavedWidth width = saved_width(*scalar.type);
    const Word word = variable.words[scalar.position()];
    const Word saved = scalar.type->kind == ValueKind::Float ? canonical_float(word) : word;
    put_little_endian(out, static_cast<uint64_t>(saved) - width.base, width.bytes);
    return true;
  });
}

class BinarySaveReader {
 public:
  BinarySaveReader(Chars bytes, WorldImage& image, Problem& problem) : rest_(bytes), image_(image), problem_(problem) {}

  bool read() {
    if (!check_envelope() || !read_schema()) return false;
    image_.next_id = static_cast<Word>(take(8));
    image_.random_state = take(8);
    uint64_t objects = take(8);
    if (!read_row(nullptr)) return false;
    for (; objects > 0 && !overrun_; --objects) {
      if (!read_object()) return false;
    }
    return (!overrun_ && rest_.empty()) || mismatch();
  }

 private:
  bool mismatch() { return problem_.invalid("the save's data does not match its schema"); }

  uint64_t take(size_t bytes) {
    overrun_ = overrun_ || bytes > rest_.size;
    if (overrun_) return 0;
    uint64_t value = 0;
    for (size_t index = bytes; index-- > 0;) value = value << 8 | static_cast<uint8_t>(rest_[index]);
    rest_ = rest_.from(bytes);
    return value;
  }

  bool check_envelope() {
    const Chars whole = rest_;
    if (whole.size < kSaveHeaderBytes + kSaveChecksumBytes) return problem_.invalid("the save is cut short");
    if (!whole.starts_with(kSaveMagic)) return problem_.invalid("the save is damaged: was it copied as text?");
    rest_ = whole.from(kSaveMagicBytes);
    if (!check_save_format(static_cast<Word>(take(4)), problem_)) return false;
    const uint64_t length = take(8);
    if (length != whole.size) {
      return problem_.invalid(length > whole.size ? "the save is cut short" : "the save is damaged", ": it has ",
                              static_cast<Word>(whole.size), " bytes, not ", static_cast<Word>(length));
    }
    const Chars summed = whole.first(whole.size - kSaveChecksumBytes);
    rest_ = whole.from(summed.size);
    if (take(8) != save_checksum(summed)) return problem_.invalid("the save is damaged: its checksum is wrong");
    rest_ = summed.from(kSaveHeaderBytes);
    return true;
  }

  bool read_schema() {
    const auto size = static_cast<size_t>(take(4));
    if (size > rest_.size) return mismatch();
    JsonDocument document(image_.words.allocator());
    const Chars text = rest_.first(size);
    rest_ = rest_.from(size);
    return document.parse(text, problem_) && read_saved_schema(document.root(), image_, problem_);
  }

  bool read_object() {
    const auto id = static_cast<Word>(take(8));
    const uint64_t type = take(4);
    if (type >= static_cast<uint64_t>(image_.schema->object_types.size)) return mismatch();
    if (!image_.objects.push({id, static_cast<int32_t>(type), image_.words.size()})) return problem_.out_of_memory();
    return read_row(&image_.objects.back());
  }

  bool read_row(const ImageObject* object) {
    for (const VariableInfo& info : image_.variables_of(object)) {
      const TypeInfo& type = image_.schema->types[info.type];
      Word* words = image_.add_variable(type, rest_.size, problem_);
      if (words == nullptr) return problem_.status == LoadStatus::Ok && mismatch();
      const bool read = each_scalar(*image_.schema, {&type}, words, [&](Part scalar) {
        const SavedWidth width = saved_width(*scalar.type);
        const Word word = words[scalar.position()] = static_cast<Word>(take(width.bytes) + width.base);
        if (overrun_) return mismatch();
        if (in_range(*scalar.type, word)) return true;
        image_.write_name(problem_.text << '`', image_.variable(object, info), scalar);
        return problem_.invalid("` is out of range");
      });
      if (!read) return false;
    }
    return true;
  }

  Chars rest_;
  bool overrun_ = false;
  WorldImage& image_;
  Problem& problem_;
};

}  // namespace

uint64_t save_checksum(Chars bytes) {
  uint64_t sum = 0xCBF29CE484222325;
  for (const char byte : bytes) sum = (sum ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return sum;
}

bool is_binary_save(Chars bytes) { return bytes[0] == kSaveMagic[0]; }

void write_binary_save(const WorldImage& image, TextBuffer& out) {
  const size_t start = out.size();
  put_little_endian(out << kSaveMagic, static_cast<uint64_t>(save_format(*image.schema)), 4);
  out.repeat('\0', 8 + 4);  // The lengths of the whole and of the schema, once they are known.
  const size_t schema_start = out.size();
  write_saved_schema(out, *image.schema);
  const size_t schema_size = out.size() - schema_start;
  put_little_endian(out, static_cast<uint64_t>(image.next_id), 8);
  put_little_endian(out, image.random_state, 8);
  put_little_endian(out, image.objects.size(), 8);
  image.each_row([&](const ImageObject* object) {
    if (object != nullptr) {
      put_little_endian(out, static_cast<uint64_t>(object->id), 8);
      put_little_endian(out, static_cast<uint64_t>(object->type), 4);
    }
    for (const VariableInfo& info : image.variables_of(object))
      put_saved_variable(out, *image.schema, image.variable(object, info));
    return !out.failed();
  });
  if (out.failed()) return;
  store_little_endian(&out[start + kSaveLengthOffset], out.size() - start + kSaveChecksumBytes, 8);
  store_little_endian(&out[start + kSaveHeaderBytes], schema_size, 4);
  put_little_endian(out, save_checksum(out.view().from(start)), kSaveChecksumBytes);
}

bool read_binary_save(Chars bytes, WorldImage& image, Problem& problem) {
  return BinarySaveReader(bytes, image, problem).read();
}

}  // namespace rel
