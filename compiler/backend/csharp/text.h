// Names, strings and comments in C#.
#pragma once

#include <string>
#include <string_view>

namespace relc {

/// `hit_points` gives `HitPoints`. No keyword starts with a capital.
std::string pascal_case(std::string_view name);
/// `hit_points` gives `@hitPoints`.
std::string csharp_local(std::string_view name);
std::string csharp_string(std::string_view text);
/// Empty for no text.
std::string csharp_summary(std::string_view text, std::string_view indent);

}  // namespace relc
