// Finds the actions that take a grid's row and column.
#include "compiler/backend/web/clicks.h"

#include "compiler/base/json.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

/// For an action that indexes the grid `global` with all of its parameters, which of them is the row or the column.
std::vector<std::string_view> find_axes(const Function& action, int32_t global) {
  std::vector<std::string_view> axes(action.parameters.size());
  const auto note = [&](const Expr& element, std::string_view axis) {
    const Expr& index = *element.operands[1];
    const bool is_parameter = index.kind == ExprKind::Local && static_cast<size_t>(index.index) < axes.size();
    if (is_parameter && index.type->is(TypeKind::Int) && axes[index.index].empty()) axes[index.index] = axis;
  };
  walk_expressions(action.body, [&](const Expr& cell) {
    if (cell.kind != ExprKind::Element || cell.operands[0]->kind != ExprKind::Element) return;
    const Expr& row = *cell.operands[0];
    if (row.operands[0]->kind != ExprKind::Global || row.operands[0]->index != global) return;
    note(row, "row");
    note(cell, "column");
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
