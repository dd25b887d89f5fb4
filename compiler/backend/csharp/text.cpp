// C# also ends a line at U+0085, U+2028 and U+2029, so all but ASCII is escaped.
#include "compiler/backend/csharp/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>

#include <algorithm>

#include "compiler/base/text.h"

namespace relc {

std::string pascal_case(std::string_view name) {
  std::string out;
  const bool is_shouted = std::ranges::none_of(name, llvm::isLower);
  bool starts_word = true;
  for (const char letter : name) {
    if (llvm::isAlnum(letter)) out += starts_word ? llvm::toUpper(letter) : is_shouted ? llvm::toLower(letter) : letter;
    starts_word = !llvm::isAlnum(letter);
  }
  return out.empty() || llvm::isDigit(out[0]) ? 'X' + out : out;
}

std::string csharp_local(std::string_view name) {
  std::string out = pascal_case(name);
  out[0] = llvm::toLower(out[0]);
  return '@' + out;
}

std::string csharp_string(std::string_view text) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string out = "\"";
  for (const llvm::UTF16 unit : units) {
    const bool is_plain = unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\';
    out += is_plain ? std::string(1, static_cast<char>(unit)) : llvm::formatv("\\u{0:X-4}", unit).str();
  }
  return out + '"';
}

std::string csharp_summary(std::string_view text, std::string_view indent) {
  if (trim(text).empty()) return "";
  std::wstring letters;
  llvm::ConvertUTF8toWide(trim(text), letters);
  std::string out;
  for (const wchar_t letter : letters) {
    if (letter == '\n') {
      append(out, '\n', indent, "/// ");
    } else if (letter > '~' || letter == '<' || letter == '>' || letter == '&') {
      append(out, "&#", static_cast<int32_t>(letter), ';');
    } else {
      out += letter < ' ' ? ' ' : static_cast<char>(letter);
    }
  }
  return concat(indent, "/// <summary>", out, "</summary>\n");
}

}  // namespace relc
