// Z3 starts only for what linear algebra cannot prove.
#include <gtest/gtest.h>

#include "compiler/driver/front.h"
#include "compiler/prove/prove.h"

namespace relc {
namespace {

ProofEffort effort_of(const Compilation& compilation) {
  Diagnostics diagnostics;
  const ProofEffort effort = prove_conservations(*compilation.program, diagnostics);
  EXPECT_FALSE(diagnostics.has_errors());
  return effort;
}

ProofEffort effort_of_rule(const std::string& body) {
  const std::string rules = "kind T { gold: int }; global bank = 0; conserve gold = bank + sum(t.gold for t in T)\n";
  return effort_of(
      compile_text("rules.rel", rules + "transaction rule(p: T, n: int) { " + body + " }", {.prove = false}));
}

TEST(ProofEffort, ExamplesNeedNoSolver) {
  EXPECT_EQ(effort_of(compile_file(RELC_EXAMPLES "/market.rel", {.prove = false})), ProofEffort::Algebra);
  EXPECT_EQ(effort_of(compile_file(RELC_EXAMPLES "/workshop.rel", {.prove = false})), ProofEffort::Algebra);
}

TEST(ProofEffort, BranchesAndLoopsThatCancelNeedNoSolver) {
  for (const char* body :
       {"if n > 0 { p.gold -= n / 7; bank += n / 7 }", "for t in T where t.gold > n { t.gold -= n; p.gold += n }",
        "var all = 0; for t in T { all += t.gold; t.gold = 0 }; bank += all",
        "for t in T { t.gold += n }; bank -= n * count(T)", "bank += p.gold; p.gold = 0; erase p"}) {
    EXPECT_EQ(effort_of_rule(body), ProofEffort::Algebra) << body;
  }
}

TEST(ProofEffort, RoundingTwoWaysNeedsTheSolver) {
  EXPECT_EQ(effort_of_rule("p.gold -= n; bank += n / 2 + (n + 1) / 2"), ProofEffort::Solver);
}

}  // namespace
}  // namespace relc
