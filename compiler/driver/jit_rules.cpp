// Joins the middle end, the JIT and the runtime's table.
//
// Optimising takes about ten times as long as compiling a draft, and most calls from a console or a test are over in
// microseconds. So an entry starts as a draft, and is optimised once it has run for as long as that will take. A call
// that is under way then is interrupted, which undoes it, and starts again on the optimised code.
#include "compiler/driver/jit_rules.h"

#include <chrono>
#include <mutex>
#include <optional>

#include "compiler/backend/llvm/jit.h"
#include "compiler/driver/pipeline.h"
#include "runtime/start/entry_table.h"
#include "runtime/table/intrinsics.h"
#include "runtime/table/table_engine.h"

namespace relc {
namespace {

/// How long a draft may run, as a multiple of the time that it took to compile.
constexpr int64_t kDraftAllowance = 4;

int64_t now_in_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

class JitRules final : public Rules {
 public:
  JitRules(std::shared_ptr<const Program> program, const RulesOptions& options)
      : program_(std::move(program)),
        pipeline_(*program_, /*with_tests=*/true),
        options_(options),
        entries_(program_->functions.size() * rel::kCallModes),
        rules_{&pipeline_.plan().schema(), pipeline_.plan().indexes().data(), pipeline_.plan().erasable().data(),
               find_entry, this} {}

  const Program& program() const override { return *program_; }
  const rel::Schema& schema() const override { return pipeline_.plan().schema(); }

  World make_blank(const rel::Allocator& allocator) const override {
    const auto* interrupt = reinterpret_cast<const volatile int*>(options_.interrupt);
    rel::World* world = rel::make_world(rules_, {.allocator = allocator, .interrupt = interrupt});
    return World(world != nullptr ? &rel::engine_of(world) : nullptr);
  }

 private:
  struct CompiledEntry {
    std::atomic<rel::Entry> final_code;
    std::atomic<rel::Entry> draft;
    std::atomic<int64_t> draft_nanoseconds_left;
  };

  /// An entry has no parameter that says which it is, so `find_entry` leaves that here for `run_draft`.
  struct DraftCall {
    JitRules* rules;
    ir::EntryPoint point;
    int64_t deadline;
    bool is_late;
  };
  static thread_local DraftCall draft_call;

  CompiledEntry& entry_at(ir::EntryPoint point) {
    return entries_[rel::entry_index(point.function, static_cast<int32_t>(point.mode))];
  }

  static rel::Entry find_entry(void* context, int32_t function, int32_t mode) {
    auto& self = *static_cast<JitRules*>(context);
    const ir::EntryPoint point{function, static_cast<rel::CallMode>(mode)};
    if (const rel::Entry known = self.entry_at(point).final_code) return known;
    if (!self.options_.optimise || !self.options_.start_with_drafts) return self.final_code(point);
    draft_call = {&self, point};
    return run_draft;
  }

  static int32_t run_draft(rel::World* world, const rel::Word* arguments, rel::Word* result) {
    JitRules& self = *draft_call.rules;
    const rel::Entry draft = self.draft(draft_call.point);
    std::atomic<int64_t>& time_left = self.entry_at(draft_call.point).draft_nanoseconds_left;
    if (time_left > 0) {
      const int64_t start = now_in_nanoseconds();
      draft_call.deadline = start + time_left;
      const int32_t status = draft(world, arguments, result);
      time_left -= now_in_nanoseconds() - start;
      if (!draft_call.is_late || status == static_cast<int32_t>(rel::Status::Ok)) return status;
    }
    return self.final_code(draft_call.point)(world, arguments, result);
  }

  static int64_t poll_draft(rel::World* world) {
    draft_call.is_late = now_in_nanoseconds() > draft_call.deadline;
    return draft_call.is_late ? 1 : rel::rel_poll(world);
  }

  rel::Entry draft(ir::EntryPoint point) {
    CompiledEntry& entry = entry_at(point);
    if (entry.draft != nullptr) return entry.draft;
    const std::lock_guard lock(compiling_);
    if (entry.draft == nullptr) {
      const int64_t start = now_in_nanoseconds();
      if (!draft_jit_) draft_jit_.emplace(/*optimise=*/false, poll_draft);
      const rel::Entry code = draft_jit_->compile(*pipeline_.lowered({point}, {.optimise = false, .poll = true}));
      entry.draft_nanoseconds_left = (now_in_nanoseconds() - start) * kDraftAllowance;
      entry.draft = code;
    }
    return entry.draft;
  }

  [[gnu::noinline]] rel::Entry final_code(ir::EntryPoint point) {
    std::atomic<rel::Entry>& code = entry_at(point).final_code;
    const std::lock_guard lock(compiling_);
    if (code == nullptr) {
      if (!final_jit_) final_jit_.emplace(options_.optimise);
      code = final_jit_->compile(*pipeline_.lowered(
          {point}, {.optimise = options_.optimise, .poll = options_.interrupt != nullptr, .passes = options_.passes}));
    }
    return code;
  }

  std::shared_ptr<const Program> program_;
  Pipeline pipeline_;
  RulesOptions options_;
  std::vector<CompiledEntry> entries_;
  rel::Rules rules_;
  std::mutex compiling_;
  std::optional<Jit> draft_jit_;
  std::optional<Jit> final_jit_;
};

thread_local JitRules::DraftCall JitRules::draft_call;

}  // namespace

std::unique_ptr<Rules> load_jit_rules(std::shared_ptr<const Program> program, const RulesOptions& options) {
  return std::make_unique<JitRules>(std::move(program), options);
}

}  // namespace relc
