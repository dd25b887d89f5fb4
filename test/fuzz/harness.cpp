// What the fuzz targets share: small budgets, and one game to play.
#include "test/fuzz/harness.h"

#include <cstdio>
#include <cstdlib>

#include "compiler/base/files.h"
#include "compiler/base/render.h"
#include "compiler/base/runtime_text.h"
#include "compiler/course/course.h"
#include "compiler/desugar/desugar.h"
#include "compiler/plan/storage_plan.h"
#include "runtime/engine/lookup.h"
#include "runtime/save/save.h"
#include "runtime/table/table_engine.h"

namespace relc::fuzz {
namespace {

const Program& game_program() {
  static Program program;
  static const bool kCompiles = check_source(read_file(RELC_FUZZ_GAME).text, program);
  insist(kCompiles, "the game compiles");
  return program;
}

bool load_or_leave_alone(rel::Chars bytes, rel::OnLoss on_loss, rel::Engine& world) {
  const uint64_t before = world.hash();
  rel::Problem problem;
  if (rel::load_world(bytes, on_loss, world, problem)) return true;
  insist(!problem.message().empty(), "a refused load names its cause");
  insist(world.hash() == before, "a refused load leaves the world alone");
  return false;
}

void save_and_load_again(const rel::Engine& world, rel::SaveForm form) {
  rel::TextBuffer bytes;
  const rel::OwnedEngine copy(world.make_blank());
  insist(rel::save_world(world, form, bytes), "a loaded world can be saved");
  insist(load_or_leave_alone(bytes.view(), rel::OnLoss::Refuse, *copy), "its save loads");
  insist(copy->hash() == world.hash(), "its save holds the same world");
}

}  // namespace

void insist(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "it should be that %s\n", claim);
  std::abort();
}

bool check_source(std::string text, Program& program, std::string table) {
  Diagnostics diagnostics;
  const syntax::Module module = syntax::load(
      "game.rel", diagnostics, {.overlay = {{"game.rel", std::move(text)}, {"table.csv", std::move(table)}}});
  const auto evaluate = [](const Program& partial, const Function& function) {
    return evaluate_constant_within(kSteps, partial, function);
  };
  check(module, evaluate, program, diagnostics);
  if (!diagnostics.has_errors()) lay_out_course(program, diagnostics);
  insist(render(diagnostics, *module.sources).empty() == diagnostics.all().empty(), "diagnostics can be shown");
  return !diagnostics.has_errors();
}

const Interpreter& game() {
  static const Interpreter kInterpreter(game_program(), {.steps = kSteps});
  return kInterpreter;
}

const rel::Rules& table_rules() {
  static const auto kDesugared = desugar(game_program());
  static const StoragePlan kPlan(*kDesugared, true);
  static const rel::Rules kRules = {.schema = &kPlan.schema(),
                                    .indexes = kPlan.indexes().data(),
                                    .erasable = kPlan.erasable().data(),
                                    .entry = [](void*, int32_t, int32_t) -> rel::Entry {
                                      return [](rel::World*, const Word*, Word*) {
                                        return static_cast<int32_t>(rel::Status::Fault);
                                      };
                                    }};
  return kRules;
}

rel::Engine* new_world() {
  rel::Engine* world = game().make_blank();
  insist(rel::start_world(*world, 0) == rel::Status::Ok, "the game starts");
  return world;
}

void load_save(std::string_view bytes) {
  for (const rel::OnLoss on_loss : {rel::OnLoss::Refuse, rel::OnLoss::Drop}) {
    const rel::OwnedEngine world(new_world());
    if (!load_or_leave_alone(to_chars(bytes), on_loss, *world)) continue;
    const rel::OwnedEngine table(&rel::engine_of(rel::make_world(table_rules(), {})));
    if (load_or_leave_alone(to_chars(bytes), on_loss, *table)) {
      insist(table->hash() == world->hash(), "both engines load the same world");
    }
    save_and_load_again(*world, rel::SaveForm::Binary);
    save_and_load_again(*world, rel::SaveForm::Json);
    world->call(rel::find_function(world->schema(), "tick"), rel::CallMode::Commit, nullptr, nullptr);
    return;
  }
}

}  // namespace relc::fuzz
