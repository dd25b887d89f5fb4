#include "compiler/tools/explain/matrix_text.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/base/utf8.h"
#include "compiler/sema/type_name.h"

namespace relc::explain {
namespace {

using optimise::Product;
using optimise::ShownMatrix;

std::string grid_text(const Product& product, const ShownMatrix& matrix) {
  std::vector<std::vector<std::string>> cells = {{""}};
  cells[0].insert(cells[0].end(), product.entries.begin(), product.entries.end());
  for (int32_t entry = 0; entry < product.slots; ++entry) {
    const ShownMatrix::Row row = row_at(product, matrix, entry);
    std::vector<std::string>& line = cells.emplace_back(product.entries.size() + 1, "0");
    line[0] = product.entries[entry] + (row.coefficients.empty() ? " (erased)" : "");
    for (size_t column = 0; column < row.coefficients.size(); ++column)
      line[column + 1] = concat(row.coefficients[column]);
  }
  std::vector<size_t> widths(cells[0].size());
  for (const auto& line : cells) {
    for (size_t column = 0; column < line.size(); ++column)
      widths[column] = std::max(widths[column], count_code_points(line[column]));
  }
  std::string text;
  for (const auto& line : cells) {
    const bool is_heading = &line == cells.data();
    const auto padding = [&](size_t column) {
      return std::string(widths[column] - count_code_points(line[column]), ' ');
    };
    append(text, "    ", line[0], padding(0), is_heading ? "   " : "  [");
    for (size_t column = 1; column < line.size(); ++column)
      append(text, column == 1 ? " " : "  ", padding(column), line[column]);
    text += is_heading ? "\n" : " ]\n";
  }
  return text;
}

std::string matrix_text(const Product& product, const ShownMatrix& matrix) {
  if (product.entries.size() <= kWidestGrid) return grid_text(product, matrix);
  std::string text;
  for (const ShownMatrix::Row& row : matrix.rows)
    append(text, "    ", product.entries[row.entry], " <- ", row_text(product, row), "\n");
  return text;
}

}  // namespace

std::string row_text(const Product& product, const ShownMatrix::Row& row) {
  if (row.coefficients.empty()) return "erased";
  std::string text;
  for (size_t column = 0; column < row.coefficients.size(); ++column) {
    const int64_t coefficient = row.coefficients[column];
    if (coefficient == 0) continue;
    const std::string size = concat(coefficient).substr(coefficient < 0 ? 1 : 0);
    if (coefficient < 0) text += text.empty() ? "-" : " - ";
    if (coefficient > 0 && !text.empty()) text += " + ";
    const std::string& entry = product.entries[column];
    if (column + 1 == row.coefficients.size()) {
      text += size;
    } else if (coefficient != 1 && entry.find(' ') != std::string::npos) {
      append(text, size == "1" ? "" : size + " * ", "(", entry, ")");
    } else {
      append(text, size == "1" ? "" : size + " * ", entry);
    }
  }
  return text.empty() ? "0" : text;
}

ShownMatrix::Row row_at(const Product& product, const ShownMatrix& matrix, int32_t entry) {
  for (const ShownMatrix::Row& row : matrix.rows) {
    if (row.entry == entry) return row;
  }
  ShownMatrix::Row identity{entry, std::vector<int64_t>(product.entries.size())};
  identity.coefficients[entry] = 1;
  return identity;
}

std::string line_text(const Program& program, Span span) {
  return span.valid() ? concat(program.sources->file(span.file).base_name(), ":", program.sources->line(span)) : "";
}

std::string_view statement_text(const Program& program, Span span) {
  const std::string_view text = span.valid() ? program.sources->text(span) : "";
  return trim(text.substr(0, text.find('\n')));
}

std::string matrices_text(const Program& program, const Explanation& explanation) {
  std::string text;
  for (const Product& product : explanation.products) {
    int number = 0;
    for (const ShownMatrix& step : product.steps) {
      append(text, "  step ", ++number, " (", line_text(program, step.span), "): ", statement_text(program, step.span),
             "\n", matrix_text(product, step));
    }
    if (number > 1) append(text, "  product of ", number, " steps:\n", matrix_text(product, product.product));
  }
  return text.empty() ? "  no matrices: it stores nothing itself\n" : text;
}

std::string matrix_listing(const Program& program, const PassOptions& passes) {
  const Pipeline pipeline(program, /*with_tests=*/false);
  return join(transactions_of(program), "\n", [&](int32_t function) {
    return concat(signature(program, program.functions[function]), "\n",
                  matrices_text(program, explain_function(pipeline, function, passes)));
  });
}

}  // namespace relc::explain
