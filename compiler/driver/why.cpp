// Runs a failed call again.
#include "compiler/driver/why.h"

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/driver/rules.h"
#include "compiler/interp/interpreter.h"
#include "runtime/console/scanner.h"
#include "runtime/save/image.h"
#include "runtime/text/format.h"

namespace relc {
namespace {

/// About a second's worth.
constexpr int64_t kStepsUnasked = 50'000'000;

}  // namespace

bool transfer_world(const rel::Engine& from, rel::Engine& to) {
  rel::WorldImage image;
  const World built(to.make_blank());
  if (built == nullptr || !image.capture(from)) return false;
  built->set_counters(image.next_id, image.random_state);
  for (int32_t global = 0; global < from.schema().globals.size; ++global) {
    built->write_global(global, image.variable(nullptr, from.schema().globals[global]).words);
  }
  for (const rel::ImageObject& object : image.objects) {
    if (!built->add_object(object.type, object.id, image.words.data() + object.offset)) return false;
  }
  return to.copy_from(*built);
}

std::string explain_failure(const Program& program, const rel::Engine& world, WhyOptions options,
                            const std::function<void(rel::Engine&)>& attempt) {
  std::string lines;
  const Interpreter interpreter(
      program, {.steps = options.is_asked ? INT64_MAX : kStepsUnasked, .interrupt = options.interrupt, .why = &lines});
  const World copy(interpreter.make_blank());
  if (copy == nullptr || !transfer_world(world, *copy)) return "  there is no memory to run it again\n";
  attempt(*copy);
  if (copy->failure().site.cause() != rel::Cause::Interrupted || options.is_asked) return lines;
  return "  it takes long on the interpreter; `:why` in `relc run` waits for it\n";
}

std::string explain_line(const Program& program, const rel::Engine& world, WhyOptions options, std::string_view line,
                         std::string* answer) {
  return explain_failure(program, world, options, [&](rel::Engine& copy) {
    rel::TextBuffer text;
    rel::Console(copy).run(to_chars(line), text);
    if (answer != nullptr) *answer = to_string(text);
  });
}

bool LastFailure::is_question(std::string_view line) {
  rel::Scanner scanner(to_chars(line));
  return scanner.eat(':') && scanner.name() == "why" && scanner.at_end();
}

void LastFailure::note(std::string_view line, rel::Answer answer, std::string_view text) {
  if (answer != rel::Answer::Refused && answer != rel::Answer::Fault) return;
  line_ = line;
  answer_ = text;
}

rel::Answer LastFailure::answer(const std::function<std::string(std::string_view, std::string*)>& explain,
                                rel::TextBuffer& out) const {
  if (line_.empty()) {
    out << "error: nothing has been refused, and nothing has faulted\n";
    return rel::Answer::Error;
  }
  std::string again;
  const std::string lines = explain(line_, &again);
  if (again != answer_) {
    rel::write_quoted(out << "error: ", to_chars(trim(line_)))
        << " does not fail in that way on the interpreter; has the world changed?\n";
    return rel::Answer::Error;
  }
  out << to_chars(answer_) << to_chars(lines);
  return rel::Answer::Ok;
}

}  // namespace relc
