// A typed expression or statement, compiled as one more transaction of the session's rules.
#include "compiler/tools/repl/snippet.h"

#include <algorithm>

#include "compiler/base/render.h"
#include "compiler/interp/interpreter.h"
#include "compiler/tools/repl/entry.h"
#include "runtime/engine/lookup.h"
#include "runtime/save/image.h"
#include "runtime/text/format.h"

namespace relc::repl {
namespace {

constexpr std::string_view kName = "_typed_line";
constexpr std::string_view kAsTransaction = "private transaction _typed_line()";
/// Each call that a test makes handles its own events, and may ask or answer a question.
constexpr std::string_view kAsTest = "test \"_typed_line\"";
constexpr std::string_view kStatementStart = " {\n";
constexpr std::string_view kExpressionStart = " { let _typed_value = (\n";

/// About as long as the JIT would take to compile a line.
constexpr int64_t kStepsWorthInterpreting = 200'000;

std::string as_expression(std::string_view head, std::string_view text) {
  return concat(head, kExpressionStart, text, "\n); print \"{_typed_value}\" }");
}
std::string as_statements(std::string_view head, std::string_view text) {
  return concat(head, kStatementStart, text, "\n}");
}

rel::Status call_typed_line(rel::Engine& world) {
  int32_t function = world.schema().functions.size - 1;
  while (view_of(world.schema().functions[function].name) != kName) --function;
  return world.call(function, rel::CallMode::Commit, nullptr, nullptr);
}

bool declare_same_world(const rel::Schema& rules, const rel::Schema& extended) {
  return rules.globals.size == extended.globals.size && rules.object_types.size == extended.object_types.size;
}

}  // namespace

Snippet::Snippet(const Rulebook& book, const Program& program, std::string_view text)
    : head_(program.course.handlers.empty() && program.course.is_asking < 0 ? kAsTransaction : kAsTest),
      text_(text),
      is_expression_(parses(as_expression(head_, text))) {
  if (is_expression_) compilation_ = book.compile_with(as_expression(head_, text));
  if (compiles()) return;
  // A call that gives no value reads like an expression too.
  Compilation statements = book.compile_with(as_statements(head_, text));
  if (is_expression_ && statements.program == nullptr) return;
  is_expression_ = false;
  compilation_ = std::move(statements);
}

std::string Snippet::errors(bool colour) const {
  SourceSet sources;
  for (int32_t index = 0; index <= file(); ++index) {
    const SourceFile& source = compilation_.sources->file(index);
    sources.add(source.path, index == file() ? text_ : source.text);
  }
  const auto start = static_cast<uint32_t>(head_.size() + (is_expression_ ? kExpressionStart : kStatementStart).size());
  const auto unwrap = [&](Span& span) {
    if (span.file != file()) return;
    for (uint32_t* offset : {&span.begin, &span.end}) {
      *offset = std::clamp<uint32_t>(*offset, start, start + text_.size()) - start;
    }
  };
  std::string rendered;
  for (Diagnostic diagnostic : compilation_.diagnostics.all()) {
    if (diagnostic.severity != Severity::Error) continue;
    unwrap(diagnostic.span);
    for (Label& label : diagnostic.labels) unwrap(label.span);
    for (Fix& fix : diagnostic.fixes) unwrap(fix.span);
    rendered += render(diagnostic, sources, colour);
  }
  return rendered;
}

rel::Answer Snippet::run(rel::Engine& world, const RulesOptions& options, bool keeps_changes,
                         rel::TextBuffer& out) const {
  // Most lines are over sooner than they could be compiled, and both engines give the same answer.
  const Interpreter interpreter(*compilation_.program,
                                {.steps = kStepsWorthInterpreting, .interrupt = options.interrupt});
  if (!declare_same_world(world.schema(), interpreter.schema())) {
    out << "error: the entry closes a bracket that it did not open\n";
    return rel::Answer::Error;
  }
  std::unique_ptr<Rules> compiled;
  for (World copy(interpreter.make_blank()); copy != nullptr && transfer_world(world, *copy);
       copy = compiled->make_blank()) {
    const rel::Status status = call_typed_line(*copy);
    const bool was_stopped = status != rel::Status::Ok && copy->failure().site.cause() == rel::Cause::Interrupted;
    if (was_stopped && compiled == nullptr && *options.interrupt == 0) {
      compiled = load_rules(compilation_.program, options);
      continue;
    }
    if (status == rel::Status::Ok && keeps_changes && !transfer_world(*copy, world)) break;
    return answer(*copy, status, out);
  }
  return rel::answer_out_of_memory(world.schema(), out);
}

std::string Snippet::explain(const rel::Engine& world, WhyOptions options, std::string* text) const {
  return explain_failure(*compilation_.program, world, options, [&](rel::Engine& copy) {
    rel::TextBuffer out;
    answer(copy, call_typed_line(copy), out);
    *text = to_string(out);
  });
}

rel::Answer Snippet::answer(const rel::Engine& copy, rel::Status status, rel::TextBuffer& out) const {
  if (status == rel::Status::Ok) {
    rel::write_output(out, copy.schema(), copy.output());
    if (!is_expression_) out << "ok\n";
    return rel::Answer::Ok;
  }
  // As at the console, a failure in the line itself has no location.
  rel::Failure failure = copy.failure();
  const rel::Site site = failure.site;
  if (site.file() == file()) failure.site = rel::Site::make(site.cause(), 0, 0, site.text());
  return rel::answer_failure(copy.schema(), failure, out);
}

}  // namespace relc::repl
