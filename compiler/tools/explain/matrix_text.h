// Matrices as text, with their rows and columns labelled by slot.
#pragma once

#include <string>

#include "compiler/tools/explain/explanation.h"

namespace relc::explain {

/// A matrix with more columns than this is shown as one equation for each row that it changes.
constexpr size_t kWidestGrid = 10;

/// Such as `energy(p).value + 1`, or `erased`.
std::string row_text(const optimise::Product& product, const optimise::ShownMatrix::Row& row);
/// Row `entry` of the matrix, which is the identity's unless it has one of its own.
optimise::ShownMatrix::Row row_at(const optimise::Product& product, const optimise::ShownMatrix& matrix, int32_t entry);
/// `game.rel:12`.
std::string line_text(const Program& program, Span span);
/// The first line of the statement.
std::string_view statement_text(const Program& program, Span span);

/// Each step of each run of stores, then their product.
std::string matrices_text(const Program& program, const Explanation& explanation);
/// Those of every transaction, for `--emit=matrix`.
std::string matrix_listing(const Program& program, const PassOptions& passes);

}  // namespace relc::explain
