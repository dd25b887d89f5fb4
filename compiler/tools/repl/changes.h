// The note of which slots a line changed.
#pragma once

#include <string>
#include <string_view>

namespace relc::repl {

/// An indented line for each of the first few differences between two binary saves.
std::string describe_changes(std::string_view before, std::string_view after);

}  // namespace relc::repl
