// Between the standard library's strings and the runtime's.
#pragma once

#include <string>
#include <string_view>

#include "runtime/engine/chars.h"
#include "runtime/text/text_buffer.h"

namespace relc {

inline rel::Chars to_chars(std::string_view text) { return {text.data(), text.size()}; }

inline std::string_view view_of(rel::Chars text) { return {text.data, text.size}; }

inline std::string to_string(const rel::TextBuffer& text) { return {text.begin(), text.end()}; }

}  // namespace relc
