// The baselines: each workload in plain C++, with no overflow checks and no undo. Each transaction is one call.
#include <cstring>

#include "test/bench/by_hand_rules.h"

namespace bench {
namespace {

/// Hands out columns that are aligned to cache lines, and start in different cache sets.
class Arena {
 public:
  explicit Arena(int64_t bytes) : memory_(bytes + 4096) {
    next_ = memory_.data() + (64 - reinterpret_cast<uintptr_t>(memory_.data()) % 64);
  }

  template <typename T>
  T* column(int64_t rows) {
    char* start = next_;
    next_ += (rows * sizeof(T) + 63) / 64 * 64 + 320;
    return reinterpret_cast<T*>(start);
  }

 private:
  std::vector<char> memory_;
  char* next_;
};

struct Swarm {
  explicit Swarm(const Job& job) : size(job.size), arena(size * 27) {
    Random random;
    for (int64_t i = 0; i < size; ++i) {
      ids[i] = i + 1;
      x[i] = static_cast<float>(random.between(0, 999));
      y[i] = static_cast<float>(random.between(0, 999));
      vx[i] = static_cast<float>(random.between(-50, 50));
      vy[i] = static_cast<float>(random.between(-50, 50));
      energy[i] = static_cast<int16_t>(random.between(0, 1000));
      health[i] = static_cast<int8_t>(random.between(1, 100));
    }
  }

  [[gnu::noinline]] static void step(int64_t size, float* __restrict x, float* __restrict y, float* __restrict vx,
                                     float* __restrict vy, int16_t* __restrict energy, int8_t* __restrict health) {
    for (int64_t i = 0; i < size; ++i) {
      move_and_bounce(x[i], vx[i]);
      move_and_bounce(y[i], vy[i]);
      starve_or_heal(energy[i], health[i]);
    }
  }
  void tick() const { step(size, x, y, vx, vy, energy, health); }

  int64_t checksum() const {
    int64_t sum = 0;
    for (int64_t i = 0; i < size; ++i) sum += creature_checksum(x[i], y[i], energy[i], health[i]);
    return sum;
  }

  [[gnu::noinline]] void copy_from(const Swarm& other) const {
    const auto copy = [this](auto* to, const auto* from) { memcpy(to, from, size * sizeof *to); };
    copy(ids, other.ids);
    copy(x, other.x);
    copy(y, other.y);
    copy(vx, other.vx);
    copy(vy, other.vy);
    copy(energy, other.energy);
    copy(health, other.health);
  }

  int64_t size;
  Arena arena;
  int64_t* ids = arena.column<int64_t>(size);
  float* x = arena.column<float>(size);
  float* y = arena.column<float>(size);
  float* vx = arena.column<float>(size);
  float* vy = arena.column<float>(size);
  int16_t* energy = arena.column<int16_t>(size);
  int8_t* health = arena.column<int8_t>(size);
};

struct Snapshot : Swarm {
  explicit Snapshot(const Job& job) : Swarm(job), played(job) {}
  void tick() const {
    copy_from(played);
    played.copy_from(*this);
  }

  Swarm played;
};

struct Bank {
  explicit Bank(const Job& job) : size(job.size), arena(size * 24) {
    Random random;
    for (int64_t i = 0; i < size; ++i) {
      balance[i] = random.between(0, 9999);
      income[i] = random.between(0, 99);
      upkeep[i] = random.between(0, 89);
    }
  }

  [[gnu::noinline]] static int64_t step(int64_t size, int64_t* __restrict balance, const int64_t* income,
                                        const int64_t* upkeep) {
    int64_t taxes = 0;
    for (int64_t i = 0; i < size; ++i) taxes += settle(balance[i], income[i], upkeep[i]);
    return taxes;
  }
  void tick() { taxes += step(size, balance, income, upkeep); }

  int64_t checksum() const {
    int64_t sum = taxes;
    for (int64_t i = 0; i < size; ++i) sum += balance[i] * weight_of(i + 1);
    return sum;
  }

  int64_t size;
  Arena arena;
  int64_t* balance = arena.column<int64_t>(size);
  int64_t* income = arena.column<int64_t>(size);
  int64_t* upkeep = arena.column<int64_t>(size);
  int64_t taxes = 0;
};

struct Trade {
  explicit Trade(const Job& job) : row_of(job.size + 1), gold(job.size, 1000) {
    for (int64_t id = 0; id <= job.size; ++id) row_of[id] = static_cast<int32_t>(id - 1);
  }

  [[gnu::noinline]] bool pay(uint64_t from, uint64_t to, int64_t amount) {
    if (from >= row_of.size() || to >= row_of.size() || amount < 1 || amount > 1'000'000) return false;
    const int32_t payer = row_of[from];
    const int32_t payee = row_of[to];
    if (payer < 0 || payee < 0 || gold[payer] < amount) return false;
    gold[payer] -= amount;
    gold[payee] += amount;
    return true;
  }

  int64_t checksum() const {
    int64_t sum = 0;
    for (int64_t row = 0; row < std::ssize(gold); ++row) sum += gold[row] * weight_of(row + 1);
    return sum;
  }

  std::vector<int32_t> row_of;
  std::vector<int64_t> gold;
};

struct Social {
  struct Person {
    Edges<int32_t> outgoing;
    Edges<int32_t> incoming;
    int64_t given = 0;
    int64_t received = 0;
  };

  explicit Social(const Job& job) : people(job.size) {}

  [[gnu::noinline]] void befriend() {
    Random random;
    for (int32_t who = 0; who < std::ssize(people); ++who) {
      people[who].outgoing.reserve(4);
      for (int i = 0; i < 4; ++i) {
        const auto whom = static_cast<int32_t>(random.between(0, std::ssize(people) - 1));
        link_edges(who, people[who].outgoing, whom, people[whom].incoming,
                   static_cast<int32_t>(random.between(0, 1000)));
      }
    }
  }
  [[gnu::noinline]] void tally_given() {
    for (Person& person : people) person.given = total_weight(person.outgoing);
  }
  [[gnu::noinline]] void tally_received() {
    for (Person& person : people) person.received = total_weight(person.incoming);
  }
  [[gnu::noinline]] void cull() {
    for (int32_t who = 9; who < std::ssize(people); who += 10) {
      for (const auto& edge : people[who].outgoing) remove_edge(people[edge.other].incoming, who);
      for (const auto& edge : people[who].incoming) remove_edge(people[edge.other].outgoing, who);
      people[who] = {};
    }
  }

  int64_t checksum() const {
    int64_t sum = 0;
    int64_t id = 0;
    for (const Person& person : people) {
      sum += std::ssize(person.outgoing) + (person.given + 3 * person.received) * weight_of(++id);
    }
    return sum;
  }

  std::vector<Person> people;
};

struct Connect4 {
  explicit Connect4(const Job& /*job*/) {}

  int run_from(int row, int column, int up, int right, uint8_t disc) const {
    for (int i = 1; i <= 3; ++i) {
      const int r = row + i * up;
      const int c = column + i * right;
      if (r < 0 || r >= 6 || c < 0 || c >= 7 || board[r][c] != disc) return i - 1;
    }
    return 3;
  }

  bool completes_line(int row, int column, uint8_t disc) const {
    const auto line = [&](int up, int right) {
      return run_from(row, column, up, right, disc) + run_from(row, column, -up, -right, disc) >= 3;
    };
    return line(0, 1) || line(1, 0) || line(1, 1) || line(1, -1);
  }

  void tick() {
    memset(board, 0, sizeof board);
    uint8_t height[7] = {};
    for (int discs = 0; discs < 42; ++discs) {
      uint8_t open[7];
      int count = 0;
      for (uint8_t column = 0; column < 7; ++column) {
        open[count] = column;
        count += height[column] < 6;
      }
      const int column = open[random.between(0, count - 1)];
      const int row = height[column]++;
      const uint8_t disc = board[row][column] = 1 + discs % 2;
      ++moves_played;
      if (!completes_line(row, column, disc)) continue;
      red_wins += disc == 1;
      return;
    }
  }

  int64_t checksum() const { return red_wins + 1'000'000 * moves_played; }

  uint8_t board[6][7] = {};
  Random random;
  int64_t red_wins = 0;
  int64_t moves_played = 0;
};

struct Churn {
  struct Bullet {
    int32_t life;
    int32_t tower;
  };

  explicit Churn(const Job& job) : hits(job.size) {}

  [[gnu::noinline]] void tick() {
    for (int32_t tower = 0; tower < std::ssize(hits); ++tower) {
      bullets.push_back({static_cast<int32_t>(random.between(1, 20)), tower});
    }
    size_t kept = 0;
    for (Bullet bullet : bullets) {
      if (--bullet.life == 0) {
        ++hits[bullet.tower];
      } else {
        bullets[kept++] = bullet;
      }
    }
    bullets.resize(kept);
  }

  int64_t checksum() const {
    int64_t sum = std::ssize(bullets);
    for (int64_t tower = 0; tower < std::ssize(hits); ++tower) sum += hits[tower] * weight_of(tower + 1);
    return sum;
  }

  std::vector<int64_t> hits;
  std::vector<Bullet> bullets;
  Random random;
};

const Versions kVersions(kByHand, {
                                      {"swarm", round_of<Ticked<Swarm>>},
                                      {"swarm_records", round_of<Ticked<Swarm>>},
                                      {"bank", round_of<Ticked<Bank>>},
                                      {"trade", round_of<Traded<Trade>>},
                                      {"social", round_of<Socialised<Social>>},
                                      {"connect4", round_of<Ticked<Connect4>>},
                                      {"churn", round_of<Ticked<Churn>>},
                                      {"snapshot", round_of<Ticked<Snapshot>>},
                                      {"hash", round_of<Ticked<Snapshot>>},
                                  });

}  // namespace
}  // namespace bench
