#include "compiler/syntax/csv.h"

#include <csv.h>

#include <algorithm>
#include <utility>

#include "compiler/syntax/parse.h"

namespace relc::syntax {
namespace {

std::string_view without_spaces(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (text = trim(text); text.starts_with(kNoBreakSpace); text = trim(text)) text.remove_prefix(kNoBreakSpace.size());
  for (; text.ends_with(kNoBreakSpace); text = trim(text)) text.remove_suffix(kNoBreakSpace.size());
  return text;
}

/// Takes libcsv's calls.
struct SheetBuilder {
  Sheet sheet;
  Row row;
  Span span;  ///< Of the cell so far.
  int64_t rows = 0;

  static void end_cell(void* bytes, size_t size, void* context) {
    auto& self = *static_cast<SheetBuilder*>(context);
    const std::string_view text(static_cast<const char*>(bytes), size);
    self.row.push_back({std::string(without_spaces(text)), self.span, self.rows + 1, std::ssize(self.row) + 1});
    self.span.begin = self.span.end + 1;
  }

  static void end_row(int /*terminator*/, void* context) {
    auto& self = *static_cast<SheetBuilder*>(context);
    const bool is_blank = std::ranges::all_of(self.row, [](const Cell& cell) { return cell.text.empty(); });
    if (!is_blank) self.sheet.rows.push_back(std::move(self.row));
    self.row.clear();
    self.span.begin = self.span.end + 1;
    ++self.rows;
  }
};

void move_to(Span span, Clause& clause) { clause.span = clause.variable.span = span; }

}  // namespace

Sheet read_csv(const SourceSet& sources, int32_t file, char separator) {
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT_FINI | CSV_REPALL_NL);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_space_func(&parser, [](unsigned char letter) { return letter == ' ' ? 1 : 0; });
  // libcsv gives no positions, so it gets a byte at a time.
  SheetBuilder builder{.span = {file}};
  for (const char& letter : sources.file(file).text) {
    csv_parse(&parser, &letter, 1, SheetBuilder::end_cell, SheetBuilder::end_row, &builder);
    ++builder.span.end;
  }
  const Span last = {file, builder.span.begin, builder.span.begin + 1};
  if (csv_fini(&parser, SheetBuilder::end_cell, SheetBuilder::end_row, &builder) != 0) builder.sheet.open_quote = last;
  csv_free(&parser);
  return std::move(builder.sheet);
}

const Expr* CellParser::parse(const Cell& cell, std::string& problem) {
  Diagnostics errors;
  File& tree =
      trees_.emplace_back(syntax::parse(texts_, texts_.add("", concat("const cell = (", cell.text, "\n)")), errors));
  if (errors.has_errors() || tree.declarations.size() != 1) {
    problem = errors.has_errors() ? errors.all().front().message : "it is more than one value";
    return nullptr;
  }
  for (Expr& node : tree.expr_nodes) {
    node.span = node.at = node.name.span = node.member.span = cell.span;
    for (Argument& argument : node.arguments) argument.name.span = cell.span;
    for (Clause& clause : node.clauses) move_to(cell.span, clause);
    for (Arm& arm : node.arms) arm.span = cell.span;
  }
  return tree.declarations[0]->value;
}

}  // namespace relc::syntax
