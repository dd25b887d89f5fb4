// The stages between a checked program and a back end.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/ir.h"
#include "compiler/optimise/report.h"
#include "compiler/plan/storage_plan.h"
#include "compiler/sema/program.h"

namespace relc {

/// In `PassOptions::print_after`, it stands for every stage and pass.
constexpr std::string_view kEveryPass = "all";

/// Switches for looking into the compiler. None of them changes what a game does.
struct PassOptions {
  bool verify = false;  ///< Whether the IR is verified after every pass, not only before and after lowering.
  std::vector<std::string> print_after;         ///< Names from `printable_passes`.
  std::vector<std::string> disabled;            ///< Names from `optional_passes`.
  std::function<void(std::string_view)> print;  ///< Is given the IR that `print_after` asks for.

  bool any() const { return verify || !print_after.empty() || !disabled.empty(); }
};

/// The passes that can be switched off, in the order that they first run.
std::vector<std::string> optional_passes();
/// The stages and passes after which the IR can be printed, and `kEveryPass`.
std::vector<std::string> printable_passes();

struct PipelineOptions {
  bool optimise = true;
  bool poll = false;              ///< Whether loops look at the interrupt flag.
  bool is_whole_program = false;  ///< Whether the entries are all that will ever run on their worlds.
  bool tracks_changes = false;
  PassOptions passes;
  optimise::Report* report = nullptr;  ///< Takes the matrices and remarks, if it is given.
};

/// Compiles entry points of one program, which must outlive it. Its modules all work on the same worlds, so entries
/// can be compiled one at a time, and on several threads at once.
class Pipeline {
 public:
  /// Without `with_tests`, no `test` may be compiled, and what only they need costs nothing.
  Pipeline(const Program& written, bool with_tests);

  /// The program as its author wrote it. The IR refers to `plan().program()` instead.
  const Program& written() const { return desugared_->as_written(); }
  const StoragePlan& plan() const { return plan_; }

  /// One function with `Role::Entry` for each of `entries`, and all that they call, as the optimiser leaves them.
  std::unique_ptr<ir::Module> optimised(const std::vector<ir::EntryPoint>& entries,
                                        const PipelineOptions& options) const;
  /// The optimised IR with rows, undo and failure spelled out, ready for a back end.
  std::unique_ptr<ir::Module> lowered(const std::vector<ir::EntryPoint>& entries, const PipelineOptions& options) const;

 private:
  std::unique_ptr<const Program> desugared_;
  StoragePlan plan_;
};

}  // namespace relc
