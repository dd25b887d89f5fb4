// What the middle end did, as data for `explain`, `--emit=matrix` and the language server.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/base/source.h"

namespace relc::optimise {

/// A matrix with a row and a column for each label of its `Product`.
struct ShownMatrix {
  struct Row {
    int32_t entry = 0;
    std::vector<int64_t> coefficients;  ///< Empty for an object that is erased.
  };
  Span span;              ///< The statement; invalid for a product.
  std::vector<Row> rows;  ///< Rows that are not here are the identity's.
};

/// A run of stores that were multiplied together.
struct Product {
  /// The column: slots, then other values and formula entries, and last the constant 1.
  std::vector<std::string> entries;
  int32_t slots = 0;  ///< So many entries, from the first, are slots or objects.
  std::vector<ShownMatrix> steps;
  ShownMatrix product;
};

enum class RemarkKind : uint8_t { Fused, Vectorised, Lookup, Scan, Unrolled, FastForward, GuardsOnly };

struct Remark {
  RemarkKind kind = RemarkKind::Fused;
  bool applied = true;
  Span span;
  std::string message;
  Span cause;  ///< What prevents it, if it was not applied.

  bool operator==(const Remark&) const = default;
};

struct FunctionReport {
  std::vector<Product> products;
  std::vector<Remark> remarks;

  /// Code that was inlined or unrolled several times gives the same remark once.
  void add(Remark remark);
};

struct Report {
  std::vector<FunctionReport> functions;  ///< One for each function of the module, in its order.
};

}  // namespace relc::optimise
