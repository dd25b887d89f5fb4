// Random operations on the table, against a model that keeps objects in a map and undoes by copying.
#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "runtime/engine/world_hash.h"
#include "test/unit/table/test_world.h"

namespace rel {
namespace {

const char* const kModelSource = R"(
  global small = 0
  global large: [0..=1000; 300]
  kind Frog { x: int, mood: -5..=5, wide: [0..=1000; 17], pal: object }
  kind Spark { y: 0..100_000, z: 0..1000 }
  relation likes(who: Frog, what: object) { weight: 0..=9 }
  relation stock(who: Frog, good: -2..2, day: int)
  relation tag(of: object)
  relation holds(holder: object, owned item: object)
  relation seat(unique who: Frog, unique place: -4..4)
)";
enum Type : int32_t { kFrog, kSpark, kLikes, kStock, kTag, kHolds, kSeat, kTypes };
constexpr int32_t kPalWord = 19;

struct Object {
  int32_t type;
  std::vector<Word> words;
};

struct Model {
  std::map<Word, Object> objects;
  Word next_id = 1;
  Word small = 0;
  std::vector<Word> large = std::vector<Word>(300);

  static int reference_keys(int32_t type) { return type == kLikes || type == kHolds ? 2 : type >= kStock ? 1 : 0; }

  std::vector<Word> matches(int32_t type, size_t key, Word value) const {
    std::vector<Word> ids;
    for (const auto& [id, object] : objects) {
      if (object.type == type && object.words[key] == value) ids.push_back(id);
    }
    return ids;
  }

  void erase(Word root) {
    std::set<Word> taken = {root};
    for (size_t before = 0; before != taken.size();) {
      before = taken.size();
      for (const auto& [id, object] : objects) {
        for (int key = 0; key < reference_keys(object.type); ++key) {
          if (taken.count(object.words[key]) == 0) continue;
          taken.insert(id);
          if (object.type == kHolds && key == 0) taken.insert(object.words[1]);
        }
      }
    }
    for (const Word id : taken) objects.erase(id);
  }

  uint64_t hash() const {
    WorldHash hash(next_id, 0);
    int64_t position = 0;
    hash.add_global_word(position++, small);
    for (const Word word : large) hash.add_global_word(position++, word);
    for (auto [id, object] : objects) {
      if (object.type == kFrog && objects.count(object.words[kPalWord]) == 0) object.words[kPalWord] = 0;
      hash.add_object(object.type, id, object.words.data(), std::ssize(object.words));
    }
    return hash.finish();
  }
};

/// Each operation returns false when memory ran out.
class Trial {
 public:
  Trial(const TestRules& rules, uint64_t seed, Word first_id, int fail_one_in)
      : random_(seed), world_(rules), snapshot_(rules), starving_(fail_one_in != 0) {
    if (starving_) world_.memory.fails = snapshot_.memory.fails = [=, this] { return below(fail_one_in) == 0; };
    model_.next_id = first_id;
    world_.engine().set_counters(first_id, 0);
    record_changes(world_, true);
  }

  void run_call(int steps) {
    const Model before = model_;
    const bool committed = transaction(steps) == End::Committed;
    if (below(4) == 0 && snapshot_.engine().copy_from(world_.engine())) snapshot_model_ = model_;
    compare();
    if (committed) compare_changes(before);
    ASSERT_EQ(snapshot_.engine().hash(), snapshot_model_.hash());
    if (below(12) == 0 && world_.engine().copy_from(snapshot_.engine())) model_ = snapshot_model_;
  }

 private:
  enum class End { Committed, Undone, Starved };

  Word below(Word count) { return static_cast<Word>(random_() % static_cast<uint64_t>(count)); }
  int64_t row_of(Word id) { return rel_row(world_, model_.objects.at(id).type, id, 1); }

  /// A live object, or 0. Sparks are never keys, so -1 gives any other type.
  Word pick(int32_t type) {
    std::vector<Word> ids;
    for (const auto& [id, object] : model_.objects) {
      if (type < 0 ? object.type != kSpark : object.type == type) ids.push_back(id);
    }
    return ids.empty() ? 0 : ids[below(std::ssize(ids))];
  }

  End transaction(int steps) {
    const Model before = model_;
    const size_t depth = world_.depth();
    world_.begin();
    bool ok = true;
    for (int i = 0; ok && i < steps && !::testing::Test::HasFailure(); ++i) ok = step();
    if (ok && below(3) != 0) {
      world_.commit();
      return End::Committed;
    }
    if (!ok && depth != 0 && below(2) == 0) return End::Starved;  // A fault may skip inner savepoints.
    const int64_t allocations = world_.memory.calls;
    world_.rollback(depth);
    if (!starving_) EXPECT_EQ(world_.memory.calls, allocations);
    model_ = before;
    compare();
    return End::Undone;
  }

  bool step() {
    switch (below(model_.objects.size() > 60 ? 20 : 16)) {
      case 0:
      case 1: return spawn_frog();
      case 2: return spawn_spark();
      case 3: return link_many();
      case 4: return link(kLikes, {pick(kFrog), pick(-1)});
      case 5: return below(2) == 0 ? link(kTag, {pick(-1)}) : link_stock();
      case 6: return link(kHolds, {pick(-1), pick(-1)});
      case 7: return link(kSeat, {pick(kFrog), below(8) - 4});
      case 8:
      case 9: return write_frog();
      case 10: return write_globals();
      case 11: return write_every_frog();
      case 12: return world_.depth() > 3 || transaction(static_cast<int>(below(24))) != End::Starved;
      case 13: return looping_ || below(4) != 0 || loop_over_likes();
      default: return erase(pick(static_cast<int32_t>(below(kTypes))));
    }
  }

  bool spawn_frog() {
    const int64_t row = rel_spawn(world_, kFrog);
    if (row < 0) return false;
    std::vector<Word> words(kPalWord + 1, 7);
    world_.values<Word>(x_)[row] = words[0] = below(1000) - 500;
    rel_widen_bound(world_, x_, words[0]);
    world_.values<int8_t>(x_ + 1)[row] = static_cast<int8_t>(words[1] = below(11) - 5);
    std::fill_n(world_.values<uint16_t>(x_ + 2) + row * 17, 17, 7);
    world_.values<Word>(x_ + 3)[row] = words[kPalWord] = pick(-1);
    model_.objects[model_.next_id++] = {kFrog, words};
    return true;
  }

  bool spawn_spark() {
    const int64_t row = rel_spawn(world_, kSpark);
    if (row < 0) return false;
    const Word y = world_.values<uint32_t>(world_.column(kSpark, 0))[row] = below(100'000);
    const Word z = world_.values<uint16_t>(world_.column(kSpark, 1))[row] = below(1000);
    model_.objects[model_.next_id++] = {kSpark, {y, z}};
    return true;
  }

  bool link(int32_t type, std::vector<Word> words) {
    const auto lacks_key = [&] {
      return std::any_of(words.begin(), words.begin() + Model::reference_keys(type),
                         [&](Word id) { return model_.objects.count(id) == 0; });
    };
    if (lacks_key()) return true;
    Word existing = 0;
    for (const Word id : model_.matches(type, 0, words[0])) {
      if (std::equal(words.begin(), words.end(), model_.objects[id].words.begin())) existing = id;
    }
    EXPECT_EQ(world_.engine().find_fact(type, words.data()), existing);
    if (existing != 0) return true;

    const int64_t row = rel_insert(world_, type, words.data());
    if (row == kInsertOutOfMemory) return false;
    for (size_t key = type == kSeat ? 0 : 1; type >= kHolds && key < 2; ++key) {
      for (const Word old : model_.matches(type, key, words[key])) model_.erase(old);
    }
    EXPECT_EQ(row == kInsertLostKey, lacks_key());
    if (row < 0) return true;
    if (type == kLikes) words.push_back(world_.values<uint8_t>(world_.column(kLikes, 2))[row] = below(10));
    model_.objects[model_.next_id++] = {type, words};
    return true;
  }

  /// Now and then makes a chain too long to be searched by walking.
  bool link_many() {
    const Word frog = pick(kFrog);
    const Word times = below(6) == 0 ? 2 * kShortChain : 1;
    rel_expect_rows(world_, kLikes, times);
    for (Word i = 0; i < times; ++i) {
      if (!link(kLikes, {frog, pick(-1)})) return false;
    }
    return true;
  }

  bool link_stock() {
    const Word frog = pick(kFrog);
    for (Word times = below(4) == 0 ? 2 * kShortChain : 2; times > 0; --times) {
      if (!link(kStock, {frog, below(4) - 2, below(5) << 40})) return false;
    }
    return true;
  }

  bool erase(Word id) {
    const bool is_spark = id != 0 && model_.objects[id].type == kSpark;
    if ((is_spark ? rel_erase(world_, kSpark, row_of(id), 1) : rel_erase_id(world_, id)) == 0) return false;
    model_.erase(id);
    return true;
  }

  bool write_frog() {
    const Word id = pick(kFrog);
    if (id == 0) return true;
    const int64_t row = row_of(id);
    std::vector<Word>& words = model_.objects[id].words;
    for (Word times = below(8) == 0 ? 200 : 1; times > 0; --times) {
      const Word at = below(17);
      if (rel_journal(world_, kFrog, x_, 8, row, row) == 0) return false;
      if (rel_journal(world_, kFrog, x_ + 2, 2, row, row * 17 + at) == 0) return false;
      world_.values<Word>(x_)[row] = words[0] = static_cast<Word>(random_()) >> below(64);
      rel_widen_bound(world_, x_, words[0]);
      world_.values<uint16_t>(x_ + 2)[row * 17 + at] = words[2 + at] = below(1001);
    }
    if (below(4) == 0) rel_measure_bound(world_, x_);
    return true;
  }

  bool write_every_frog() {
    if (rel_journal_column(world_, x_) == 0 || rel_journal_column(world_, x_ + 1) == 0) return false;
    for (auto& [id, object] : model_.objects) {
      if (object.type != kFrog) continue;
      world_.values<Word>(x_)[row_of(id)] = object.words[0] = below(100);
      world_.values<int8_t>(x_ + 1)[row_of(id)] = static_cast<int8_t>(object.words[1] = below(11) - 5);
    }
    rel_set_bound(world_, x_, 99);
    return true;
  }

  bool write_globals() {
    const Word at = below(300);
    if (rel_journal_global(world_, 1, 8 + at * 2, 2) == 0) return false;
    reinterpret_cast<uint16_t*>(world_.globals() + 8)[at] = model_.large[at] = below(1001);
    *reinterpret_cast<Word*>(world_.globals()) = model_.small = below(1000);
    return true;
  }

  /// Like `for l in likes(frog, _) { ... }` with a body that does anything.
  bool loop_over_likes() {
    const Word frog = pick(kFrog);
    const int32_t who = world_.column(kLikes, 0);
    const int64_t old_pin = rel_pin(world_, kLikes);
    const int64_t rows = rel_rows(world_, kLikes);
    int64_t row = rel_first(world_, who, frog);
    const auto skip_dead = [&] {
      while (row >= 0 && row < rows && table_at(world_, kLikes).live[row] == 0) row = rel_next(world_, who, row);
      return row >= 0 && row < rows ? world_.id_at(kLikes, row) : 0;
    };
    for (const Word id : model_.matches(kLikes, 0, frog)) {
      if (model_.objects.count(id) == 0) continue;
      EXPECT_EQ(skip_dead(), id);
      looping_ = true;
      const bool ok = (below(2) == 0 || erase(id)) && link(kLikes, {frog, pick(-1)}) && step() && step();
      looping_ = false;
      if (!ok || ::testing::Test::HasFailure()) return ok;
      row = rel_next(world_, who, row);
    }
    EXPECT_EQ(skip_dead(), 0);
    rel_unpin(world_, kLikes, old_pin);
    return true;
  }

  void compare() {
    const Engine& engine = world_.engine();
    ASSERT_EQ(engine.hash(), model_.hash());
    std::map<int32_t, int64_t> counts;
    std::map<std::pair<int32_t, Word>, std::vector<Word>> chains;
    for (const auto& [id, object] : model_.objects) {
      ++counts[object.type];
      ASSERT_EQ(engine.type_of(id), object.type);
      ASSERT_EQ(world_.id_at(object.type, row_of(id)), id);
      if (object.type == kFrog) ASSERT_LE(magnitude_bits(object.words[0]), rel_bound(world_, x_));
      if (object.type >= kLikes) ASSERT_EQ(engine.find_fact(object.type, object.words.data()), id);
      for (int32_t key = 0; key < engine.schema().object_types[object.type].keys; ++key) {
        chains[{world_.column(object.type, key), object.words[key]}].push_back(id);
      }
    }
    for (int32_t type = 0; type < kTypes; ++type) ASSERT_EQ(engine.count(type), counts[type]);
    for (const auto& [chain, expected] : chains) {
      const auto [column, value] = chain;
      std::vector<Word> ids;
      for (int64_t row = rel_first(world_, column, value); row >= 0; row = rel_next(world_, column, row)) {
        ids.push_back(world_.id_at(column_at(world_, column).table, row));
      }
      ASSERT_EQ(ids, expected);
    }
    compare_pairs();
    for (Word id = model_.next_id - 40; id < model_.next_id + 5; ++id) {
      ASSERT_EQ(engine.type_of(id) >= 0, model_.objects.count(id) != 0);
    }
  }

  /// Patterns that give two keys of three. The first and last together have no index of their own.
  void compare_pairs() {
    for (size_t open = 0; open < 3; ++open) {
      std::array<uint8_t, 3> given = {1, 1, 1};
      given[open] = 0;
      std::map<std::vector<Word>, std::vector<Word>> matches;
      for (auto [id, object] : model_.objects) {
        if (object.type != kStock) continue;
        object.words[open] = 0;
        matches[object.words].push_back(id);
      }
      for (const auto& [keys, expected] : matches) {
        std::vector<Word> ids(model_.objects.size());
        ids.resize(list_matches(world_, kStock, keys.data(), given.data(), ids.data(), std::ssize(ids)));
        ASSERT_EQ(ids, expected);
      }
    }
  }

  void compare_changes(const Model& before) {
    const auto expect_list = [&](auto list, const Model& has, const Model& lacks) {
      std::vector<Word> expected;
      for (const auto& entry : has.objects) {
        if (lacks.objects.count(entry.first) == 0) expected.push_back(entry.first);
      }
      std::vector<Word> ids(list(world_, nullptr, 0));
      list(world_, ids.data(), std::ssize(ids));
      EXPECT_EQ(ids, expected);
    };
    expect_list(list_spawned, model_, before);
    expect_list(list_erased, before, model_);
  }

  std::mt19937_64 random_;
  TestWorld world_;
  TestWorld snapshot_;
  Model model_;
  Model snapshot_model_;
  int32_t x_ = world_.column(kFrog, 0);
  bool starving_;
  bool looping_ = false;
};

void run_trials(Word first_id, int fail_one_in) {
  const TestRules rules(kModelSource);
  for (uint64_t seed = 0; seed < 3; ++seed) {
    // --gtest_shuffle --gtest_repeat=N tries other seeds.
    const int shuffle = GTEST_FLAG_GET(shuffle) ? ::testing::UnitTest::GetInstance()->random_seed() : 0;
    Trial trial(rules, seed + 3 * shuffle, first_id, fail_one_in);
    for (int call = 0; call < 40; ++call) {
      trial.run_call(call % 10 == 9 ? 300 : 10);
      ASSERT_FALSE(::testing::Test::HasFailure()) << "seed " << seed << ", call " << call;
    }
  }
}

TEST(TableModel, Agrees) { run_trials(1, 0); }
TEST(TableModel, AgreesFromAHugeId) { run_trials(Word{1} << 62, 0); }
TEST(TableModel, AgreesWhenAllocationsFail) { run_trials(1, 12); }

}  // namespace
}  // namespace rel
