// Code points in UTF-8 text.
#include "compiler/base/utf8.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Unicode.h>

#include <algorithm>
#include <cstdio>

#include "compiler/base/text.h"

namespace relc {
namespace {

bool within(char32_t code, char32_t first, char32_t last) { return code >= first && code <= last; }

}  // namespace

char32_t take_code_point(std::string_view& text) {
  const auto* start = reinterpret_cast<const llvm::UTF8*>(text.data());
  const llvm::UTF8* next = start;
  llvm::UTF32 code = 0;
  const bool is_valid =
      llvm::convertUTF8Sequence(&next, start + text.size(), &code, llvm::strictConversion) == llvm::conversionOK;
  text.remove_prefix(is_valid ? next - start : 1);
  return is_valid ? code : kInvalidCodePoint;
}

size_t count_code_points(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), is_continuation_byte);
}

size_t find_invalid_utf8(std::string_view text) {
  size_t offset = 0;
  return llvm::json::isUTF8(text, &offset) ? std::string_view::npos : offset;
}

std::string describe_code_point(std::string_view text) {
  std::string_view rest = text;
  const char32_t code = take_code_point(rest);
  char number[16];
  std::snprintf(number, sizeof number, "U+%04X", static_cast<unsigned>(code));
  if (is_unprintable(code) || code == 0xA0 || code == 0x202F || code == 0x3000) return number;
  return code < 0x80 ? concat('`', text, '`') : concat('`', text, "` (", number, ')');
}

bool is_unprintable(char32_t code) {
  return code < 0x20 || within(code, 0x7F, 0x9F) || code == 0x200B || within(code, 0x202A, 0x202E) ||
         within(code, 0x2066, 0x2069) || code == 0xFEFF || code == kInvalidCodePoint;
}

int display_width(std::string_view letter) {
  const int width = llvm::sys::unicode::columnWidthUTF8(letter);
  if (width >= 0) return width;
  // LLVM gives no width to joiners, which take no room, or to unassigned code points, which are shown as a box.
  return llvm::sys::unicode::isFormatting(static_cast<int>(take_code_point(letter))) ? 0 : 1;
}

}  // namespace relc
