// Chess on a mailbox board, which generates moves by piece and tests each on a copy; Othello and Go on plain arrays.
#include <array>
#include <cstdlib>

#include "test/bench/jobs.h"

namespace bench {
namespace {

struct Way {
  int x;
  int y;
};
constexpr std::array<Way, 8> kRays = {{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
constexpr std::array<Way, 8> kJumps = {{{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}}};
bool is_inside(int x, int y) { return x >= 0 && x < 8 && y >= 0 && y < 8; }

/// White's pieces are positive.
struct Chess {
  enum Piece : int8_t { kPawn = 1, kKnight, kBishop, kRook, kQueen, kKing };

  Chess() {
    constexpr std::array<int8_t, 8> kBack = {kRook, kKnight, kBishop, kQueen, kKing, kBishop, kKnight, kRook};
    for (int x = 0; x < 8; ++x) {
      board[x] = kBack[x];
      board[8 + x] = kPawn;
      board[48 + x] = -kPawn;
      board[56 + x] = static_cast<int8_t>(-kBack[x]);
    }
  }

  bool is_attacked(int square, int by) const {
    const int x = square % 8;
    const int y = square / 8;
    const auto has = [&](int dx, int dy, int piece) {
      return is_inside(x + dx, y + dy) && board[square + 8 * dy + dx] == by * piece;
    };
    if (has(-1, -by, kPawn) || has(1, -by, kPawn)) return true;
    for (const auto [dx, dy] : kJumps) {
      if (has(dx, dy, kKnight)) return true;
    }
    for (const auto [dx, dy] : kRays) {
      for (int n = 1; is_inside(x + n * dx, y + n * dy); ++n) {
        const int piece = by * board[square + n * (8 * dy + dx)];
        if (piece == kQueen || piece == (dx == 0 || dy == 0 ? kRook : kBishop) || (piece == kKing && n == 1))
          return true;
        if (piece != 0) break;
      }
    }
    return false;
  }

  int64_t after(int from, int to, int piece, int64_t depth) const {
    Chess next = *this;
    const bool is_pawn = board[from] == turn * kPawn;
    if (is_pawn && to == passant) next.board[to - 8 * turn] = 0;
    if (piece == kKing && std::abs(to - from) == 2)
      std::swap(next.board[(from + to) / 2], next.board[to > from ? from + 3 : from - 4]);
    if (piece == kKing) next.kings[turn < 0] = static_cast<int8_t>(to);
    next.board[from] = 0;
    next.board[to] = static_cast<int8_t>(turn * piece);
    if (next.is_attacked(next.kings[turn < 0], -turn)) return 0;
    next.unmoved &= ~(uint64_t{1} << from | uint64_t{1} << to);
    next.passant = static_cast<int8_t>(is_pawn && std::abs(to - from) == 16 ? (from + to) / 2 : -1);
    next.turn = static_cast<int8_t>(-turn);
    return next.perft(depth - 1);
  }

  int64_t pawn_moves(int from, int64_t depth) const {
    int64_t leaves = 0;
    const auto go = [&](int to) {
      const bool promotes = to / 8 == 0 || to / 8 == 7;
      for (int piece = promotes ? kKnight : kPawn; piece <= (promotes ? kQueen : kPawn); ++piece)
        leaves += after(from, to, piece, depth);
    };
    const int ahead = from + 8 * turn;
    if (board[ahead] == 0) go(ahead);
    if (from / 8 == (turn > 0 ? 1 : 6) && board[ahead] == 0 && board[ahead + 8 * turn] == 0) go(ahead + 8 * turn);
    for (const int dx : {-1, 1}) {
      if (is_inside(from % 8 + dx, 0) && (turn * board[ahead + dx] < 0 || ahead + dx == passant)) go(ahead + dx);
    }
    return leaves;
  }

  int64_t castlings(int from, int64_t depth) const {
    int64_t leaves = 0;
    for (const int corner : {from + 3, from - 4}) {
      const int step = corner > from ? 1 : -1;
      bool is_allowed = (unmoved >> from & 1) != 0 && (unmoved >> corner & 1) != 0;
      for (int square = from + step; is_allowed && square != corner; square += step) is_allowed = board[square] == 0;
      if (is_allowed && !is_attacked(from, -turn) && !is_attacked(from + step, -turn))
        leaves += after(from, from + 2 * step, kKing, depth);
    }
    return leaves;
  }

  int64_t perft(int64_t depth) const {
    if (depth == 0) return 1;
    int64_t leaves = 0;
    for (int from = 0; from < 64; ++from) {
      const int piece = turn * board[from];
      if (piece == kPawn) leaves += pawn_moves(from, depth);
      if (piece == kKing) leaves += castlings(from, depth);
      for (int way = piece == kBishop ? 4 : 0; piece > kPawn && way < (piece == kRook ? 4 : 8); ++way) {
        const auto [dx, dy] = (piece == kKnight ? kJumps : kRays)[way];
        for (int n = 1; is_inside(from % 8 + n * dx, from / 8 + n * dy); ++n) {
          const int to = from + n * (8 * dy + dx);
          if (turn * board[to] <= 0) leaves += after(from, to, piece, depth);
          if (board[to] != 0 || piece == kKnight || piece == kKing) break;
        }
      }
    }
    return leaves;
  }

  std::array<int8_t, 64> board{};
  uint64_t unmoved = ~uint64_t{0};
  std::array<int8_t, 2> kings = {4, 60};
  int8_t turn = 1;
  int8_t passant = -1;
};

struct Perft {
  explicit Perft(const Job& /*job*/) {}
  void run(int64_t depth) { leaves = Chess().perft(depth); }
  int64_t checksum() const { return leaves; }

  int64_t leaves = 0;
};

using Moves = std::array<uint8_t, 81>;

struct Othello {
  static constexpr int kPass = 64;

  Othello() {
    board[27] = board[36] = 2;
    board[28] = board[35] = 1;
  }

  int run(int cell, Way way) const {
    for (int n = 1; is_inside(cell % 8 + n * way.x, cell / 8 + n * way.y); ++n) {
      const int disc = board[cell + n * (8 * way.y + way.x)];
      if (disc != 3 - turn) return disc == turn ? n - 1 : 0;
    }
    return 0;
  }

  int list(Moves& moves) const {
    int count = 0;
    for (int cell = 0; cell < 64 && passes < 2; ++cell) {
      bool turns = false;
      for (int way = 0; way < 8 && board[cell] == 0 && !turns; ++way) turns = run(cell, kRays[way]) > 0;
      if (turns) moves[count++] = static_cast<uint8_t>(cell);
    }
    if (count == 0 && passes < 2) moves[count++] = kPass;
    return count;
  }

  void play(int cell) {
    passes = cell == kPass ? passes + 1 : 0;
    for (int way = 0; way < 8 && cell != kPass; ++way) {
      for (int n = run(cell, kRays[way]); n >= 0; --n)
        board[cell + n * (8 * kRays[way].y + kRays[way].x)] = static_cast<uint8_t>(turn);
    }
    turn = 3 - turn;
  }

  std::array<uint8_t, 64> board{};
  int turn = 1;
  int passes = 0;
};

struct Go {
  template <typename Visit>
  static void each_neighbour(int p, Visit visit) {
    if (p >= 9) visit(p - 9);
    if (p % 9 > 0) visit(p - 1);
    if (p % 9 < 8) visit(p + 1);
    if (p < 72) visit(p + 9);
  }

  int smothered(int start, Moves& group) const {
    std::array<bool, 81> is_seen{};
    is_seen[start] = true;
    group[0] = static_cast<uint8_t>(start);
    int size = 1;
    bool breathes = false;
    for (int next = 0; next < size && !breathes; ++next) {
      each_neighbour(group[next], [&](int q) {
        breathes |= board[q] == 0;
        if (board[q] != board[start] || is_seen[q]) return;
        is_seen[q] = true;
        group[size++] = static_cast<uint8_t>(q);
      });
    }
    return breathes ? 0 : size;
  }

  bool play(int p) {
    board[p] = static_cast<uint8_t>(turn);
    Moves group;
    int taken = 0;
    each_neighbour(p, [&](int q) {
      const int size = board[q] == 3 - turn ? smothered(q, group) : 0;
      for (int i = 0; i < size; ++i) board[group[i]] = 0;
      if (size > 0) ko = group[0];
      taken += size;
    });
    if (taken != 1) ko = -1;
    turn = 3 - turn;
    ++played;
    return smothered(p, group) == 0;
  }

  int list(Moves& moves) const {
    int count = 0;
    for (int p = 0; p < 81 && played < 150; ++p) {
      if (board[p] == 0 && p != ko && Go(*this).play(p)) moves[count++] = static_cast<uint8_t>(p);
    }
    return count;
  }

  std::array<uint8_t, 81> board{};
  int turn = 1;
  int ko = -1;
  int played = 0;
};

template <typename Game>
struct Playouts {
  explicit Playouts(const Job& /*job*/) {}
  void run(int64_t games) {
    for (int64_t i = 0; i < games; ++i) {
      Game game;
      Moves moves;
      for (int count = 0; (count = game.list(moves)) > 0; listed += count)
        game.play(moves[random.between(0, count - 1)]);
    }
  }
  int64_t checksum() const { return listed; }

  Random random;
  int64_t listed = 0;
};

const Jobs kJobs = {
    {"chess perft 4", "chess", 0, 4, "ns a leaf", 197'281, 3.0, 10, ""},
    {"Othello", "othello", 0, 200, "µs a game", 2e5, 1.5, 10, ""},
    {"Go 9 × 9", "go", 0, 50, "µs a game", 5e4, 1.5, 10, ""},
};
const Versions kVersions(kByHand, {{"chess", round_of<Perft>},
                                   {"othello", round_of<Playouts<Othello>>},
                                   {"go", round_of<Playouts<Go>>}});

}  // namespace
}  // namespace bench
