// Three games of queries: two on uniform grids that a counting sort fills, and one as a single pass over the members.
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "test/bench/jobs.h"

namespace bench {
namespace {

/// The items of each cell, side by side in their order.
struct Buckets {
  template <typename CellOf>
  void fill(int64_t cells, int64_t count, CellOf cell_of) {
    starts.assign(cells + 2, 0);
    for (int32_t i = 0; i < count; ++i) ++starts[cell_of(i) + 2];
    for (size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
    items.resize(count);
    for (int32_t i = 0; i < count; ++i) items[starts[cell_of(i) + 1]++] = i;
  }

  std::vector<int32_t> starts;
  std::vector<int32_t> items;
};

class Plague {
 public:
  explicit Plague(const Job& job) {
    const auto cells = static_cast<int64_t>(std::sqrt(static_cast<double>(job.size)));
    side_ = static_cast<float>(cells * 2);
    Random random;
    const auto draw = [&](int64_t low, int64_t high) { return static_cast<float>(random.between(low, high)) / 32; };
    for (int64_t i = 0; i < job.size; ++i)
      people_.push_back({draw(0, cells * 64 - 1), draw(0, cells * 64 - 1), draw(-8, 8), draw(-8, 8), i % 4 == 0});
  }

  void run(int64_t ticks) {
    for (int64_t tick = 0; tick < ticks; ++tick) {
      expose();
      for (Person& p : people_) {
        p.is_sick = p.is_sick || p.exposure > 40;
        p.x + p.dx < 0 || p.x + p.dx >= side_ ? p.dx = -p.dx : p.x += p.dx;
        p.y + p.dy < 0 || p.y + p.dy >= side_ ? p.dy = -p.dy : p.y += p.dy;
      }
    }
  }

  int64_t checksum() const {
    int64_t sum = 0;
    for (int64_t i = 0; i < std::ssize(people_); ++i) sum += people_[i].exposure * weight_of(i + 1);
    return sum;
  }

 private:
  struct Person {
    float x, y, dx, dy;
    bool is_sick;
    int64_t exposure = 0;
  };

  static int cell_of(float at) { return static_cast<int>(at) / 3; }

  void expose() {
    const int columns = cell_of(side_) + 1;
    grid_.fill(int64_t{columns} * columns, std::ssize(people_),
               [&](int32_t i) { return cell_of(people_[i].y) * columns + cell_of(people_[i].x); });
    for (Person& p : people_) {
      if (p.is_sick) continue;
      const int x = cell_of(p.x);
      for (int row = std::max(cell_of(p.y) - 1, 0); row <= std::min(cell_of(p.y) + 1, columns - 1); ++row) {
        const int32_t end = grid_.starts[row * columns + std::min(x + 1, columns - 1) + 1];
        for (int32_t at = grid_.starts[row * columns + std::max(x - 1, 0)]; at < end; ++at) {
          const Person& o = people_[grid_.items[at]];
          p.exposure +=
              static_cast<int>((p.x - o.x) * (p.x - o.x) + (p.y - o.y) * (p.y - o.y) < 9) & static_cast<int>(o.is_sick);
        }
      }
    }
  }

  float side_;
  std::vector<Person> people_;
  Buckets grid_;
};

class Turrets {
 public:
  explicit Turrets(const Job& job) {
    Random random;
    const auto draw = [&] { return random.between(0, kSide - 1); };
    for (int64_t i = 0; i < job.size; ++i) drones_.push_back({draw(), draw(), draw(), 1000});
    for (int64_t i = 0; i < job.size / 2; ++i) turrets_.push_back({draw(), draw(), draw(), random.between(8, 16)});
  }

  void run(int64_t ticks) {
    for (int64_t tick = 0; tick < ticks; ++tick) {
      grid_.fill(kCells * kCells * kCells, std::ssize(drones_),
                 [&](int32_t i) { return cell_of(drones_[i].x / kCell, drones_[i].y / kCell, drones_[i].z / kCell); });
      for (const Body& turret : turrets_) shoot(turret);
      for (Body& drone : drones_) drone.x = (drone.x + 3) % kSide;
    }
  }

  int64_t checksum() const {
    int64_t sum = 0;
    for (int64_t i = 0; i < std::ssize(drones_); ++i) sum += drones_[i].amount * weight_of(i + 1);
    return sum;
  }

 private:
  static constexpr int64_t kSide = 256;
  static constexpr int64_t kCell = 16;
  static constexpr int64_t kCells = kSide / kCell;

  struct Body {
    int64_t x, y, z;
    int64_t amount;  ///< A drone's health, or a turret's range.
  };

  static int64_t cell_of(int64_t x, int64_t y, int64_t z) { return (z * kCells + y) * kCells + x; }

  void shoot(const Body& t) {
    const auto first = [&](int64_t at) { return std::max<int64_t>(at - t.amount, 0) / kCell; };
    const auto last = [&](int64_t at) { return std::min(at + t.amount, kSide - 1) / kCell; };
    std::pair<int64_t, int32_t> weakest = {INT64_MAX, -1};
    for (int64_t z = first(t.z); z <= last(t.z); ++z) {
      for (int64_t y = first(t.y); y <= last(t.y); ++y) {
        const int32_t end = grid_.starts[cell_of(last(t.x), y, z) + 1];
        for (int32_t at = grid_.starts[cell_of(first(t.x), y, z)]; at < end; ++at) {
          const Body& d = drones_[grid_.items[at]];
          if (std::abs(t.x - d.x) + std::abs(t.y - d.y) + std::abs(t.z - d.z) <= t.amount)
            weakest = std::min(weakest, {d.amount, grid_.items[at]});
        }
      }
    }
    if (weakest.second >= 0) drones_[weakest.second].amount -= t.amount;
  }

  std::vector<Body> drones_;
  std::vector<Body> turrets_;
  Buckets grid_;
};

class Guilds {
 public:
  explicit Guilds(const Job& job) : guilds_(job.size / 50) {
    for (int64_t i = 0; i < job.size; ++i) members_.push_back({any_guild(), random_.between(0, 999)});
  }

  void run(int64_t ticks) {
    for (int64_t tick = 0; tick < ticks; ++tick) {
      for (size_t i = 0; i < guilds_.size(); ++i) {
        Member& member = members_[random_.between(0, std::ssize(members_) - 1)];
        member.guild = any_guild();
      }
      for (Guild& guild : guilds_) guild.richest = guild.most = -1;
      for (int64_t i = 0; i < std::ssize(members_); ++i) {
        Guild& guild = guilds_[members_[i].guild];
        guild.funds += members_[i].gold / 8;
        if (members_[i].gold > guild.most) std::tie(guild.most, guild.richest) = std::pair(members_[i].gold, i);
      }
    }
  }

  int64_t checksum() const {
    int64_t sum = 0;
    for (int64_t i = 0; i < std::ssize(guilds_); ++i) {
      sum += guilds_[i].funds * weight_of(i + 1) +
             (guilds_[i].richest < 0 ? 0 : guilds_[i].richest + std::ssize(guilds_) + 1);
    }
    return sum;
  }

 private:
  struct Guild {
    int64_t funds = 0, most = -1, richest = -1;
  };
  struct Member {
    int64_t guild, gold;
  };

  int64_t any_guild() { return random_.between(0, std::ssize(guilds_) - 1); }

  Random random_;
  std::vector<Guild> guilds_;
  std::vector<Member> members_;
};

const Jobs kJobs = {
    {"plague 10,000", "plague", 10'000, 10, "ns an object", 1e5, 2, 9, ""},
    {"plague 100,000", "plague", 100'000, 10, "ns an object", 1e6, 0, 3, "plague 10,000"},
    {"turrets 20,000", "turrets", 20'000, 10, "µs a tick", 1e4, 2, 9, ""},
    {"guilds 50,000", "guilds", 50'000, 50, "µs a tick", 5e4, 2, 9, ""},
};
const Versions kVersions(kByHand,
                         {{"plague", round_of<Plague>}, {"turrets", round_of<Turrets>}, {"guilds", round_of<Guilds>}});

}  // namespace
}  // namespace bench
