// Drives the board games through their lists of moves.
#include <vector>

#include "amazons.h"
#include "breakthrough.h"
#include "chess.h"
#include "go.h"
#include "othello.h"
#include "test/bench/host.h"

namespace bench {
namespace {

class Perft {
 public:
  explicit Perft(const Job& job) : worlds_(job.steps + 1) {}
  void run(int64_t depth) { leaves_ = count(depth); }
  int64_t checksum() const { return leaves_; }

 private:
  int64_t count(int64_t depth) {
    if (depth == 0) return 1;
    const rel_move* moves = nullptr;
    size_t size = 0;
    expect_ok(worlds_[depth].moves(&moves, &size));
    int64_t leaves = 0;
    for (size_t i = 0; i < size; ++i) {
      expect_ok(worlds_[depth - 1].copy_from(worlds_[depth]));
      expect_ok(worlds_[depth - 1].play(&moves[i]));
      leaves += count(depth - 1);
    }
    return leaves;
  }

  std::vector<C(chess_World)> worlds_;
  int64_t leaves_ = 0;
};

/// Plays whole games, listing all the moves at each step.
template <typename World>
class Playouts {
 public:
  explicit Playouts(const Job& /*job*/) {}
  void run(int64_t games) {
    for (int64_t game = 0; game < games; ++game) {
      expect_ok(world_.copy_from(start_));
      const rel_move* moves = nullptr;
      for (size_t size = 0; expect_ok(world_.moves(&moves, &size)), size > 0; listed_ += static_cast<int64_t>(size)) {
        expect_ok(world_.play(&moves[random_.between(0, static_cast<int64_t>(size) - 1)]));
      }
    }
  }
  int64_t checksum() const { return listed_; }

 private:
  World start_;
  World world_;
  Random random_;
  int64_t listed_ = 0;
};

const Versions kVersions(THIS_SIDE, {{"chess", round_of<Perft>},
                                     {"amazons", round_of<Playouts<C(amazons_World)>>},
                                     {"breakthrough", round_of<Playouts<C(breakthrough_World)>>},
                                     {"othello", round_of<Playouts<C(othello_World)>>},
                                     {"go", round_of<Playouts<C(go_World)>>}});

}  // namespace
}  // namespace bench
