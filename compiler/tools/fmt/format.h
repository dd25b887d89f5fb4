// The formatter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"

namespace relc {

/// The file in the one style; or nothing, after a report, if it does not parse.
std::optional<std::string> format_source(const SourceSet& sources, int32_t file, Diagnostics& diagnostics);

}  // namespace relc
