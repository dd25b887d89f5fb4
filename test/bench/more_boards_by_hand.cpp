// Breakthrough and the Amazons, on plain arrays. Each lists its moves in the order that the rules do.
#include <algorithm>
#include <array>
#include <vector>

#include "test/bench/jobs.h"

namespace bench {
namespace {

template <typename Game>
class RandomGames {
 public:
  explicit RandomGames(const Job& /*job*/) {}

  void run(int64_t games) {
    for (int64_t i = 0; i < games; ++i) {
      for (Game game; moves_.clear(), game.list(moves_), !moves_.empty(); listed_ += std::ssize(moves_)) {
        game.play(moves_[random_.between(0, std::ssize(moves_) - 1)]);
      }
    }
  }
  int64_t checksum() const { return listed_; }

 private:
  std::vector<typename Game::Move> moves_;
  Random random_;
  int64_t listed_ = 0;
};

class Breakthrough {
 public:
  struct Move {
    uint8_t from, to;
  };

  Breakthrough() {
    std::fill_n(board_.begin(), 16, 1);
    std::fill_n(board_.rbegin(), 16, 2);
  }

  void list(std::vector<Move>& moves) const {
    for (int from = 0; from < 64 && !is_won_; ++from) {
      if (board_[from] != turn_) continue;
      const int ahead = from + (turn_ == 1 ? 8 : -8);
      const auto add = [&](int to) { moves.push_back({static_cast<uint8_t>(from), static_cast<uint8_t>(to)}); };
      if (from % 8 > 0 && board_[ahead - 1] != turn_) add(ahead - 1);
      if (board_[ahead] == 0) add(ahead);
      if (from % 8 < 7 && board_[ahead + 1] != turn_) add(ahead + 1);
    }
  }

  void play(Move move) {
    board_[move.to] = turn_;
    board_[move.from] = 0;
    is_won_ = move.to < 8 || move.to >= 56;
    turn_ = 3 - turn_;
  }

 private:
  std::array<uint8_t, 64> board_{};
  uint8_t turn_ = 1;
  bool is_won_ = false;
};

class Amazons {
 public:
  struct Move {
    uint8_t from, to, arrow;
  };

  Amazons() {
    board_.fill(kBurnt);
    for (int square = 0; square < 100; ++square) board_[padded(square)] = 0;
    for (const int square : {3, 6, 30, 39}) board_[padded(square)] = 1;
    for (const int square : {60, 69, 93, 96}) board_[padded(square)] = 2;
  }

  void list(std::vector<Move>& moves) {
    for (int from = padded(0); from <= padded(99); ++from) {
      if (board_[from] != turn_) continue;
      board_[from] = 0;
      each_reached(from, [&](int to) {
        each_reached(to, [&](int arrow) {
          moves.push_back({static_cast<uint8_t>(from), static_cast<uint8_t>(to), static_cast<uint8_t>(arrow)});
        });
      });
      board_[from] = turn_;
    }
  }

  void play(Move move) {
    board_[move.from] = 0;
    board_[move.to] = turn_;
    board_[move.arrow] = kBurnt;
    turn_ = 3 - turn_;
  }

 private:
  static constexpr uint8_t kBurnt = 3;
  static constexpr int kWidth = 11;

  static int padded(int square) { return (square / 10 + 1) * kWidth + square % 10 + 1; }

  /// A set of bits puts the squares in order.
  template <typename Visit>
  void each_reached(int from, Visit visit) const {
    __uint128_t reached = 0;
    for (const int step : {-kWidth - 1, -kWidth, -kWidth + 1, -1, 1, kWidth - 1, kWidth, kWidth + 1}) {
      for (int to = from + step; board_[to] == 0; to += step) reached |= __uint128_t{1} << to;
    }
    for (const int half : {0, 64}) {
      for (auto bits = static_cast<uint64_t>(reached >> half); bits != 0; bits &= bits - 1)
        visit(half + __builtin_ctzll(bits));
    }
  }

  std::array<uint8_t, 12 * kWidth + 1> board_{};
  uint8_t turn_ = 1;
};

const Jobs kJobs = {
    {"Breakthrough", "breakthrough", 0, 1'000, "µs a game", 1e6, 5, 9, ""},
    {"Amazons", "amazons", 0, 50, "µs a game", 5e4, 5, 9, ""},
};
const Versions kVersions(kByHand, {{"breakthrough", round_of<RandomGames<Breakthrough>>},
                                   {"amazons", round_of<RandomGames<Amazons>>}});

}  // namespace
}  // namespace bench
