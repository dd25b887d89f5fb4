// The style sheets and scripts of this folder, as built into relc.
#pragma once

#include <string_view>

namespace relc {

/// `name` is a path from this folder, such as "theme.css".
std::string_view web_asset(std::string_view name);

}  // namespace relc
