// An explanation for people and for scripts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/tools/explain/explanation.h"

namespace relc::explain {

struct Explained {
  std::vector<Explanation> explanations;
  std::string error;  ///< If there is nothing of that name to explain.
};

/// Explains the transaction, function or formula `name` and those that it calls out of line; without a name, every
/// transaction.
Explained explain_rules(const Program& program, std::string_view name, const PassOptions& passes = {});

std::string explanation_text(const Program& program, const Explained& explained);
std::string explanation_json(const Program& program, const Explained& explained);
std::string explanation_page(const Program& program, const Explained& explained);

/// The remark's message, with the line that stands in the way.
std::string remark_text(const Program& program, const WordedRemark& remark);

}  // namespace relc::explain
