// Tells what a call does as it happens, whether or not it is undone later.
#include "compiler/interp/tracer.h"

#include <utility>

#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"

namespace relc::interp {

rel::Site site_of(const Program& program, const Failure& failure) {
  if (!failure.at.valid()) return rel::Site::make(failure.cause, 0, 0, failure.text);
  return rel::Site::make(failure.cause, failure.at.file, program.sources->line(failure.at), failure.text);
}

Tracer::Tracer(const Program& program, const rel::Schema& schema, const Messages& messages, const TraceSink& sink)
    : program_(program), schema_(schema), messages_(messages), sink_(sink) {
  for (const Function& function : program.functions) indexes_.emplace(&function, indexes_.size());
}

void Tracer::entered(const Function& function, const Word* arguments, Span at) {
  Call call{.function = indexes_.at(&function), .at = at};
  const bool is_implicit = !calls_.empty() && !at.valid() && function.copy_of < 0;
  if (rel::is_named(schema_.functions[call.function]) && !is_implicit && !function.is_wrapper) {
    rel::TextBuffer text;
    rel::write_call(text, schema_, call.function, arguments);
    call.text = text.terminated();
    line_ << std::exchange(verb_, "call ") << text.view();
    flush(at);
    ++shown_calls_;
  }
  calls_.push_back(std::move(call));
}

void Tracer::left(const Word* result) {
  const Call& call = calls_.back();
  if (!call.text.empty()) {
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
  if (owner != nullptr) line_ << '#' << place.owner << '.';
  line_ << variable.name;
  const rel::TypeInfo& type = write_path(*place.expr, place.part.index, variable.type);
  rel::write_value(line_ << " = ", schema_, type, value);
  rel::write_value(line_ << ", was ", schema_, type, old);
  flush(at);
}

void Tracer::made(const Object& object, Span at) {
  const rel::StructInfo& type = schema_.object_types[object.type];
  line_ << (type.keys > 0 ? "link #" : "spawn #") << object.id << " = " << type.name << '(';
  for (const rel::VariableInfo& field : type.fields) {
    line_ << (field.offset > 0 ? ", " : "") << field.name << ": ";
    rel::write_value(line_, schema_, schema_.types[field.type], &object.words[field.offset]);
  }
  line_ << ')';
  flush(at);
}

void Tracer::erased(Word id, int64_t others, Span at) {
  line_ << "erase #" << id;
  if (others > 0) line_ << ", and " << others << " more with it";
  flush(at);
}

void Tracer::sent(std::span<const Word> entry, Span at) {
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
