// Splits a table into cells, and reads a cell as an expression.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

struct Cell {
  std::string text;  ///< Without its quotes, or the spaces around it.
  Span span;
  /// From 1, as a spreadsheet counts them.
  int64_t row = 0;
  int64_t column = 0;
};

using Row = std::vector<Cell>;

struct Sheet {
  std::vector<Row> rows;  ///< Those that are not blank.
  Span open_quote;        ///< The cell whose quote is never closed, if there is one.
};

Sheet read_csv(const SourceSet& sources, int32_t file, char separator);

/// Owns the trees of the cells that it parses.
class CellParser {
 public:
  /// Every span in the result is the cell's. Null, with the `problem`, unless it is one expression.
  const Expr* parse(const Cell& cell, std::string& problem);

 private:
  SourceSet texts_;
  std::deque<File> trees_;
};

}  // namespace relc::syntax
