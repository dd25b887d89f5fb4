// Writes what a player sees.
#include "runtime/view/view_text.h"

#include "runtime/save/saved_schema.h"
#include "runtime/text/format.h"
#include "runtime/text/json_writer.h"
#include "runtime/text/number.h"

namespace rel {
namespace {

enum class Notation : uint8_t { Console, Json };

/// A value is hidden whole, or if it is an array or list, element by element.
void write_seen_value(TextBuffer& out, const Schema& schema, const TypeInfo& type, const Word* words,
                      const bool* hidden, Notation notation) {
  const bool is_json = notation == Notation::Json;
  const auto write_part = [&](Part part) {
    bool is_hidden = false;
    for_each_leaf(schema, *part.type, [&](const Leaf& leaf) { is_hidden = is_hidden || hidden[part.position(leaf)]; });
    if (is_hidden) return static_cast<void>(out << (is_json ? "\"?\"" : "?"));
    is_json ? write_json_value(out, schema, part, words) : write_value(out, schema, part, words);
  };
  const Part whole = {&type};
  if (!has_elements(type) || (type.kind == ValueKind::List && hidden[kListLength])) return write_part(whole);
  const Elements elements(schema, whole, words);
  out << '[';
  for (int32_t index = 0; index < elements.size(); ++index) {
    if (index > 0) out << (is_json ? "," : ", ");
    write_part(elements[index]);
  }
  out << ']';
}

void write_seen_values(TextBuffer& out, const Schema& schema, const List<VariableInfo>& variables,
                       const SeenWords& seen, size_t first) {
  out << '(';
  for (const VariableInfo& variable : variables) {
    if (&variable != variables.begin()) out << ", ";
    const size_t at = first + static_cast<size_t>(variable.offset);
    write_seen_value(out, schema, schema.types[variable.type], &seen.words[at], &seen.hidden[at], Notation::Console);
  }
  out << ')';
}

/// Writes `"name":value` into an object that has been opened.
void write_seen_member(TextBuffer& out, const PlayerView& view, Chars name, int32_t type, size_t offset) {
  const WorldImage& image = view.image();
  if (!out.empty() && out.back() != '{') out << ',';
  write_json_string(out, name);
  write_seen_value(out << ':', *image.schema, image.schema->types[type], &image.words[offset], view.hidden() + offset,
                   Notation::Json);
}

void write_seen_row(TextBuffer& out, const PlayerView& view, const ImageObject* object) {
  out << '{';
  for (const VariableInfo& variable : view.image().variables_of(object)) {
    if (is_waiting_state(variable.name)) continue;
    write_seen_member(out, view, variable.name, variable.type,
                      (object == nullptr ? 0 : object->offset) + static_cast<size_t>(variable.offset));
  }
  out << '}';
}

}  // namespace

void write_seat(TextBuffer& out, const Schema& schema, int32_t seat) {
  const Word player = player_in(schema, seat);
  write_value(out, schema, schema.types[course_of(schema).players], &player);
}

int32_t find_seat(const Schema& schema, Chars name) {
  if (seat_count(schema) == 0) return -1;
  const TypeInfo& players = schema.types[course_of(schema).players];
  if (players.kind == ValueKind::Enum) {
    const EnumInfo& info = schema.enums[players.declaration];
    const Chars type_name = info.name;
    const bool is_qualified = name.starts_with(type_name) && name[type_name.size] == '.';
    return find_named(info.members, is_qualified ? name.from(type_name.size + 1) : name);
  }
  Word player = 0;
  if (parse_number(name, ValueKind::Int, player) != Parsed::Ok || !in_range(players, player)) return -1;
  return static_cast<int32_t>(player - players.low.get());
}

void write_view(TextBuffer& out, const PlayerView& view) {
  const Schema& schema = *view.image().schema;
  out << "{\"format\":" << save_format(schema);
  if (view.asked() != kAnyone) {
    const Word player = player_in(schema, view.asked());
    write_json_value(out << ",\"asked\":", schema, schema.types[course_of(schema).players], &player);
  }
  write_seen_row(out << ",\"globals\":", view, nullptr);
  out << ",\"formulas\":{";
  for (const SeenFormula& formula : view.formulas()) {
    const FunctionInfo& function = schema.functions[formula.function];
    write_seen_member(out, view, function.name, function.result, formula.offset);
  }
  write_json_array(out << "},\"objects\":", view.image().objects, [&](const ImageObject& object) {
    out << "{\"id\":" << object.id << ",\"type\":\"" << schema.object_types[object.type].name << "\",\"fields\":";
    write_seen_row(out, view, &object);
    out << '}';
  });
  out << "}\n";
}

void write_seen_output(TextBuffer& out, const Schema& schema, const SeenWords& output) {
  for (size_t at = 0; at < output.words.size(); at += 1 + output_item_words(schema, output.words[at])) {
    if (is_event_tag(output.words[at])) {
      const StructInfo& event = schema.events[index_of_tag(output.words[at])];
      write_seen_values(out << "event " << event.name, schema, event.fields, output, at + 1);
    } else {
      write_output_item(out, schema, &output.words[at]);
    }
    out << '\n';
  }
}

void write_seen_move(TextBuffer& out, const Schema& schema, int32_t function, const SeenWords& arguments) {
  const FunctionInfo& action = schema.functions[function];
  write_seen_values(out << action.name, schema, action.parameters, arguments, 0);
}

}  // namespace rel
