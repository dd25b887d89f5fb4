// Compares two world images, row by row.
#include "compiler/tools/diff/differences.h"

#include <map>
#include <utility>
#include <vector>

#include "compiler/base/runtime_text.h"
#include "runtime/engine/lookup.h"
#include "runtime/save/saved_schema.h"
#include "runtime/text/format.h"

namespace relc {
namespace {

using rel::ImageObject;
using rel::ImageVariable;
using rel::TextBuffer;
using rel::WorldImage;

/// The name and the value of each scalar.
using Cells = std::vector<std::pair<std::string, std::string>>;

/// Leaves out what is the same in `twin`, if there is one. A union or a big is one cell, and a list has its length.
void add_cells(Cells& cells, const WorldImage& image, const ImageVariable& slot, rel::Part part,
               const rel::Word* twin) {
  const rel::Schema& schema = *image.schema;
  if (part.type->kind == rel::ValueKind::Record) {
    for (const rel::VariableInfo& field : rel::members_of(schema, *part.type))
      add_cells(cells, image, slot, part.member(schema, field), twin);
  } else if (rel::has_elements(*part.type)) {
    if (part.type->kind == rel::ValueKind::List)
      add_cells(cells, image, slot, part.member(schema, rel::kListLength), twin);
    const rel::Elements elements(schema, part, slot.words);
    const int32_t shared = twin != nullptr ? rel::Elements(schema, part, twin).size() : 0;
    for (int32_t i = 0; i < elements.size(); ++i)
      add_cells(cells, image, slot, elements[i], i < shared ? twin : nullptr);
  } else if (twin == nullptr || !rel::is_scalar(*part.type) || twin[part.position()] != slot.words[part.position()]) {
    TextBuffer name;
    TextBuffer value;
    rel::write_value(value, schema, part, slot.words);
    cells.emplace_back(to_string(image.write_name(name, slot, part)), to_string(value));
  }
}

std::string schema_text(const WorldImage& image) {
  TextBuffer text;
  rel::write_saved_schema(text, *image.schema);
  return to_string(text);
}

std::string hexadecimal(uint64_t number) { return to_string(TextBuffer().hex(number)); }

class WorldComparison {
 public:
  WorldComparison(const WorldImage& left, const WorldImage& right, const std::function<void(const Difference&)>& report)
      : left_(left), right_(right), report_(report), same_schema_(schema_text(left) == schema_text(right)) {}

  void run() const {
    compare({"next_id", std::to_string(left_.next_id), std::to_string(right_.next_id), /*is_counter=*/true});
    compare({"random", hexadecimal(left_.random_state), hexadecimal(right_.random_state), /*is_counter=*/true});
    compare_rows(nullptr, nullptr);
    const ImageObject* left = left_.objects.begin();
    const ImageObject* right = right_.objects.begin();
    while (left != left_.objects.end() || right != right_.objects.end()) {
      const rel::Word left_id = left == left_.objects.end() ? INT64_MAX : left->id;
      const rel::Word right_id = right == right_.objects.end() ? INT64_MAX : right->id;
      if (left_id == right_id && type_name(left_, *left) == type_name(right_, *right)) {
        compare_rows(left++, right++);
      } else if (left_id <= right_id) {
        report_(whole_object(left_, *left++, &Difference::left));
      } else {
        report_(whole_object(right_, *right++, &Difference::right));
      }
    }
  }

 private:
  static rel::Chars type_name(const WorldImage& image, const ImageObject& object) {
    return image.schema->object_types[object.type].name;
  }

  static Difference whole_object(const WorldImage& image, const ImageObject& object, std::string Difference::* side) {
    TextBuffer name;
    TextBuffer fields;
    for (const rel::VariableInfo& info : image.variables_of(&object)) {
      const ImageVariable slot = image.variable(&object, info);
      rel::write_value(fields << (fields.empty() ? "" : ", ") << info.name << ": ", *image.schema, slot.type,
                       slot.words);
    }
    Difference difference = {to_string(image.write_name(name, object))};
    difference.*side = '{' + to_string(fields) + '}';
    return difference;
  }

  void compare(const Difference& candidate) const {
    if (candidate.left != candidate.right) report_(candidate);
  }

  /// Under one schema, words that are equal in both worlds are left out: nearly all are.
  Cells cells_of(const WorldImage& image, const ImageObject* row, const WorldImage& other,
                 const ImageObject* other_row) const {
    Cells cells;
    for (const rel::VariableInfo& info : image.variables_of(row)) {
      const ImageVariable slot = image.variable(row, info);
      const rel::Word* twin = nullptr;
      if (same_schema_)
        twin = other.variable(other_row, other.variables_of(other_row)[&info - image.variables_of(row).begin()]).words;
      if (!image.is_idle(slot)) add_cells(cells, image, slot, slot.whole(), twin);
    }
    return cells;
  }

  void compare_rows(const ImageObject* left, const ImageObject* right) const {
    const Cells right_cells = cells_of(right_, right, left_, left);
    std::map<std::string, std::string> unmatched(right_cells.begin(), right_cells.end());
    for (const auto& [name, value] : cells_of(left_, left, right_, right)) {
      const auto twin = unmatched.extract(name);
      compare({name, value, twin ? twin.mapped() : ""});
    }
    for (const auto& [name, value] : right_cells) {
      if (unmatched.contains(name)) report_({name, "", value});
    }
  }

  const WorldImage& left_;
  const WorldImage& right_;
  const std::function<void(const Difference&)>& report_;
  bool same_schema_;
};

}  // namespace

void for_each_difference(const WorldImage& left, const WorldImage& right,
                         const std::function<void(const Difference&)>& report) {
  WorldComparison(left, right, report).run();
}

}  // namespace relc
