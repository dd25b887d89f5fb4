// The three forms of the report.
#pragma once

#include <string>
#include <string_view>

#include "compiler/tools/analyze/economy.h"

namespace relc::analyze {

std::string economy_text(const Economy& economy);
std::string economy_json(const Economy& economy);
std::string economy_page(const Economy& economy, std::string_view file_name);

}  // namespace relc::analyze
