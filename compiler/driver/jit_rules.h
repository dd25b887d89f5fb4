// Rules that are compiled into this process, each entry point when it is first called.
#pragma once

#include <memory>

#include "compiler/driver/rules.h"

namespace relc {

std::unique_ptr<Rules> load_jit_rules(std::shared_ptr<const Program> program, const RulesOptions& options);

}  // namespace relc
