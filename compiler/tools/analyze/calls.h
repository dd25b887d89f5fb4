// Runs a rule symbolically for each choice of the arguments that decide what it does.
#pragma once

#include <string>
#include <vector>

#include "compiler/tools/analyze/stocks.h"
#include "runtime/engine/schema.h"

namespace relc::analyze {

struct Call {
  std::string text;          ///< With `_` for an argument that may be anything.
  std::string general_text;  ///< With `_` for every number too.
  prove::Term assumptions;
  std::vector<prove::Term> gains;  ///< By stock.
};

/// The calls of one rule that may be ok.
struct RuleCalls {
  std::vector<Call> general;   ///< One for each choice of enums and bools. Together they cover every call.
  std::vector<Call> concrete;  ///< With numbers chosen too.
  bool is_sampled = false;     ///< Whether `concrete` has only some of a number's values.
  bool rounds = false;         ///< Whether a gain is rounded, so that those values need not speak for the rest.
  bool is_too_large = false;   ///< Then all that is known is which stocks it may change.
};

/// Gives the solver enough for one round of questions about so many calls. A hard question is seldom worth its answer.
void renew_budget(prove::Session& session, size_t calls);

/// The values at which a number is tried: all of a short range, and of a longer one a few, with its ends.
std::vector<Word> values_of(const Type& type, const std::vector<Word>& divisors);
/// `buy(_, ore)`. `leaves` has a word, or nothing, for each parameter of the desugared rule.
std::string call_text(const Program& program, const rel::Schema& schema, int32_t rule,
                      std::span<const std::optional<Word>> leaves);

RuleCalls calls_of(prove::Session& session, const rel::Schema& schema, const std::vector<Stock>& stocks, int32_t rule);

}  // namespace relc::analyze
