// Finds the actions that take a grid's row and column.
#include "compiler/backend/web/clicks.h"

#include "compiler/base/json.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

/// For an action that indexes the grid `global` with all of its parameters, which of them is the row or the column.
std::vector<std::string_view> find_axes(const Function& action, int32_t global) {
  std::vector<std::string_view> axes(action.parameters.size());
  const auto note = [&](const Expr& index, std::string_view axis) {
    const auto* read = index.as<expr::Local>();
    const bool is_parameter = read != nullptr && static_cast<size_t>(read->local) < axes.size();
    if (is_parameter && index.type->is(TypeKind::Int) && axes[read->local].empty()) axes[read->local] = axis;
  };
  walk_expressions(action.body, [&](const Expr& expr) {
    const auto* cell = expr.as<expr::Element>();
    const auto* row = cell == nullptr ? nullptr : cell->array->as<expr::Element>();
    const auto* grid = row == nullptr ? nullptr : row->array->as<expr::Global>();
    if (grid == nullptr || grid->global != global) return;
    note(*row->index, "row");
    note(*cell->index, "column");
  });
  const bool is_one_of_each = axes.size() == 1 || (axes.size() == 2 && axes[0] != axes[1]);
  if (!is_one_of_each || axes.front().empty() || axes.back().empty()) axes.clear();
  return axes;
}

}  // namespace

std::string grid_clicks(const Program& program) {
  JsonWriter json;
  json.begin_array();
  for (size_t global = 0; global < program.globals.size(); ++global) {
    if (!program.globals[global].type->is_array()) continue;
    for (const Function& action : program.functions) {
      if (action.kind != FunctionKind::Action) continue;
      const std::vector<std::string_view> axes = find_axes(action, static_cast<int32_t>(global));
      if (axes.empty()) continue;
      json.begin_object().key("grid").string(program.globals[global].name).key("action").string(action.name);
      json.key("axes").begin_array();
      for (const std::string_view axis : axes) json.string(axis);
      json.end_array().end_object();
    }
  }
  return json.end_array().text();
}

}  // namespace relc
