// The optimised IR of a function, as guards and updates that a Rel programmer can read.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/plan/storage_plan.h"

namespace relc::explain {

/// One line of the code that is left.
struct CodeLine {
  enum class Kind : uint8_t { Guard, Update, Control };

  Kind kind = Kind::Control;
  int depth = 0;
  std::string text;     ///< For a guard, its condition.
  std::string outcome;  ///< Of a guard that does not hold.
  Span span;
};

std::vector<CodeLine> code_lines(const ir::Function& function, const StoragePlan& plan);

/// Indented by its depth.
std::string code_line_text(const CodeLine& line);

}  // namespace relc::explain
