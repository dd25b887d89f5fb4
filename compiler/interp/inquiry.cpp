// The words of `:why`.
#include "compiler/interp/inquiry.h"

#include <algorithm>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/interp/store.h"
#include "compiler/schema/schema.h"
#include "compiler/sema/walk.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"

namespace relc::interp {
namespace {

constexpr size_t kMostObjects = 6;
constexpr size_t kMostPrintedLines = 20;
constexpr int64_t kMostShownWords = 32;

/// Whether evaluating it again changes nothing and takes no time.
bool is_plain_read(const Function& function, const Expr& expr) {
  if (const auto* local = expr.as<expr::Local>()) return !function.locals[local->local].name.empty();
  bool is_plain =
      expr.is<expr::Global, expr::Field, expr::RecordField, expr::Element, expr::ListElement, expr::EnumField>();
  for_each_child(expr, [&](const Expr& child) {
    walk_expressions(child, [&](const Expr& part) {
      is_plain &= part.is<expr::Literal, expr::Constant, expr::Convert, expr::Binary, expr::BuiltinCall>() ||
                  is_plain_read(function, part);
    });
  });
  return is_plain;
}

bool is_same_type(const rel::Schema& schema, const rel::TypeInfo& info, const Type& type) {
  if (info.kind != value_kind(type.kind) || info.words != type.words) return false;
  if (type.element != nullptr)
    return info.length == type.length && is_same_type(schema, schema.types[info.element], *type.element);
  return type.is(TypeKind::Big) || info.declaration == type.declaration;
}

}  // namespace

std::vector<const Expr*> reads_within(const Function& function, Span span) {
  std::vector<const Expr*> reads;
  std::vector<Span> covered;
  const Span at = span;
  walk_expressions(function.body, [&](const Expr& expr) {
    if (expr.at == at && span == at) span = expr.span;
  });
  walk_expressions(function.body, [&](const Expr& expr) {
    const auto covers = [&](Span outer) { return outer.contains(expr.span); };
    if (!span.contains(expr.span) || std::ranges::any_of(covered, covers)) return;
    if (expr.is<expr::Aggregate, expr::Collect, expr::ArrayFor, expr::Match, expr::Sequence>())
      return covered.push_back(expr.span);
    // The parts of what failed are of more use than the whole.
    if (!is_plain_read(function, expr) || expr.type->words > kMostShownWords || expr.at == at) return;
    reads.push_back(&expr);
    covered.push_back(expr.span);
  });
  return reads;
}

void Inquiry::forget() {
  has_call_ = false;
  values_.clear();
  ids_.clear();
  objects_.clear();
  scopes_.clear();
  output_.reset();
}

std::string Inquiry::place_of(Span span) const {
  return span.valid() ? concat(" (", relc::view_of(schema_.files[span.file]), ':', program_.sources->line(span), ')')
                      : "";
}

void Inquiry::describe_object(Word id) {
  const Object* object = store_.find(id);
  if (object == nullptr || ids_.size() == kMostObjects || std::ranges::count(ids_, id) > 0) return;
  ids_.push_back(id);
  const rel::StructInfo& type = schema_.object_types[object->type];
  rel::TextBuffer line;
  line << '#' << id << " is " << type.name << '(';
  for (const rel::VariableInfo& field : type.fields) {
    line << (field.offset > 0 ? ", " : "") << field.name << ": ";
    const rel::TypeInfo& held = schema_.types[field.type];
    held.words > kMostShownWords ? static_cast<void>(line << "...")
                                 : rel::write_value(line, schema_, rel::Part{&held}, &object->words[field.offset]);
  }
  objects_.push_back(to_string(line << ')'));
}

std::string Inquiry::show(const Type& type, const Word* words) {
  if (type.words > kMostShownWords) return "...";
  if (type.is(TypeKind::Reference)) {
    describe_object(*words);
    if (*words != 0 && store_.find(*words) == nullptr) return concat("none (#", *words, " has been erased)");
  }
  if (type.is_array() && !type.is_compound()) {
    std::vector<std::string> items;
    for (int64_t at = 0; at < type.length; ++at) items.push_back(show(*type.element, words + at * type.element->words));
    return concat('[', join(items, ", "), ']');
  }
  const rel::TypeInfo scalar = rel::scalar_type(value_kind(type.kind), type.declaration);
  const auto* found =
      std::ranges::find_if(schema_.types, [&](const rel::TypeInfo& info) { return is_same_type(schema_, info, type); });
  if (!type.is_scalar() && found == schema_.types.end()) return "...";
  rel::TextBuffer text;
  rel::write_value(text, schema_, rel::Part{type.is_scalar() ? &scalar : found}, words);
  return to_string(text);
}

void Inquiry::note_store(const Expr& place, Word owner) {
  describe_object(owner);
  if (place.span.valid())
    values_.push_back(concat("it was to be stored in ", program_.sources->text(place.span),
                             owner != 0 ? concat(" of #", owner) : ""));
}

void Inquiry::note_value(const Expr& expr, const Word* words) {
  std::string line = concat(program_.sources->text(expr.span), " = ", show(*expr.type, words));
  if (std::ranges::count(values_, line) == 0) values_.push_back(std::move(line));
}

void Inquiry::note_loop(const Local& local, const Word* words) {
  if (local.span.valid() && !local.name.empty())
    scopes_.push_back(concat("for ", local.name, " = ", show(*local.type, words), place_of(local.span)));
}

void Inquiry::note_iteration(Span loop, int64_t iteration) {
  if (loop.valid()) scopes_.push_back(concat("in iteration ", iteration, place_of(loop)));
}

void Inquiry::note_call(const Function& function, const Word* arguments, Span at) {
  has_call_ = true;
  if (function.is_wrapper || function.name.empty() || function.name == "_typed_line" || !function.span.valid()) return;
  if (function.kind == FunctionKind::Test) return scopes_.push_back(concat("in test \"", function.name, '"'));
  std::vector<std::string> shown;
  for (size_t index = 0; index < function.parameters.size(); ++index) {
    const Local& local = function.locals[index];
    if (!local.name.empty()) shown.push_back(concat(local.name, ": ", show(*local.type, arguments)));
    arguments += local.type->words;
  }
  scopes_.push_back(concat("in ", function.name, '(', join(shown, ", "), ')', place_of(at)));
}

void Inquiry::note_output(std::span<const Word> output) {
  if (output_) return;
  rel::TextBuffer text;
  rel::write_output(text, schema_, {output.data(), output.size()});
  output_ = to_string(text);
}

std::string Inquiry::report(const Failure& failure) const {
  std::string out;
  const auto add = [&](std::string_view line) { append(out, "  ", line, '\n'); };
  if (failure.at.valid()) {
    const int line = program_.sources->line(failure.at);
    add(concat(line, " | ", trim(program_.sources->file(failure.at.file).line_text(line))));
  }
  if (!failure.detail.empty()) add(failure.detail);
  for (const std::vector<std::string>* lines : {&values_, &scopes_, &objects_}) std::ranges::for_each(*lines, add);
  std::vector<std::string_view> printed = split(output_ ? std::string_view(*output_) : "", '\n');
  if (!printed.empty()) printed.pop_back();
  if (printed.size() > kMostPrintedLines) {
    add(concat("printed ", counted(std::ssize(printed) - static_cast<int64_t>(kMostPrintedLines), "earlier line"),
               ", and then:"));
    printed.erase(printed.begin(), printed.end() - kMostPrintedLines);
  }
  for (const std::string_view line : printed) add(concat("printed: ", line));
  return out;
}

}  // namespace relc::interp
