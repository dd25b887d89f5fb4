// A checked program made ready to run, on either engine.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "compiler/driver/pipeline.h"
#include "compiler/sema/program.h"
#include "runtime/engine/engine.h"

namespace relc {

class DrawSource;

struct DestroyWorld {
  void operator()(rel::Engine* world) const { world->destroy(); }
};

/// It must not outlive the `Rules` that made it. Wrap the result of `make_blank` in one too.
using World = std::unique_ptr<rel::Engine, DestroyWorld>;

enum class EngineKind : uint8_t { Jit, Interpreter };

struct RulesOptions {
  EngineKind engine = EngineKind::Jit;
  bool optimise = true;  ///< `-O2` or `-O0`; the interpreter ignores it.
  /// Whether the JIT puts off optimising each call until it has run for long enough to repay that.
  bool start_with_drafts = true;
  /// Polled in loops. While it is not 0, a call that polls is undone and ends with `Cause::Interrupted`.
  const std::atomic<int32_t>* interrupt = nullptr;
  /// Is given a line for each call, write and `print`. Setting it selects the interpreter.
  std::function<void(std::string_view)> trace;
  std::string trace_focus;      ///< As in `InterpreterOptions`.
  DrawSource* draws = nullptr;  ///< Setting it selects the interpreter too.
  PassOptions passes;           ///< For the JIT.
};

/// Owns the program and its code. Worlds share nothing, so each can have its own thread.
class Rules {
 public:
  virtual ~Rules() = default;

  virtual const Program& program() const = 0;
  virtual const rel::Schema& schema() const = 0;
  /// A world of zero values and no objects, whose `Schema::setup` has yet to be called. Null without memory.
  virtual World make_blank(const rel::Allocator& allocator = {}) const = 0;
};

std::unique_ptr<Rules> load_rules(std::shared_ptr<const Program> program, const RulesOptions& options);

}  // namespace relc
