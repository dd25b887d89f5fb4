// What the compiler makes of one transaction, read off its optimised IR and its undo plan.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/optimise/report.h"
#include "compiler/plan/storage_plan.h"

namespace relc::lower {

/// One line of the code that is left.
struct CodeLine {
  enum class Kind : uint8_t { Guard, Update, Control };

  Kind kind = Kind::Control;
  int depth = 0;
  std::string text;     ///< For a guard, its condition.
  std::string outcome;  ///< Of a guard that does not hold.
  Span span;
};

struct Explanation {
  int32_t function = 0;
  std::vector<optimise::Product> products;
  std::vector<CodeLine> code;
  std::vector<std::string> undo;
  std::vector<optimise::Remark> remarks;
  std::vector<int32_t> callees;  ///< The functions that it calls without inlining them.
};

Explanation explain(const StoragePlan& plan, int32_t function);

/// The transactions and actions, in declared order.
std::vector<int32_t> transactions_of(const Program& program);

}  // namespace relc::lower
