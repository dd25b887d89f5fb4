// A checked program made ready to run, on either engine.
#include "compiler/driver/rules.h"

#include <utility>

#include "compiler/driver/jit_rules.h"
#include "compiler/interp/interpreter.h"

namespace relc {
namespace {

class InterpretedRules final : public Rules {
 public:
  InterpretedRules(std::shared_ptr<const Program> program, const RulesOptions& options)
      : program_(std::move(program)),
        interpreter_(*program_, {.interrupt = options.interrupt,
                                 .trace = options.trace,
                                 .trace_focus = options.trace_focus,
                                 .draws = options.draws}) {}

  const Program& program() const override { return *program_; }
  const rel::Schema& schema() const override { return interpreter_.schema(); }
  World make_blank(const rel::Allocator& allocator) const override { return World(interpreter_.make_blank(allocator)); }

 private:
  std::shared_ptr<const Program> program_;
  Interpreter interpreter_;
};

}  // namespace

std::unique_ptr<Rules> load_rules(std::shared_ptr<const Program> program, const RulesOptions& options) {
  if (options.engine == EngineKind::Jit && !options.trace && options.draws == nullptr)
    return load_jit_rules(std::move(program), options);
  return std::make_unique<InterpretedRules>(std::move(program), options);
}

}  // namespace relc
