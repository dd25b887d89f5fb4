// What the schema says about the rules as a whole.
#include "compiler/schema/fingerprint.h"
#include "test/unit/interp/game.h"

namespace relc::interp_test {
namespace {

Fingerprint fingerprint(const std::string& text) { return fingerprint_of(*checked(text)); }

TEST(Schema, TheRulesHashFollowsTheRulesAlone) {
  const uint64_t hash =
      fingerprint("global g = 1\nfn f(x: int) = x + 1\ntransaction t() { require g<9; g = f(g) }").hash;
  EXPECT_EQ(hash, fingerprint(R"(
    test "first" { print "{g}"; t() }
    global g = 1  // Gold.
    /// Adds one.
    fn f(y: int) = (y + 1)
    transaction t() {
      require g < 9
      g = f(g)
    })")
                      .hash);
  for (const char* other : {"global g = 2\nfn f(x: int) = x + 1\ntransaction t() { require g<9; g = f(g) }",
                            "global g = 1\nfn f(x: int) = x - 1\ntransaction t() { require g<9; g = f(g) }",
                            "global g = 1\nfn f(x: 0..9) = x + 1\ntransaction t() { require g<9; g = f(g) }",
                            "global g = 1\nfn f(x: int) = x + 1\ntransaction t() { g = f(g); require g<9 }",
                            "global g = 1\nfn f(x: int) = x + 1\naction t() { require g<9; g = f(g) }"}) {
    EXPECT_NE(hash, fingerprint(other).hash) << other;
  }
}

TEST(Schema, OnlyRulesRevealIds) {
  EXPECT_FALSE(fingerprint("kind K {}\nfn f(o: object) = o as K\ntest \"t\" { expect (1 as K).id == 0 }").reveals_ids);
  EXPECT_TRUE(fingerprint("kind K {}\nfn f(k: K) = k.id").reveals_ids);
  EXPECT_TRUE(fingerprint("kind K {}\nfn f(n: int) = n as K").reveals_ids);
}

}  // namespace
}  // namespace relc::interp_test
