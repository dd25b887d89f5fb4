// Keeps names clear of keywords, macros and each other, and text inside its comment.
#include "compiler/backend/bindings/names.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "runtime/engine/chars.h"

namespace relc {
namespace {

/// Keywords of C and C++, and the lower-case macros of common headers and compilers.
constexpr std::string_view kReservedInC =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class co_await co_return "
    "co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default delete do "
    "double dynamic_cast else emit enum errno explicit export extern false far float for foreach forever friend goto "
    "i386 if imaginary inline int interface isfinite isinf isnan linux long major max memcpy min minor mips mutable "
    "namespace near new noexcept noreturn not not_eq nullptr offsetof operator or or_eq private protected public "
    "register reinterpret_cast requires restrict return setjmp short signals signbit signed sizeof slots small static "
    "static_assert static_cast stderr stdin stdout struct sun switch template this thread_local throw true try typedef "
    "typeid typename typeof typeof_unqual union unix unsigned using va_arg va_copy va_end va_start virtual void "
    "volatile while xor xor_eq rel_code rel_column rel_element rel_error rel_fixed rel_format rel_id rel_mode rel_move "
    "rel_options rel_output rel_status rel_word ";

bool is_reserved_in_c(std::string_view name) {
  return name.ends_with("_t") || kReservedInC.find(concat(' ', name, ' ')) != std::string_view::npos;
}

bool is_lower_case(char c) { return c >= 'a' && c <= 'z'; }

/// Whether a control of text direction starts here. Compilers warn of those, because they can disguise code.
bool starts_with_direction_control(std::string_view text) {
  if (text.size() < 3) return false;
  const std::string_view three = text.substr(0, 3);
  return (three >= "\u202A" && three <= "\u202E") || (three >= "\u2066" && three <= "\u2069");
}

std::string comment_line(std::string_view line) {
  std::string out;
  for (size_t at = 0; at < line.size(); ++at) {
    if (starts_with_direction_control(line.substr(at))) {
      at += 2;
      continue;
    }
    const char c = static_cast<unsigned char>(line[at]) < ' ' ? ' ' : line[at];
    const char last = out.empty() ? ' ' : out.back();
    if ((last == '*' && c == '/') || (last == '/' && c == '*') || (last == '?' && c == '?')) out += ' ';
    out += c;
  }
  while (out.ends_with(' ')) out.pop_back();
  return with_safe_end(out);
}

}  // namespace

bool is_valid_prefix(std::string_view prefix) {
  const bool is_name =
      !prefix.empty() && rel::is_name_start(prefix[0]) && std::ranges::all_of(prefix, rel::is_name_part);
  return is_name && prefix != "rel_api";  // The runtime's own functions start with that.
}

std::string prefix_from_stem(std::string_view stem) {
  std::string prefix;
  for (const char c : stem) {
    if (rel::is_name_part(c)) {
      prefix += c;
    } else if (!prefix.empty() && prefix.back() != '_') {
      prefix += '_';
    }
  }
  if (prefix.empty()) return "game";
  return is_valid_prefix(prefix) ? prefix : "game_" + prefix;
}

bool NameScope::is_taken(const std::string& name) const {
  return taken_.contains(name) || (outer_ != nullptr && outer_->is_taken(name));
}

std::string with_safe_end(std::string line) {
  // Under a code page of two-byte letters, the last byte of a UTF-8 one takes the next with it.
  if (!line.empty() && static_cast<unsigned char>(line.back()) >= 0x80) return line + " .";
  return line.ends_with('\\') || line.ends_with("?\?/") ? line + " ." : line;
}

std::string NameScope::claim(const std::string& wanted) {
  std::string name = wanted;
  for (int number = 2; is_taken(name) || is_reserved_in_c(name); ++number) name = concat(wanted, '_', number);
  taken_.insert(name);
  return name;
}

std::string NameScope::claim_bare(std::string_view wanted) {
  if (wanted.starts_with('_')) return claim(concat('u', wanted));
  const bool is_risky = is_reserved_in_c(wanted) || std::ranges::none_of(wanted, is_lower_case);
  return claim(concat(wanted, is_risky ? "_" : ""));
}

std::string NameScope::claim_apart(std::string wanted) {
  while (is_taken(wanted)) wanted += '_';
  taken_.insert(wanted);
  return wanted;
}

void NameScope::reserve(std::string_view names) {
  for (const std::string_view name : split(names, ' ')) taken_.emplace(name);
}

std::string c_string(std::string_view text) {
  std::string out = "\"";
  for (const unsigned char byte : text) {
    const bool is_plain = byte == ' ' || byte == '.' || byte == '/' || rel::is_name_part(static_cast<char>(byte));
    is_plain ? append(out, static_cast<char>(byte)) : append(out, '\\', byte / 64, byte / 8 % 8, byte % 8);
  }
  return out + '"';
}

std::string c_comment(std::string_view text, std::string_view indent) {
  if (trim(text).empty()) return "";
  return concat(indent, "/* ", join(split(trim(text), '\n'), concat('\n', indent, " * "), comment_line), " */\n");
}

}  // namespace relc
