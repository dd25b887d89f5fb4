// Numbers and tables for people to read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace relc::play {

/// With commas: `1,662,623`.
std::string grouped(int64_t count);
/// With commas and a noun: `1 state`, `5,478 states`.
std::string grouped(int64_t count, const std::string& noun);

/// A line for each row. The first column is aligned left, and the others right.
std::string aligned(const std::vector<std::vector<std::string>>& rows);

}  // namespace relc::play
