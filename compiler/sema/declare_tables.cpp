// The enums and constants that come from tables.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/declarations.h"
#include "runtime/engine/chars.h"

namespace relc::sema {
namespace {

/// Makes an array, or a list, of values of one type.
Value gather(const Type* type, const std::vector<Value>& elements) {
  const Type* array = type->is_array() ? type : type->members[rel::kListItems].type;
  const int64_t base = type->is_array() ? 0 : type->members[rel::kListItems].offset;
  Value whole{type, initial_value(*type)};
  if (!type->is_array()) whole.words[rel::kListLength] = std::ssize(elements);
  for (int64_t index = 0; index < std::ssize(elements); ++index) {
    for (const Leaf& leaf : type->element->leaves) {
      std::ranges::copy(words_of(leaf, elements[index].words.data()),
                        whole.words.begin() + base + leaf.offset * array->length + index * leaf.count());
    }
  }
  return whole;
}

void report_empty(Session& session, const syntax::Cell& cell, std::string_view field) {
  report_cell(session, cell, concat("this cell is empty, and `", field, "` has no default"));
}

}  // namespace

std::optional<Declarer::EnumRows> Declarer::enum_rows_in_table(const syntax::Decl& decl) {
  std::vector<WantedColumn> fields;
  for (const syntax::Field& field : decl.parameters) fields.push_back({field.name.text, field.value != nullptr});
  std::optional<Table> read = read_table(session_, decl, decl.name.text, fields, true);
  if (!read) return std::nullopt;
  const Table& table = tables_.emplace_back(std::move(*read));
  EnumRows rows{.cells = std::vector<std::vector<CellValue>>(fields.size())};
  for (const syntax::Row& row : table.rows) {
    const std::string& name = names_.emplace_back(name_in_cell(row[0].text));
    if (name.empty() || rel::is_digit(name[0])) {
      report_cell(session_, row[0],
                  name.empty() ? "this cell must name a member" : "a member's name cannot start with a digit");
      return std::nullopt;
    }
    rows.members.push_back({.name = {name, row[0].span}});
    for (size_t field = 0; field < fields.size(); ++field) {
      const syntax::Cell* cell = table.columns[field] < 0 ? nullptr : &row[table.columns[field]];
      CellValue& value = rows.cells[field].emplace_back();
      if (cell != nullptr && !cell->text.empty()) {
        value = [this, cell, &table](const Type* type) { return cell_value(session_, *cell, table.separator, type); };
      } else if (cell != nullptr && !fields[field].has_default) {
        report_empty(session_, *cell, fields[field].name);
      }
    }
  }
  return rows;
}

/// The type of an array or list that has so many rows or cells. Its length may be `_`.
const Type* Declarer::table_type(const syntax::Decl& decl, const syntax::Type& written, const Type* element,
                                 int64_t count, std::string_view noun) {
  if (written.kind == syntax::TypeKind::Array && written.length->kind == syntax::ExprKind::Placeholder) {
    return session_.build.array_type(element, count, -1, written.span);
  }
  Function scratch;
  const Type* type = CodeChecker(session_, scratch, {}).sequence_type(written, element);
  if (failed(type) || count == type->length || (count < type->length && !type->is_array())) return type;
  session_.diagnostics
      .report(diag::kBadTable, written.length->span, decl.string,
              concat("it has ", counted(count, noun), ", and the type has room for ", type->length))
      .fix("let the table decide", written.length->span, "_");
  return session_.build.poison();
}

std::optional<Value> Declarer::records_in_table(const syntax::Decl& decl, const Type* record) {
  std::vector<WantedColumn> fields;
  for (const Member& member : record->members) fields.push_back({member.name, !member.initial.empty()});
  const std::optional<Table> table = read_table(session_, decl, session_.build.name_of(record), fields, false);
  if (!table) return std::nullopt;
  std::vector<Value> rows;
  for (const syntax::Row& row : table->rows) {
    Value& whole = rows.emplace_back(Value{record, initial_value(*record)});
    for (size_t field = 0; field < fields.size(); ++field) {
      if (table->columns[field] < 0) continue;
      const syntax::Cell& cell = row[table->columns[field]];
      const Member& member = record->members[field];
      if (cell.text.empty()) {
        if (!fields[field].has_default) report_empty(session_, cell, member.name);
      } else if (const std::optional<Value> value = cell_value(session_, cell, table->separator, member.type)) {
        std::ranges::copy(value->words, whole.words.begin() + member.offset);
      }
    }
  }
  const Type* type = table_type(decl, *decl.type, record, std::ssize(rows), "row");
  return failed(type) ? std::nullopt : std::optional(gather(type, rows));
}

std::optional<Value> Declarer::grid_in_table(const syntax::Decl& decl, const syntax::Type& written_row) {
  const Type* element = written_type(written_row.element);
  const std::optional<Table> grid = failed(element) ? std::nullopt : read_grid(session_, decl);
  if (!grid) return std::nullopt;
  const Type* row_type = table_type(decl, written_row, element, std::ssize(grid->rows[0]), "column");
  const Type* type = table_type(decl, *decl.type, row_type, std::ssize(grid->rows), "row");
  if (failed(type)) return std::nullopt;
  std::vector<Value> rows;
  for (const syntax::Row& row : grid->rows) {
    std::vector<Value> cells;
    for (const syntax::Cell& cell : row) {
      std::optional<Value> value = Value{element, initial_value(*element)};
      if (!cell.text.empty()) value = cell_value(session_, cell, grid->separator, element);
      if (!value) return std::nullopt;
      cells.push_back(std::move(*value));
    }
    rows.push_back(gather(row_type, cells));
  }
  return gather(type, rows);
}

std::optional<Value> Declarer::constant_in_table(const syntax::Decl& decl) {
  const auto is_sequence = [](const syntax::Type* type) { return type != nullptr && type->element != nullptr; };
  const Type* element = nullptr;
  if (is_sequence(decl.type) && is_sequence(decl.type->element)) return grid_in_table(decl, *decl.type->element);
  if (is_sequence(decl.type)) element = written_type(decl.type->element);
  if (element != nullptr && element->is(TypeKind::Record)) return records_in_table(decl, element);
  if (element == nullptr || !failed(element)) {
    session_.diagnostics
        .report(diag::kBadTable, decl.type != nullptr ? decl.type->span : decl.table, decl.string,
                "its type must be an array of records, or a grid")
        .help("write `[Row; _]` for a record `Row`, or `[[int; _]; _]`");
  }
  return std::nullopt;
}

}  // namespace relc::sema
