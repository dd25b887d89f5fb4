// Tells what a call does as it happens, whether or not it is undone later.
#include "compiler/interp/tracer.h"

#include <algorithm>
#include <utility>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/text/number.h"

#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"

namespace relc::interp {

namespace {

/// -1 unless the text is like `#7`.
Word id_named(std::string_view text) {
  Word id = -1;
  return text.starts_with('#') &&
                 rel::parse_number(to_chars(text.substr(1)), rel::ValueKind::Int, id) == rel::Parsed::Ok && id > 0
             ? id
             : -1;
}

bool is_field_named(const rel::StructInfo& type, const rel::VariableInfo& field, std::string_view name) {
  return name == relc::view_of(field.name) || name == relc::view_of(type.name) ||
         name == concat(relc::view_of(type.name), '.', relc::view_of(field.name));
}

bool has_field_named(const rel::StructInfo& type, std::string_view name) {
  return name == relc::view_of(type.name) || std::ranges::any_of(type.fields, [&](const rel::VariableInfo& field) {
           return is_field_named(type, field, name);
         });
}

}  // namespace

bool can_focus_on(const rel::Schema& schema, std::string_view focus) {
  return id_named(focus) > 0 || rel::find_named(schema.globals, to_chars(focus)) >= 0 ||
         rel::find_function(schema, to_chars(focus)) >= 0 ||
         std::ranges::any_of(schema.object_types,
                             [&](const rel::StructInfo& type) { return has_field_named(type, focus); });
}

rel::Site site_of(const Program& program, const Failure& failure) {
  if (!failure.at.valid()) return rel::Site::make(failure.cause, 0, 0, failure.text);
  return rel::Site::make(failure.cause, failure.at.file, program.sources->line(failure.at), failure.text);
}

Tracer::Tracer(const Program& program, const rel::Schema& schema, const Messages& messages, const TraceSink& sink,
               std::string focus)
    : program_(program),
      schema_(schema),
      messages_(messages),
      sink_(sink),
      focus_(std::move(focus)),
      focus_id_(id_named(focus_)) {
  for (const Function& function : program.functions) indexes_.emplace(&function, indexes_.size());
}

bool Tracer::is_wanted(bool touches_focus) {
  if (!focus_.empty() && !touches_focus && std::ranges::none_of(calls_, &Call::is_focus)) return false;
  for (Call& call : calls_) {
    if (call.heading.empty()) continue;
    line_ << std::exchange(call.heading, "").c_str();
    flush(call.at);
    ++shown_calls_;
  }
  return true;
}

bool Tracer::names_focus(const rel::List<rel::VariableInfo>& variables, const Word* words) const {
  bool found = false;
  for (const rel::VariableInfo& variable : variables) {
    rel::each_scalar(schema_, rel::part_of(schema_, variable), words, [&](rel::Part scalar) {
      found |= scalar.type->kind == rel::ValueKind::Reference && words[scalar.position()] == focus_id_;
      return focus_id_ > 0;
    });
  }
  return found;
}

void Tracer::entered(const Function& function, const Word* arguments, Span at) {
  Call call{.function = indexes_.at(&function), .at = at};
  const bool is_implicit = !calls_.empty() && !at.valid() && function.copy_of < 0;
  if (rel::is_named(schema_.functions[call.function]) && !is_implicit && !function.is_wrapper) {
    rel::TextBuffer text;
    rel::write_call(text, schema_, call.function, arguments);
    call.text = text.terminated();
    call.heading = std::exchange(verb_, "call ") + call.text;
    call.is_focus = function.name == focus_;
  }
  const bool takes_focus = !call.text.empty() && function.is_transaction() &&
                           names_focus(schema_.functions[call.function].parameters, arguments);
  calls_.push_back(std::move(call));
  is_wanted(takes_focus);
}

void Tracer::left(const Word* result) {
  const Call& call = calls_.back();
  ended_shown_call_ = !call.text.empty() && call.heading.empty();
  if (ended_shown_call_) {
    const rel::TypeInfo& type = schema_.types[schema_.functions[call.function].result];
    if (type.kind != rel::ValueKind::Void) {
      rel::write_value(line_ << "return ", schema_, type, result);
      flush();
    }
    --shown_calls_;
  }
  calls_.pop_back();
}

void Tracer::failed(const Failure& failure, size_t depth) {
  line_.clear();
  const auto is_shown = [](const Call& call) { return !call.text.empty() && call.heading.empty(); };
  ended_shown_call_ = is_wanted(std::any_of(calls_.begin() + static_cast<int64_t>(depth), calls_.end(), is_shown));
  if (!ended_shown_call_) return calls_.resize(depth);
  rel::write_failure(line_, schema_, {site_of(program_, failure), {messages_.holes.data(), messages_.holes.size()}});
  flush();
  size_t shown_calls = shown_calls_;
  for (; calls_.size() > depth; calls_.pop_back()) {
    if (calls_.back().text.empty()) continue;
    line_ << "  in " << calls_.back().text.c_str();
    flush(calls_.back().at);
    --shown_calls;
  }
  shown_calls_ = shown_calls;
}

void Tracer::undone() {
  if (!is_wanted(ended_shown_call_)) return;
  line_ << "undone";
  flush();
}

/// Writes the subscripts and fields that follow the root of a place, whose `Part::index` is `index`. Returns its type.
const rel::TypeInfo& Tracer::write_path(const Expr& place, int64_t index, int32_t root) {
  if (index_of(place) != nullptr) {
    const int64_t length = chain_operand(place)->type->length;
    const rel::TypeInfo& array = write_path(*chain_operand(place), index / length, root);
    line_ << '[' << index % length << ']';
    return schema_.types[array.element];
  }
  if (const auto* field = place.as<expr::RecordField>()) {
    const rel::VariableInfo& member = rel::members_of(schema_, write_path(*field->record, index, root))[field->field];
    line_ << '.' << member.name;
    return schema_.types[member.type];
  }
  return schema_.types[root];
}

void Tracer::wrote(const Place& place, const Object* owner, const Word* old, const Word* value, Span at) {
  const rel::VariableInfo& variable =
      owner == nullptr ? schema_.globals[place.variable] : schema_.object_types[owner->type].fields[place.variable];
  if (rel::is_waiting_state(variable.name)) return;
  if (!is_wanted(owner == nullptr
                     ? relc::view_of(variable.name) == focus_
                     : place.owner == focus_id_ || is_field_named(schema_.object_types[owner->type], variable, focus_)))
    return;
  if (owner != nullptr) line_ << '#' << place.owner << '.';
  line_ << variable.name;
  const rel::TypeInfo& type = write_path(*place.expr, place.part.index, variable.type);
  rel::write_value(line_ << " = ", schema_, type, value);
  rel::write_value(line_ << ", was ", schema_, type, old);
  flush(at);
}

void Tracer::made(const Object& object, Span at) {
  const rel::StructInfo& type = schema_.object_types[object.type];
  if (!is_wanted(object.id == focus_id_ || has_field_named(type, focus_) ||
                 names_focus(type.fields, object.words.data())))
    return;
  line_ << (type.keys > 0 ? "link #" : "spawn #") << object.id << " = " << type.name << '(';
  for (const rel::VariableInfo& field : type.fields) {
    line_ << (field.offset > 0 ? ", " : "") << field.name << ": ";
    rel::write_value(line_, schema_, schema_.types[field.type], &object.words[field.offset]);
  }
  line_ << ')';
  flush(at);
}

void Tracer::erased(Word id, int32_t type, int64_t others, Span at) {
  if (!is_wanted(id == focus_id_ || has_field_named(schema_.object_types[type], focus_))) return;
  line_ << "erase #" << id;
  if (others > 0) line_ << ", and " << others << " more with it";
  flush(at);
}

void Tracer::sent(std::span<const Word> entry, Span at) {
  if (!is_wanted(rel::is_event_tag(entry[0]) &&
                 names_focus(schema_.events[rel::index_of_tag(entry[0])].fields, entry.data() + 1)))
    return;
  if (!rel::is_event_tag(entry[0])) line_ << "print ";
  rel::write_output(line_, schema_, {entry.data(), entry.size()});
  if (!line_.failed()) line_.truncate(line_.size() - 1);
  flush(at);
}

void Tracer::flush(Span at) {
  if (at.valid()) line_ << " (" << schema_.files[at.file] << ':' << program_.sources->line(at) << ')';
  sink_(std::string(2 * shown_calls_, ' ') + line_.terminated());
  line_.clear();
}

}  // namespace relc::interp
