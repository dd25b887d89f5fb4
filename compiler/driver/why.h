// Says why a call failed. It changed nothing, so it is made again on the interpreter, in a copy of the world.
#pragma once

#include <atomic>
#include <functional>
#include <string>

#include "compiler/sema/program.h"
#include "runtime/console/console.h"

namespace relc {

/// Between two sets of rules that declare the same world. False without memory.
bool transfer_world(const rel::Engine& from, rel::Engine& to);

struct WhyOptions {
  bool is_asked = false;  ///< If nobody has asked, a call that takes long is given up.
  const std::atomic<int32_t>* interrupt = nullptr;
};

/// Indented lines about the last call of `attempt` that failed.
std::string explain_failure(const Program& program, const rel::Engine& world, WhyOptions options,
                            const std::function<void(rel::Engine&)>& attempt);

/// The same for a line of the console. `answer` is given what the copy answers.
std::string explain_line(const Program& program, const rel::Engine& world, WhyOptions options, std::string_view line,
                         std::string* answer = nullptr);

/// What `:why` is about.
class LastFailure {
 public:
  /// Whether the line is `:why`.
  static bool is_question(std::string_view line);

  void note(std::string_view line, rel::Answer answer, std::string_view text);
  /// `explain(line, answer)` is as `explain_line`.
  rel::Answer answer(const std::function<std::string(std::string_view, std::string*)>& explain,
                     rel::TextBuffer& out) const;

 private:
  std::string line_;
  std::string answer_;
};

}  // namespace relc
