// A* and dealing in plain C++, on arrays of fixed size.
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "test/bench/jobs.h"

namespace bench {
namespace {

class Paths {
 public:
  explicit Paths(const Job& job) {
    for (bool& is_rock : is_rock_) is_rock = random_.between(0, 99) < job.size;
  }
  void run(int64_t searches) {
    for (int64_t i = 0; i < searches; ++i) {
      const auto from = static_cast<int>(random_.between(0, kCells - 1));
      checksum_ += distance(from, static_cast<int>(random_.between(0, kCells - 1)));
    }
  }
  int64_t checksum() const { return checksum_; }

 private:
  static constexpr int kSide = 64;
  static constexpr int kCells = kSide * kSide;
  struct Open {
    uint16_t rank;
    uint16_t cell;
  };

  void add(Open item) {
    int at = size_++;
    for (; at > 0 && heap_[(at - 1) / 2].rank > item.rank; at = (at - 1) / 2) heap_[at] = heap_[(at - 1) / 2];
    heap_[at] = item;
  }

  Open take() {
    const Open least = heap_[0];
    const Open last = heap_[--size_];
    int at = 0;
    while (2 * at + 1 < size_) {
      int child = 2 * at + 1;
      if (child + 1 < size_ && heap_[child + 1].rank < heap_[child].rank) ++child;
      if (heap_[child].rank >= last.rank) break;
      heap_[at] = heap_[child];
      at = child;
    }
    heap_[at] = last;
    return least;
  }

  int distance(int from, int to) {
    std::array<uint16_t, kCells> cost;
    cost.fill(9999);
    cost[from] = 0;
    size_ = 0;
    add({0, static_cast<uint16_t>(from)});
    while (size_ > 0) {
      const int here = take().cell;
      if (here == to) return cost[to];
      for (const auto& [dx, dy] : {std::pair(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
        const int x = here % kSide + dx;
        const int y = here / kSide + dy;
        const int next = y * kSide + x;
        if (x < 0 || x >= kSide || y < 0 || y >= kSide || is_rock_[next] || cost[next] <= cost[here] + 1) continue;
        cost[next] = cost[here] + 1;
        add({static_cast<uint16_t>(cost[next] + std::abs(x - to % kSide) + std::abs(y - to / kSide)),
             static_cast<uint16_t>(next)});
      }
    }
    return -1;
  }

  Random random_;
  std::array<bool, kCells> is_rock_{};
  std::array<Open, size_t{4} * kCells> heap_{};
  int size_ = 0;
  int64_t checksum_ = 0;
};

class Deal {
 public:
  explicit Deal(const Job& /*job*/) {}
  void run(int64_t deals) {
    for (int64_t i = 0; i < deals; ++i) {
      std::iota(deck_.begin(), deck_.end(), 0);
      for (int last = 51; last > 0; --last) std::swap(deck_[last], deck_[random_.between(0, last)]);
      held_ = {};
      for (int left = 52; left-- > 0;) hands_[left % 4][held_[left % 4]++] = deck_[left];
      checksum_ += hands_[0][0] + 2 * hands_[3][12];
    }
  }
  int64_t checksum() const { return checksum_; }

 private:
  Random random_;
  std::array<uint8_t, 52> deck_{};
  std::array<std::array<uint8_t, 13>, 4> hands_{};
  std::array<int, 4> held_{};
  int64_t checksum_ = 0;
};

const Jobs kJobs = {
    {"A* on 64 × 64", "paths", 25, 300, "µs a path", 3e5, 1.3, 20, ""},
    {"shuffle and deal", "deal", 0, 20'000, "ns a deal", 2e4, 1.3, 20, ""},
};
const Versions kVersions(kByHand, {{"paths", round_of<Paths>}, {"deal", round_of<Deal>}});

}  // namespace
}  // namespace bench
