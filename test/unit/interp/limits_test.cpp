// The interpreter's promises about memory, stack and steps.
#include <pthread.h>

#include "runtime/engine/lookup.h"
#include "test/unit/interp/game.h"

namespace relc::interp_test {
namespace {

TEST(Interpreter, CascadesThroughALongChainOnASmallStack) {
  Game game(R"(
    kind Root {}
    relation on(below: object)
    global root = spawn Root
    init {
      var top: object = root
      repeat 100_000 { top = link on(top) }
    }
    formula facts = count(on)
    transaction fell(keeps: bool) { erase root; require keeps, "{count(on)} left" }
  )");
  const auto play = [](void* argument) -> void* {
    const Game& game = *static_cast<Game*>(argument);
    EXPECT_EQ(game.say("fell(false)"), "refused: 0 left (game.rel:10)");
    EXPECT_EQ(game.say("facts"), "100000");
    EXPECT_EQ(game.say("fell(true)"), "ok");
    EXPECT_EQ(game.say("facts"), "0");
    return nullptr;
  };
  pthread_attr_t small_stack;
  pthread_attr_init(&small_stack);
  pthread_attr_setstacksize(&small_stack, 256 << 10);
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &small_stack, play, &game), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&small_stack);
}

TEST(Interpreter, UndoMemoryFollowsWhatChangedAndNotHowOften) {
  Game game(R"(
    kind Spark { heat: int }
    global spark = spawn Spark
    global turns = 0
    private transaction turn() {
      turns += 1
      spark.heat += 1
      erase spark
      spark = spawn Spark
    }
    transaction play(n: int) { repeat n { turn(); try turn() } }
  )");
  EXPECT_EQ(game.say("play(10)"), "ok");
  const size_t peak = game.memory.peak;
  EXPECT_EQ(game.say("play(10_000)"), "ok");
  EXPECT_EQ(game.memory.peak, peak);
}

TEST(Interpreter, RunningOutOfMemoryAnywhereLeavesTheWorldWhole) {
  Game game(R"(
    kind Thing { size: int }
    relation holds(holder: Thing, owned item: Thing) { since: int }
    global a = spawn Thing
    global b = spawn Thing
    init { link holds(a, b) }
    private transaction shuffle(keeps: bool) {
      a.size += random(1..9)
      link holds(spawn Thing, b, 3)
      link holds(a, spawn Thing)
      print "{a.size}"
      require keeps
    }
    transaction play() { try shuffle(false); try shuffle(true); b.size = 1; erase a }
    formula held = count(holds(a, _))
  )");
  const std::string before = game.say(":dump");
  const int32_t play = rel::find_function(game.world->schema(), "play");
  int failures = 0;
  for (;; ++failures) {
    game.memory.allocations_left = failures;
    const rel::Status status = game.world->call(play, rel::CallMode::Commit, nullptr, nullptr);
    game.memory.allocations_left = -1;
    if (status == rel::Status::Ok) break;
    ASSERT_EQ(game.world->failure().site.cause(), rel::Cause::OutOfMemory);
    ASSERT_EQ(game.say(":dump"), before);
    ASSERT_EQ(game.say("held"), "1");
  }
  EXPECT_GT(failures, 50);
  game.world.reset();
  EXPECT_EQ(game.memory.used, 0U);
}

TEST(Interpreter, APatternTakesStepsForItsMatchesAlone) {
  const Game game(R"(
    relation cell(x: int, y: int, z: int)
    transaction fill(x: int) { for y in 0..10 { for z in 0..10 { link cell(x, y, z) } } }
    formula few = sum(count(cell(x, 3, _)) + count(cell(_, x, 4)) for x in 0..10)
    formula many = sum(c.x for c in cell)
  )",
                  {.steps = 1500});
  for (int x = 0; x < 20; ++x) ASSERT_EQ(game.say(concat("fill(", x, ')')), "ok");
  EXPECT_EQ(game.say("few"), "300");
  EXPECT_EQ(game.say("many"), "fault: interrupted");
}

TEST(Interpreter, LoopsThatMustUseUpTheStepsDoNotBegin) {
  int writes = 0;
  const Game game(R"(
    global n = 0
    transaction nested() { repeat 1000 { for _ in 0..1000 { n += 1 } } }
    transaction leaves() { repeat 1000 { for _ in 0..1000 { n += 1; return } } }
    formula found = first(i for i in 0..MAX_INT where i > 2)
  )",
                  {.steps = 100'000, .trace = [&](std::string_view line) { writes += line.starts_with("  n = "); }});
  EXPECT_EQ(game.say("nested"), "fault: interrupted");
  EXPECT_EQ(writes, 0);
  EXPECT_EQ(game.say("leaves"), "ok");
  EXPECT_EQ(writes, 1);
  EXPECT_EQ(game.say("found"), "3");
}

TEST(Interpreter, ARaisedFlagUndoesTheCall) {
  std::atomic<int32_t> flag = 0;
  const Game game(
      "global n = 0\ntransaction spin() { repeat MAX_INT { n += 1 } }",
      {.interrupt = &flag, .trace = [&](std::string_view line) { flag |= line.find("n = 9") != line.npos; }});
  EXPECT_EQ(game.say("spin"), "fault: interrupted");
  EXPECT_EQ(game.say("n"), "0");
}

}  // namespace
}  // namespace relc::interp_test
