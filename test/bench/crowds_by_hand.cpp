// The crowd on a uniform grid that a counting sort fills, its flow field in static arrays, and Life as sums of bytes.
#include <algorithm>
#include <array>
#include <vector>

#include "test/bench/jobs.h"

namespace bench {
namespace {

constexpr int64_t kOne = 1'000'000;
constexpr int kSide = 128;

class Crowd {
 public:
  explicit Crowd(const Job& job) {
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x)
        wall_[y * kSide + x] = x == 0 || y == 0 || x == kSide - 1 || y == kSide - 1 || (x % 16 == 4 && y % 32 > 7);
    }
    Random random;
    while (std::ssize(units_) < job.size) {
      const int64_t x = random.between(0, kSide * 1000 - 1) * 1000;
      const int64_t y = random.between(0, kSide * 1000 - 1) * 1000;
      if (!wall_[cell_of(x, y)]) units_.push_back({x, y});
    }
  }

  void run(int64_t ticks) {
    for (int64_t i = 0; i < ticks; ++i) {
      flow();
      sort_into(4);
      aim();
      sort_into(1);
      separate();
      move();
    }
  }

  void flow() {
    flood(cost_[0], (8 + frame_ % 100) * kSide + 120);
    flood(cost_[1], (120 - frame_ % 100) * kSide + 8);
  }

  int64_t checksum() const {
    int64_t sum = 0;
    for (const Unit& u : units_) sum += u.x * 3 + u.y * 5 + u.hits * 7 + (u.target + int64_t{1}) * 11;
    return sum;
  }

 private:
  using Costs = std::array<uint16_t, size_t{kSide} * kSide>;
  struct Unit {
    int64_t x, y, push_x = 0, push_y = 0, hits = 0;
    int32_t target = -1;
  };

  static int cell_of(int64_t x, int64_t y) { return static_cast<int>(y / kOne * kSide + x / kOne); }
  static int64_t squared(const Unit& a, const Unit& b) {
    return (a.x - b.x) * (a.x - b.x) / kOne + (a.y - b.y) * (a.y - b.y) / kOne;
  }

  void flood(Costs& cost, int goal) {
    cost.fill(UINT16_MAX);
    cost[goal] = 0;
    queue_[0] = static_cast<uint16_t>(goal);
    for (int head = 0, tail = 1; head < tail; ++head) {
      const int here = queue_[head];
      for (const int next : {here + 1, here - 1, here + kSide, here - kSide}) {
        if (wall_[next] || cost[next] != UINT16_MAX) continue;
        cost[next] = cost[here] + 1;
        queue_[tail++] = static_cast<uint16_t>(next);
      }
    }
  }

  void sort_into(int cell_size) {
    cell_size_ = cell_size * kOne;
    columns_ = kSide / cell_size;
    const auto cell = [&](const Unit& u) { return u.y / cell_size_ * columns_ + u.x / cell_size_; };
    starts_.assign(columns_ * columns_ + 2, 0);
    for (const Unit& u : units_) ++starts_[cell(u) + 2];
    for (size_t i = 1; i < starts_.size(); ++i) starts_[i] += starts_[i - 1];
    sorted_.resize(units_.size());
    for (int32_t i = 0; i < std::ssize(units_); ++i) sorted_[starts_[cell(units_[i]) + 1]++] = i;
  }

  template <typename Visit>
  void each_near(const Unit& u, Visit visit) const {
    const int64_t x = u.x / cell_size_;
    const int64_t y = u.y / cell_size_;
    for (int64_t row = std::max<int64_t>(y - 1, 0); row <= std::min(y + 1, columns_ - 1); ++row) {
      const int32_t end = starts_[row * columns_ + std::min(x + 1, columns_ - 1) + 1];
      for (int32_t at = starts_[row * columns_ + std::max<int64_t>(x - 1, 0)]; at < end; ++at) visit(sorted_[at]);
    }
  }

  void aim() {
    for (int32_t i = 0; i < std::ssize(units_); ++i) {
      int64_t least = 16 * kOne;
      int32_t nearest = -1;
      each_near(units_[i], [&](int32_t other) {
        if (other % 2 == i % 2) return;
        const int64_t gap = squared(units_[i], units_[other]);
        if (gap > least || (gap == least && other > nearest)) return;
        least = gap;
        nearest = other;
      });
      units_[i].target = nearest;
    }
  }

  void separate() {
    for (Unit& u : units_) {
      u.push_x = u.push_y = 0;
      each_near(u, [&](int32_t other) {
        const int64_t room = kOne - squared(u, units_[other]);
        if (room <= 0) return;
        u.push_x += (u.x - units_[other].x) * room / kOne;
        u.push_y += (u.y - units_[other].y) * room / kOne;
      });
    }
  }

  void move() {
    for (size_t i = 0; i < units_.size(); ++i) {
      Unit& u = units_[i];
      int64_t x = u.x + std::clamp(u.push_x / 4, -kOne / 5, kOne / 5);
      int64_t y = u.y + std::clamp(u.push_y / 4, -kOne / 5, kOne / 5);
      if (u.target >= 0 && squared(u, units_[u.target]) < kOne) {
        ++units_[u.target].hits;
      } else {
        const uint16_t* cost = &cost_[i % 2][cell_of(u.x, u.y)];
        const int step = std::min({1, -1, kSide, -kSide}, [&](int a, int b) { return cost[a] < cost[b]; });
        x += step % kSide * kOne / 10;
        y += step / kSide * kOne / 10;
      }
      if (wall_[cell_of(x, y)]) continue;
      u.x = x;
      u.y = y;
    }
    ++frame_;
  }

  std::vector<Unit> units_;
  std::vector<int32_t> starts_;
  std::vector<int32_t> sorted_;
  int64_t cell_size_ = 0;
  int64_t columns_ = 0;
  int frame_ = 0;
  std::array<bool, size_t{kSide} * kSide> wall_{};
  std::array<Costs, 2> cost_{};
  Costs queue_{};
};

struct Flow : Crowd {
  using Crowd::Crowd;
  void run(int64_t times) {
    for (int64_t i = 0; i < times; ++i) flow();
  }
};

class Life {
 public:
  explicit Life(const Job& /*job*/) {
    Random random;
    for (int y = 1; y < kSize - 1; ++y) {
      for (int x = 1; x < kSize - 1; ++x) grid_[y][x] = random.between(0, 2) == 0 ? 1 : 0;
    }
  }

  void run(int64_t ticks) {
    for (int64_t i = 0; i < ticks; ++i) {
      old_ = grid_;
      for (int y = 1; y < kSize - 1; ++y) {
        for (int x = 1; x < kSize - 1; ++x) {
          const auto three = [&](int row) { return old_[row][x - 1] + old_[row][x] + old_[row][x + 1]; };
          const auto n = static_cast<uint8_t>(three(y - 1) + three(y) + three(y + 1) - old_[y][x]);
          grid_[y][x] = (n | old_[y][x]) == 3 ? 1 : 0;
        }
      }
    }
  }

  int64_t checksum() const {
    int64_t sum = 0;
    for (int64_t cell = 0; cell < int64_t{kSize} * kSize; ++cell) sum += grid_[cell / kSize][cell % kSize] * cell;
    return sum;
  }

 private:
  static constexpr int kSize = 512;
  std::array<std::array<uint8_t, kSize>, kSize> grid_{};
  std::array<std::array<uint8_t, kSize>, kSize> old_{};
};

const Jobs kJobs = {
    {"crowd 5,000", "crowd", 5'000, 5, "µs a tick", 5e3, 1.3, 5, ""},
    {"crowd 20,000", "crowd", 20'000, 5, "µs a tick", 5e3, 1.3, 5, ""},
    {"crowd 20,000 on two threads", "crowd_threads", 20'000, 5, "µs a tick", 5e3, 0, 5, ""},
    {"flow field", "flow", 1, 50, "µs", 5e4, 1.5, 10, ""},
    {"Life 512 × 512", "life", 0, 50, "µs a tick", 5e4, 1.1, 10, ""},
};
const Versions kVersions(kByHand, {{"crowd", round_of<Crowd>}, {"flow", round_of<Flow>}, {"life", round_of<Life>}});

}  // namespace
}  // namespace bench
