// Finds the rows and columns of a table that a declaration reads, and what its cells say.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/sema/code_checker.h"
#include "compiler/syntax/csv.h"

namespace relc::sema {

/// `Flame Imp` is `flame_imp`.
std::string name_in_cell(std::string_view text);

struct Table {
  char separator = ',';
  std::vector<syntax::Row> rows;  ///< Those below the header. All are equally long.
  std::vector<int32_t> columns;   ///< For each field, its column or -1.
};

struct WantedColumn {
  std::string_view name;
  bool has_default = false;
};

/// Each gives nothing once it has reported why. With `has_names`, the first column need match no field.
std::optional<Table> read_table(Session& session, const syntax::Decl& decl, std::string_view owner,
                                const std::vector<WantedColumn>& fields, bool has_names);
std::optional<Table> read_grid(Session& session, const syntax::Decl& decl);

Diagnostic& report_cell(Session& session, const syntax::Cell& cell, std::string_view problem);

/// Of a cell that is not empty.
std::optional<Value> cell_value(Session& session, const syntax::Cell& cell, char separator, const Type* type);

}  // namespace relc::sema
