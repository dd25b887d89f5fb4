// The table at sizes and lengths where memory or depth would give way.
#include <pthread.h>

#include "test/unit/table/test_world.h"

namespace rel {
namespace {

const TestRules& scale_rules() {
  static const TestRules rules(R"(
    global iteration = 0
    kind Bullet { life: int }
    kind Creature { pos: vec2, vel: vec2, energy: 0..=1000, health: 0..=100 }
    relation after(previous: object)
    relation hit(bullet: Bullet, other: Bullet)
  )");
  return rules;
}
constexpr int32_t kBullet = 0;
constexpr int32_t kCreature = 1;
constexpr int32_t kAfter = 2;
constexpr int32_t kHit = 3;
constexpr int32_t kLife = kFirstFieldColumn;

Word fire(TestWorld& world) {
  const int64_t row = rel_spawn(world, kBullet);
  if (row < 0) return 0;
  return world.values<Word>(kLife)[row] = world.id_at(kBullet, row);
}

void fire_many(TestWorld& world, int count) {
  world.begin();
  for (int i = 0; i < count; ++i) fire(world);
  world.commit();
}

void erase_bullet(TestWorld& world, Word id) {
  ASSERT_TRUE(rel_erase(world, kBullet, rel_row(world, kBullet, id, 1), 1));
}

TEST(TableScale, OneSurvivorInTenThousandCostsOnlyItself) {
  TestWorld world(scale_rules());
  world.begin();
  for (int i = 1; i <= 500'000; ++i) {
    const Word id = fire(world);
    if (id % 10'000 != 0) erase_bullet(world, id);
  }
  world.commit();
  for (Word id = 9'999; id <= 500'001; id += id % 10'000 == 1 ? 9'998 : 1) {
    const int64_t row = rel_row(world, kBullet, id, 1);
    ASSERT_EQ(row < 0 ? 0 : world.values<Word>(kLife)[row], id % 10'000 == 0 ? id : 0);
  }
  EXPECT_LT(world.memory.peak, 18'000U);
}

TEST(TableScale, FindsIdsOnBothSidesOfAHugeGap) {
  TestWorld world(scale_rules());
  fire_many(world, 100);
  world.engine().set_counters(Word{1} << 62, 0);
  fire_many(world, 100);
  for (int64_t row = 0; row < 200; ++row) ASSERT_EQ(rel_row(world, kBullet, world.id_at(kBullet, row), 1), row);
  for (const Word id : {INT64_MIN, Word{-1}, Word{0}, Word{101}, (Word{1} << 62) - 1, INT64_MAX}) {
    EXPECT_EQ(rel_type_of(world, id), -1);
    EXPECT_EQ(rel_row(world, kBullet, id, 1), kNoRow);
  }
  EXPECT_LT(world.memory.peak, 16'000U);
}

TEST(TableScale, RunsOutOfIds) {
  TestWorld world(scale_rules());
  world.engine().set_counters(INT64_MAX - 1, 0);
  world.begin();
  EXPECT_EQ(fire(world), INT64_MAX - 1);
  EXPECT_EQ(fire(world), 0);
  world.rollback(0);
}

void* cascade_through_a_million(void* argument) {
  TestWorld& world = *static_cast<TestWorld*>(argument);
  world.begin();
  for (Word id = fire(world); id <= 1'000'000; ++id) rel_insert(world, kAfter, &id);
  world.commit();
  world.begin();
  EXPECT_TRUE(rel_erase_id(world, 1));
  EXPECT_EQ(rel_count(world, kAfter), 0);
  world.commit();
  return nullptr;
}

TEST(TableScale, CascadesOnASmallStackAndGivesTheMemoryBack) {
  TestWorld world(scale_rules());
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, cascade_through_a_million, &world), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_EQ(world.engine().next_id(), 1'000'002);
  EXPECT_LT(world.memory.bytes, 16'000U);
}

TEST(TableScale, ManyTriesInOneTransactionTakeFlatMemory) {
  TestWorld world(scale_rules());
  fire_many(world, 10);
  const uint64_t before = world.engine().hash();
  world.begin();
  Word last = fire(world);
  for (int i = 0; i < 50'000; ++i) {
    world.begin();
    ASSERT_TRUE(rel_journal(world, kBullet, kLife, 8, 0, 0));
    ++world.values<Word>(kLife)[0];
    ASSERT_TRUE(rel_journal_column(world, kLife));
    erase_bullet(world, last);
    const Word next = fire(world);
    if (i % 3 == 0) {
      rel_pin(world, kBullet);
      world.rollback(1);
    } else {
      world.commit();
      last = next;
    }
  }
  EXPECT_EQ(rel_count(world, kBullet), 11);
  world.rollback(0);
  EXPECT_EQ(world.engine().hash(), before);
  EXPECT_LT(world.memory.peak, 64'000U);
}

TEST(TableScale, AKindThatBreedsOnlyInItsOwnLoopTakesFlatMemory) {
  TestWorld world(scale_rules());
  fire_many(world, 10);
  world.begin();
  for (int generation = 0; generation < 5'000; ++generation) {
    const int64_t old_pin = rel_pin(world, kBullet);
    for (int64_t row = 0, rows = rel_rows(world, kBullet); row < rows; ++row) {
      if (world.values<uint8_t>(kLiveColumn)[row] == 0) continue;
      fire(world);
      ASSERT_TRUE(rel_erase(world, kBullet, row, 1));
    }
    rel_unpin(world, kBullet, old_pin);
  }
  world.commit();
  EXPECT_EQ(world.engine().next_id(), 50'011);
  EXPECT_LT(world.memory.peak, 64'000U);
}

TEST(TableScale, ACreatureTakesAtMostFortyBytes) {
  TestWorld world(scale_rules());
  world.begin();
  for (size_t count = 1; count <= 200'000; ++count) {
    rel_spawn(world, kCreature);
    if (count >= 16'384) ASSERT_LE(world.memory.bytes, 40 * count);
  }
  world.commit();
  EXPECT_LE(world.memory.peak, 40 * 200'000U);
}

TEST(TableScale, AHintIsFollowedAsFarAsItComesTrue) {
  TestWorld world(scale_rules());
  rel_expect_rows(world, kBullet, 1'000'000'000);
  fire_many(world, 10);
  EXPECT_LT(world.memory.peak, 100'000U);
  rel_expect_rows(world, kBullet, 100'000);
  fire_many(world, 100'000);
  EXPECT_EQ(table_at(world, kBullet).capacity, 100'010);
}

TEST(TableScale, ShrinksAroundTheSurvivorsOfAMassErasure) {
  TestWorld world(scale_rules());
  fire_many(world, 50'000);
  world.begin();
  for (Word id = 1; id <= 50'000; ++id) rel_insert(world, kAfter, &id);
  for (Word id = 1; id <= 50'000; ++id) rel_erase_id(world, id % 1000 == 0 ? 0 : id);
  world.commit();
  for (Word id = 1000; id <= 50'000; id += 1000) {
    EXPECT_EQ(world.engine().find_fact(kAfter, &id), 50'000 + id);
    EXPECT_EQ(world.values<Word>(kLife)[rel_row(world, kBullet, id, 1)], id);
  }
  EXPECT_LT(world.memory.bytes, 32'000U);
}

TEST(TableScale, AFaultAtTheCapGivesItsMemoryBack) {
  TestWorld world(scale_rules(), 1 << 20);
  fire_many(world, 10);
  const uint64_t before = world.engine().hash();
  world.begin();
  while (fire(world) != 0) continue;
  world.rollback(0);
  EXPECT_EQ(world.engine().hash(), before);
  EXPECT_LE(world.memory.peak, 1U << 20);
  EXPECT_LT(world.memory.bytes, 16'000U);
  EXPECT_EQ(memory_used(world), world.memory.bytes);
}

TEST(TableScale, ACascadeSurvivesEachAllocationFailing) {
  bool erased = false;
  for (int64_t allowed = 0; !erased; ++allowed) {
    TestWorld world(scale_rules());
    world.begin();
    for (Word id = fire(world); id <= 500; ++id) rel_insert(world, kAfter, &id);
    world.commit();
    const uint64_t before = world.engine().hash();
    world.memory.fails = [&, last = world.memory.calls + allowed] { return world.memory.calls > last; };
    world.begin();
    erased = rel_erase_id(world, 1) != 0;
    EXPECT_EQ(rel_count(world, kAfter), erased ? 0 : 500);
    world.rollback(0);
    EXPECT_EQ(world.engine().hash(), before);
  }
}

TEST(TableScale, ACopyTakesAlongAFactThatHasYetToJoinItsChain) {
  TestWorld world(scale_rules());
  TestWorld snapshot(scale_rules());
  fire_many(world, 2);
  // The first commit grows the table, and so tidies it.
  for (const Word first : {2, 1}) {
    const Word keys[] = {first, 3 - first};
    world.begin();
    rel_insert(world, kHit, keys);
    world.commit();
  }
  ASSERT_TRUE(copy_world(snapshot, world));
  const int32_t other = world.column(kHit, 1);
  EXPECT_EQ(column_at(world, other).unlinked, 1);
  EXPECT_EQ(rel_first(snapshot, other, 2), 1);
}

TEST(TableScale, AWarmCopyAllocatesNothing) {
  TestWorld world(scale_rules());
  TestWorld snapshot(scale_rules());
  fire_many(world, 1000);
  world.begin();
  for (Word id = 1; id <= 500; ++id) rel_insert(world, kAfter, &id);
  world.commit();
  ASSERT_TRUE(copy_world(snapshot, world));
  world.memory.fails = snapshot.memory.fails = [] { return true; };
  EXPECT_TRUE(copy_world(snapshot, world));
  EXPECT_TRUE(copy_world(world, snapshot));
  EXPECT_EQ(world.engine().hash(), snapshot.engine().hash());
}

}  // namespace
}  // namespace rel
