// The reference interpreter: the plain meaning of a checked program, against which every other engine is judged.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>

#include "compiler/interp/draws.h"
#include "compiler/interp/shape.h"
#include "compiler/schema/block_writer.h"
#include "compiler/sema/check.h"
#include "compiler/sema/program.h"
#include "runtime/engine/engine.h"

namespace relc {

/// Takes one line, without its end.
using TraceSink = std::function<void(std::string_view)>;

struct InterpreterOptions {
  /// A step is a statement, an argument, an iteration of a loop, or an operation on one scalar; starting a call or a
  /// loop is two. A call from outside that needs more ends with `Cause::Interrupted`, as does one that finds
  /// `interrupt` raised.
  int64_t steps = std::numeric_limits<int64_t>::max();
  int64_t* steps_taken = nullptr;  ///< Grows by the steps of each call, if they are limited.
  const std::atomic<int32_t>* interrupt = nullptr;
  TraceSink trace;
  std::string trace_focus;     ///< If it is set, the trace has only what touches this global, field, function or `#id`.
  std::string* why = nullptr;  ///< Is given the lines that explain each call from outside that fails.
  DrawSource* draws = nullptr;
};

/// The program must outlive it, and it must outlive its worlds.
class Interpreter {
 public:
  explicit Interpreter(const Program& program, InterpreterOptions options = {});

  const rel::Schema& schema() const { return schema_.root<rel::Schema>(); }
  /// As `rel::Engine::make_blank`.
  rel::Engine* make_blank(const rel::Allocator& allocator = {}) const;

 private:
  class World;

  const Program& program_;
  InterpreterOptions options_;
  DataBlock schema_;
  interp::WorldShape shape_;
};

/// The checker's `ConstantEvaluator`.
ConstantValue evaluate_constant(const Program& program, const Function& function);
/// The same, with another limit than the language's.
ConstantValue evaluate_constant_within(int64_t steps, const Program& program, const Function& function);

}  // namespace relc
