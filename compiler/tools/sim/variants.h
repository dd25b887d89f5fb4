// The rules with one constant changed, for `--set`.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/sema/program.h"

namespace relc::play {

struct Variant {
  std::string constant;
  std::string value;
  std::shared_ptr<const Program> program;
};

/// `setting` is `NAME=A,B,C`, or empty for the rules as they are. If they have an error, it is reported and there is
/// none.
std::vector<Variant> compile_variants(const std::string& path, const std::string& setting);

}  // namespace relc::play
