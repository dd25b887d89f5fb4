// Picks the quantities of a program that the analysis follows.
#pragma once

#include <set>

#include <vector>

#include "compiler/prove/session.h"
#include "compiler/tools/analyze/economy.h"

namespace relc::analyze {

enum class StockRole : uint8_t {
  Resource,
  /// A field that is set only when its object is made, such as an offer's price. It can be conserved, but not spent.
  Attribute,
  /// A `bool` global. It is no resource, but a loop must leave it as it found it.
  Flag,
};

/// Some of the slots of one cell, added up.
struct Stock {
  Resource resource;
  StockRole role = StockRole::Resource;
  int32_t cell = 0;
  prove::Term position;  ///< In an array; null for all of it.
  prove::Term key;       ///< An enum key of `row`; null for all facts.
  prove::Term member;    ///< The value of that key.
  int64_t element = -1;  ///< As `position`.
};

/// A longer array or enum is not followed part by part, unless matrices say which parts matter.
constexpr int64_t kMostParts = 256;

bool is_amount(const Type& type);
/// The rules that can be called from outside, and `tick`.
std::vector<int32_t> rules_of(const Program& program, const rel::Schema& schema);
/// All that the analysis follows, with the flags last.
/// Of a long array that is in `elements`, by its cell, those elements are followed. Any other is taken as a whole.
std::vector<Stock> stocks_of(prove::Session& session, const rel::Schema& schema,
                             const std::map<int32_t, std::set<int64_t>>& elements);
prove::Quantity quantity_of(prove::Session& session, const Stock& stock);
/// The quantity's weight for each stock, if it is made of stocks.
std::optional<Row> weights_of(const prove::Quantity& quantity, const std::vector<Stock>& stocks);

}  // namespace relc::analyze
