#include "compiler/sema/tables.h"

#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "runtime/engine/chars.h"

namespace relc::sema {
namespace {

constexpr std::string_view kSeparators = ",;\t";

void report_table(Session& session, const syntax::Decl& decl, Span where, std::string_view problem) {
  Diagnostic& bad = session.diagnostics.report(diag::kBadTable, where, decl.string, problem);
  if (where != decl.table) bad.label(decl.table, "read here");
}

bool is_whole(Session& session, const syntax::Decl& decl, const syntax::Sheet& sheet) {
  if (sheet.open_quote.valid()) report_table(session, decl, sheet.open_quote, "this quote is never closed");
  return !sheet.open_quote.valid();
}

/// A row that may be the header.
struct Header {
  char separator = ',';
  size_t row = 0;
  std::vector<int32_t> columns;
  int64_t named = 0;
  std::string_view lacking;  ///< The first field that has neither a column nor a default.

  bool is_complete() const { return lacking.empty() && (named > 0 || columns.empty()); }
};

Header as_header(const syntax::Row& row, const std::vector<WantedColumn>& fields) {
  std::vector<std::string> names;
  for (const syntax::Cell& cell : row) names.push_back(cell.text.starts_with('#') ? "" : name_in_cell(cell.text));
  Header header;
  for (const WantedColumn& field : fields) {
    const auto found = std::ranges::find(names, name_in_cell(field.name));
    header.columns.push_back(found == names.end() ? -1 : static_cast<int32_t>(found - names.begin()));
    if (found != names.end()) ++header.named;
    if (found == names.end() && !field.has_default && header.lacking.empty()) header.lacking = field.name;
  }
  return header;
}

/// The first complete one, or else the one that names the most fields.
std::optional<Header> find_header(const syntax::Sheet& sheet, const std::vector<WantedColumn>& fields) {
  std::optional<Header> best;
  for (size_t row = 0; row < sheet.rows.size() && !(best && best->is_complete()); ++row) {
    Header header = as_header(sheet.rows[row], fields);
    header.row = row;
    if (!best || header.is_complete() || header.named > best->named) best = std::move(header);
  }
  return best;
}

bool check_headings(Session& session, const syntax::Row& headings, const Table& table, std::string_view owner,
                    bool has_names) {
  for (int32_t column = 0; column < std::ssize(headings); ++column) {
    const syntax::Cell& heading = headings[column];
    if (heading.text.starts_with('#') || std::ranges::count(table.columns, column) > 0) continue;
    const auto has_same_name = [&](int32_t used) {
      return used >= 0 && name_in_cell(headings[used].text) == name_in_cell(heading.text);
    };
    if (std::ranges::any_of(table.columns, has_same_name)) {
      report_cell(session, heading, concat("there is already a column `", name_in_cell(heading.text), '`'));
      return false;
    }
    const bool is_blank = heading.text.empty() && std::ranges::all_of(table.rows, [&](const syntax::Row& row) {
                            return row[column].text.empty();
                          });
    if (is_blank || (has_names && column == 0)) continue;
    session.diagnostics.report(diag::kUnusedColumn, heading.span, abridge(heading.text), owner)
        .help("if that is meant, start its header with `#`");
  }
  return true;
}

/// Pads a short row. A long one most likely has a separator that was meant as text.
bool fit_row(Session& session, syntax::Row& row, size_t width) {
  for (size_t column = width; column < row.size(); ++column) {
    if (row[column].text.empty()) continue;
    report_cell(session, row[column], "this is past the header's last column")
        .help("a cell that holds the separator must be in quotes");
    return false;
  }
  while (row.size() < width) {
    const syntax::Cell& last = row.back();
    row.push_back({"", {last.span.file, last.span.end, last.span.end}, last.row, last.column + 1});
  }
  row.resize(width);
  return true;
}

/// A sheet may begin further right than its first column.
void drop_margin(std::span<syntax::Row> rows) {
  while (std::ranges::all_of(rows, [](const syntax::Row& row) { return row[0].text.empty(); })) {
    for (syntax::Row& row : rows) row.erase(row.begin());
  }
}

}  // namespace

std::string name_in_cell(std::string_view text) {
  std::string name;
  bool is_after_gap = false;
  for (const char letter : text) {
    const bool is_kept = rel::is_name_part(letter) && letter != '_';
    if (is_kept && is_after_gap && !name.empty()) name += '_';
    if (is_kept) name += rel::to_lower(letter);
    is_after_gap = !is_kept;
  }
  return name;
}

Diagnostic& report_cell(Session& session, const syntax::Cell& cell, std::string_view problem) {
  return session.diagnostics.report(diag::kBadCell, cell.span, cell.row, cell.column, problem);
}

std::optional<Table> read_table(Session& session, const syntax::Decl& decl, std::string_view owner,
                                const std::vector<WantedColumn>& fields, bool has_names) {
  const auto file = session.module.tables.find(&decl);
  if (file == session.module.tables.end()) return std::nullopt;
  syntax::Sheet sheet;
  std::optional<Header> header;
  const auto merit = [](const Header& one, const syntax::Sheet& own) {
    return std::tuple(one.is_complete(), one.named, own.rows[one.row].size());
  };
  for (const char separator : kSeparators) {
    syntax::Sheet candidate = syntax::read_csv(*session.program.sources, file->second, separator);
    std::optional<Header> found = find_header(candidate, fields);
    if (!found || (header && merit(*found, candidate) <= merit(*header, sheet))) continue;
    header = std::move(found);
    header->separator = separator;
    sheet = std::move(candidate);
  }
  if (!is_whole(session, decl, sheet)) return std::nullopt;
  if (!header || !header->is_complete()) {
    const bool is_close = header && header->named > 0;
    report_table(session, decl, is_close ? sheet.rows[header->row][0].span : decl.table,
                 is_close ? concat("the header has no column `", header->lacking, "`, and that field has no default")
                          : concat("no row names a field of `", owner, '`'));
    return std::nullopt;
  }
  const std::span rows = std::span(sheet.rows).subspan(header->row);
  drop_margin(rows);
  Table table{header->separator, {rows.begin() + 1, rows.end()}, as_header(rows[0], fields).columns};
  const auto fits = [&](syntax::Row& row) { return fit_row(session, row, rows[0].size()); };
  if (!std::ranges::all_of(table.rows, fits) || !check_headings(session, rows[0], table, owner, has_names)) {
    return std::nullopt;
  }
  if (!table.rows.empty()) return table;
  report_table(session, decl, rows[0][0].span, "there is no row below this header");
  return std::nullopt;
}

std::optional<Table> read_grid(Session& session, const syntax::Decl& decl) {
  const auto file = session.module.tables.find(&decl);
  if (file == session.module.tables.end()) return std::nullopt;
  Table grid;
  bool is_quoted = false;
  for (const char letter : session.program.sources->file(file->second).text) {
    is_quoted = is_quoted != (letter == '"');
    if (is_quoted || kSeparators.find(letter) == std::string_view::npos) continue;
    grid.separator = letter;
    break;
  }
  syntax::Sheet sheet = syntax::read_csv(*session.program.sources, file->second, grid.separator);
  if (!is_whole(session, decl, sheet)) return std::nullopt;
  if (sheet.rows.empty()) {
    report_table(session, decl, decl.table, "it has no cell");
    return std::nullopt;
  }
  grid.rows = std::move(sheet.rows);
  // A row as long as the others may end in an empty cell, and any row in one separator too many.
  size_t width = 0;
  for (const syntax::Row& row : grid.rows) width = std::max(width, row.size() - (row.back().text.empty() ? 1 : 0));
  for (syntax::Row& row : grid.rows) {
    if (row.size() < width) {
      report_cell(session, row.back(),
                  concat("this row has ", counted(std::ssize(row), "cell"), ", and another has ", width));
      return std::nullopt;
    }
    row.resize(width);
  }
  return grid;
}

}  // namespace relc::sema
