#include "compiler/tools/explain/type_graph.h"

#include <algorithm>
#include <vector>

#include "compiler/base/text.h"
#include "compiler/sema/type_name.h"

namespace relc {
namespace {

constexpr double kLetterWidth = 7.3;
constexpr double kLineHeight = 18;
constexpr double kBoxPadding = 10;
constexpr double kRankGap = 90;
constexpr double kRowGap = 18;
constexpr size_t kMostFieldsShown = 12;
constexpr int kRanks = 4;

struct TypeBox {
  std::vector<std::string> lines;
  int rank = 0;  ///< How many boxes from the left it stands.
  double x = 0;
  double y = 0;
  double width = 0;

  double height() const { return kLineHeight * static_cast<double>(lines.size()) + kBoxPadding; }
  double line_middle(size_t line) const {
    return y + kBoxPadding / 2 + kLineHeight * (static_cast<double>(line) + 0.5);
  }
};

/// The box that a field's first reference goes to, or -1. The last box stands for `object`.
int32_t box_referred_to(const Program& program, const Field& field) {
  const auto leaf =
      std::ranges::find_if(field.type->leaves, [](const Leaf& one) { return one.scalar()->is(TypeKind::Reference); });
  if (leaf == field.type->leaves.end()) return -1;
  const Type* type = leaf->scalar();
  return type->declaration >= 0 ? type->declaration : static_cast<int32_t>(program.object_types.size());
}

std::vector<TypeBox> make_boxes(const Program& program) {
  constexpr std::string_view kMarks[] = {"", "unique ", "owned "};
  std::vector<TypeBox> boxes;
  bool uses_object = false;
  for (const ObjectType& type : program.object_types) {
    TypeBox& box = boxes.emplace_back(TypeBox{{concat(type.is_relation() ? "relation " : "kind ", type.name)}});
    for (const Field& field : type.fields) {
      uses_object |= box_referred_to(program, field) == std::ssize(program.object_types);
      if (box.lines.size() > kMostFieldsShown) continue;
      box.lines.push_back(
          concat(kMarks[static_cast<int>(field.mark)], field.name, ": ", type_name(program, field.type)));
    }
    if (type.fields.size() > kMostFieldsShown)
      box.lines.push_back(concat("and ", type.fields.size() - kMostFieldsShown, " more"));
  }
  if (uses_object) boxes.push_back({{"any object"}});
  for (int round = 1; round < kRanks; ++round) {
    for (size_t index = 0; index < program.object_types.size(); ++index) {
      const ObjectType& type = program.object_types[index];
      for (int32_t key = 0; key < type.keys; ++key) {
        const int32_t target = box_referred_to(program, type.fields[key]);
        boxes[index].rank = std::max(boxes[index].rank, std::min(target < 0 ? 1 : boxes[target].rank + 1, round));
      }
    }
  }
  return boxes;
}

/// Gives the width and height of the whole.
std::pair<double, double> arrange_boxes(std::vector<TypeBox>& boxes) {
  double x = kRankGap / 2;
  double height = 0;
  for (int rank = 0; rank < kRanks; ++rank) {
    double y = 1;
    double width = 0;
    for (const TypeBox& box : boxes) {
      for (const std::string& line : box.lines) {
        if (box.rank == rank)
          width = std::max(width, kLetterWidth * static_cast<double>(line.size()) + 2 * kBoxPadding);
      }
    }
    for (TypeBox& box : boxes) {
      if (box.rank != rank) continue;
      box.x = x;
      box.y = y;
      box.width = width;
      y += box.height() + kRowGap;
    }
    height = std::max(height, y);
    x += width > 0 ? width + kRankGap : 0;
  }
  return {x - kRankGap / 2, height};
}

Html arrow_between(const TypeBox& from, size_t line, const TypeBox& to, bool is_key) {
  const auto point = [](double x, double y) { return concat(static_cast<int>(x), " ", static_cast<int>(y), " "); };
  const bool enters_right = to.rank < from.rank;
  const double start_y = from.line_middle(std::min(line, from.lines.size() - 1));
  const double start_x = to.rank > from.rank ? from.x + from.width : from.x;
  const double end_x = enters_right ? to.x + to.width : to.x;
  const double end_y = to.line_middle(0);
  const double bend = kRankGap / 2;
  const std::string curve =
      concat("M ", point(start_x, start_y), "C ", point(start_x + (to.rank > from.rank ? bend : -bend), start_y),
             point(end_x + (enters_right ? bend : -bend), end_y), point(end_x, end_y));
  return tag(is_key ? "path.key" : "path.field", {}, {{"d", curve}}) +
         tag("circle", {}, {{"cx", end_x}, {"cy", end_y}, {"r", 3.5}});
}

}  // namespace

Html type_graph(const Program& program) {
  std::vector<TypeBox> boxes = make_boxes(program);
  const auto [width, height] = arrange_boxes(boxes);
  Html drawing;
  for (const TypeBox& box : boxes) {
    drawing +=
        tag("rect", {}, {{"x", box.x}, {"y", box.y}, {"width", box.width}, {"height", box.height()}, {"rx", 8.0}});
    for (size_t line = 0; line < box.lines.size(); ++line) {
      drawing += tag(line == 0 ? "text.title" : "text", box.lines[line],
                     {{"x", box.x + kBoxPadding}, {"y", box.line_middle(line) + 4}});
    }
  }
  for (size_t index = 0; index < program.object_types.size(); ++index) {
    const ObjectType& type = program.object_types[index];
    for (int32_t field = 0; field < std::ssize(type.fields); ++field) {
      const int32_t target = box_referred_to(program, type.fields[field]);
      if (target >= 0) drawing += arrow_between(boxes[index], field + 1, boxes[target], field < type.keys);
    }
  }
  const std::string view = concat("0 0 ", static_cast<int>(width), " ", static_cast<int>(height));
  return tag("svg.types", drawing,
             {{"viewBox", view}, {"width", width}, {"role", "img"}, {"aria-label", "Kinds and relations"}});
}

}  // namespace relc
