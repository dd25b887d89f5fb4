// The rule that tells make or Ninja which source files an output depends on.
#pragma once

#include <string>

#include "compiler/base/source.h"

namespace relc {

/// The text of `depfile`. A source file whose path the two tools cannot both read is named by a symbolic link that this
/// makes beside the depfile; failing that, it warns.
std::string dependency_rule(const std::string& depfile, const std::string& target, const SourceSet& sources);

}  // namespace relc
