// What the compiler makes of one transaction, read off its optimised IR and its undo plan.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/driver/pipeline.h"
#include "compiler/tools/explain/code_lines.h"
#include "compiler/tools/explain/remarks.h"

namespace relc::explain {

struct Explanation {
  int32_t function = 0;
  std::vector<optimise::Product> products;
  std::vector<CodeLine> code;
  std::vector<std::string> undo;
  std::vector<WordedRemark> remarks;
  std::vector<int32_t> callees;  ///< The functions that it calls without inlining them.
};

Explanation explain_function(const Pipeline& pipeline, int32_t function, const PassOptions& passes = {});

/// The transactions and actions, in declared order.
std::vector<int32_t> transactions_of(const Program& program);

}  // namespace relc::explain
