// `relc explain --html`: each matrix times its state vector, beside the source.
#include "compiler/base/text.h"
#include "compiler/sema/type_name.h"
#include "compiler/tools/explain/explain.h"
#include "compiler/tools/explain/matrix_text.h"
#include "compiler/tools/explain/type_graph.h"
#include "compiler/tools/report/report.h"
#include "embedded/explain_style.h"

namespace relc::explain {
namespace {

using optimise::Product;
using optimise::ShownMatrix;

/// With more steps than this, they are folded away and the product stands alone.
constexpr size_t kMostOpenSteps = 6;

Html labelled_cell(std::string_view style, const std::string& text) {
  return tag("tr", tag(style, text, {{"title", text}}));
}

Html equation(const Product& product, const ShownMatrix& matrix) {
  if (product.entries.size() > kWidestGrid) {
    const auto line = [&](const ShownMatrix::Row& row) {
      return concat(product.entries[row.entry], " ← ", row_text(product, row));
    };
    return tag("pre", join(matrix.rows, "\n", line));
  }
  Html rows;
  Html before;
  Html after;
  for (int32_t entry = 0; entry < std::ssize(product.entries); ++entry) {
    ShownMatrix::Row row = row_at(product, matrix, entry);
    const bool is_changed = row.coefficients != row_at(product, {}, entry).coefficients;
    const std::string_view style = row.coefficients.empty() ? "td.changed.bad" : "td.changed";
    before += labelled_cell("td", product.entries[entry]);
    after += labelled_cell(is_changed ? style : "td", row_text(product, row));
    row.coefficients.resize(product.entries.size());
    Html cells;
    for (const int64_t coefficient : row.coefficients)
      cells += tag(coefficient == 0 ? "td.number.zero" : "td.number", concat(coefficient));
    rows += tag(is_changed ? "tr.changed" : "tr", cells);
  }
  return tag("div.equation",
             tag("table", rows) + tag("span", "×") + tag("table", before) + tag("span", "=") + tag("table", after));
}

Html matrices(const Program& program, const Product& product) {
  Html steps;
  for (const ShownMatrix& step : product.steps) {
    steps += tag(
        "h4", tag("span.muted", line_text(program, step.span) + " ") + tag("code", statement_text(program, step.span)));
    steps += equation(product, step);
  }
  if (product.steps.size() == 1) return steps;
  const std::string count = counted(std::ssize(product.steps), "step");
  if (product.steps.size() > kMostOpenSteps) steps = tag("details", tag("summary", count) + steps);
  return steps + tag("div.product", tag("h4.accent", "The product of " + count) + equation(product, product.product));
}

Html outcome(const Program& program, const Explanation& explanation) {
  Html code;
  for (const CodeLine& line : explanation.code) {
    constexpr std::string_view kStyles[] = {"span.muted", "b", "span"};
    code += tag(kStyles[static_cast<int>(line.kind)], code_line_text(line) + "\n");
  }
  Html html = code.empty() ? Html() : tag("h4", "The code that is left") + tag("pre", code);
  html += tag("p", tag("span.badge.accent", "undo") + " " + join(explanation.undo, "; "));
  for (const WordedRemark& remark : explanation.remarks) {
    html += tag("p", tag(remark.applied ? "span.badge.good" : "span.badge.warn", remark.title) + " " +
                         tag("span.muted", line_text(program, remark.span)) + " " + remark_text(program, remark));
  }
  return html;
}

}  // namespace

std::string explanation_page(const Program& program, const Explained& explained) {
  Html cards;
  for (const Explanation& explanation : explained.explanations) {
    const Function& function = program.functions[explanation.function];
    Html algebra;
    for (const Product& product : explanation.products) algebra += matrices(program, product);
    const Html source = tag("p.muted", function.doc) + tag("pre", program.sources->text(function.span));
    cards +=
        report_card(tag("code", signature(program, function)),
                    tag("div.explained", tag("div", source) + tag("div", algebra)) + outcome(program, explanation));
  }
  Html content = report_section("Rules", cards);
  if (!program.object_types.empty()) {
    const Html legend = tag("p.muted", "A solid line is a key, and a dashed one a field that refers to an object.");
    content += report_section("Kinds and relations", tag("div.card", type_graph(program) + legend));
  }
  return report_page(program.sources->file(0).base_name(),
                     "Each rule as matrices, their product, and the code that is left", content,
                     embedded::explain_style());
}

}  // namespace relc::explain
