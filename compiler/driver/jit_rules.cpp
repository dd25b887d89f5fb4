// Joins the middle end, the JIT and the runtime's table.
#include "compiler/driver/jit_rules.h"

#include <mutex>
#include <optional>

#include "compiler/backend/llvm/jit.h"

#include "compiler/lower/lower.h"
#include "runtime/start/entry_table.h"
#include "runtime/table/table_engine.h"

namespace relc {
namespace {

class JitRules final : public Rules {
 public:
  JitRules(std::shared_ptr<const Program> program, const RulesOptions& options)
      : program_(std::move(program)),
        plan_(*program_, /*with_tests=*/true),
        options_(options),
        entries_(program_->functions.size() * rel::kCallModes),
        rules_{&plan_.schema(), plan_.indexed().data(), plan_.erasable().data(), find_entry, this} {}

  const Program& program() const override { return *program_; }
  const rel::Schema& schema() const override { return plan_.schema(); }

  World make_blank(const rel::Allocator& allocator) const override {
    const auto* interrupt = reinterpret_cast<const volatile int*>(options_.interrupt);
    rel::World* world = rel::make_world(rules_, {.allocator = allocator, .interrupt = interrupt});
    return World(world != nullptr ? &rel::engine_of(world) : nullptr);
  }

 private:
  static rel::Entry find_entry(void* context, int32_t function, int32_t mode) {
    auto& self = *static_cast<JitRules*>(context);
    const rel::Entry known = self.entries_[rel::entry_index(function, mode)].load(std::memory_order_acquire);
    return known != nullptr ? known : self.compile(function, mode);
  }

  [[gnu::noinline]] rel::Entry compile(int32_t function, int32_t mode) {
    const std::lock_guard lock(compiling_);
    std::atomic<rel::Entry>& entry = entries_[rel::entry_index(function, mode)];
    if (entry == nullptr) {
      if (!jit_) jit_.emplace(options_.optimise);
      entry = jit_->compile(*lower::lower(plan_, {{function, static_cast<rel::CallMode>(mode)}},
                                          {.optimise = options_.optimise, .poll = options_.interrupt != nullptr}));
    }
    return entry;
  }

  std::shared_ptr<const Program> program_;
  StoragePlan plan_;
  RulesOptions options_;
  std::vector<std::atomic<rel::Entry>> entries_;
  rel::Rules rules_;
  std::mutex compiling_;
  std::optional<Jit> jit_;
};

}  // namespace

std::unique_ptr<Rules> load_jit_rules(std::shared_ptr<const Program> program, const RulesOptions& options) {
  return std::make_unique<JitRules>(std::move(program), options);
}

}  // namespace relc
