// Monte Carlo tree search over what one player knows: each playout runs in a newly imagined world.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/bots/trial.h"

namespace rel {

class TreeSearch {
 public:
  explicit TreeSearch(Allocator allocator)
      : nodes_(allocator),
        arguments_(allocator),
        path_(allocator),
        offered_(allocator),
        scores_(allocator),
        known_(allocator),
        positions_(allocator) {}

  /// `trial` has begun. False if it fails.
  bool choose(Trial& trial, const Strategy& strategy, int32_t seat, const SeatMoves& moves, size_t& choice);

 private:
  /// A move, after those on the way to it. Node 0 is the root, so 0 is also no child and no sibling.
  struct Node {
    int32_t function;
    int32_t seat;
    size_t arguments;
    uint32_t first_child;
    uint32_t sibling;
    uint32_t killer;  ///< A grandchild that refuted one child, and is the first to be tried against the others.
    uint32_t picks;
    uint32_t visits;  ///< The picks that still count.
    uint32_t offers;  ///< How often it could have been played.
    double total;     ///< Of its player's scores.
    double others;    ///< Of the other's, if there are two players.
    /// If nothing from here on is hidden or drawn and the outcome is certain: one more than where `known_` has it.
    size_t known;
    bool is_sure;  ///< It has all its children, and no draw led to it.
  };

  /// A node that has all its children, by its world and its depth.
  struct Position {
    uint64_t key;
    uint32_t node;
  };

  size_t favourite(size_t moves) const;
  bool is_refuted(Trial& trial, size_t child, int64_t playouts);
  bool is_lost(Trial& trial, int32_t seat, int32_t depth);
  bool probe(Trial& trial, bool lists_moves);
  bool has_one_mover(const Trial& trial) const;
  bool take_scores(Trial& trial);
  bool settle_as_scored(Trial& trial, uint32_t node);
  bool play_out(Trial& trial);
  Position& position_here(Engine& world);
  bool offer(Trial& trial, uint32_t parent);
  uint32_t child_for(uint32_t parent, uint32_t& hint, Move move, size_t words, int32_t seat);
  uint32_t select(Trial& trial) const;
  bool is_same_move(const Node& node, Move move, size_t words, int32_t seat) const;
  void back_up(bool is_certain);
  void settle(uint32_t parent, uint32_t grandparent);
  void discount_blunder(size_t depth);
  void note(double score);
  bool is_best_possible(double score) const;
  double known_score(const Node& node) const { return known_[node.known - 1 + static_cast<size_t>(node.seat)]; }
  Move move_of(const Node& node) const { return {node.function, arguments_.data() + node.arguments}; }

  Buffer<Node> nodes_;
  Buffer<Word> arguments_;
  Buffer<uint32_t> path_;
  Buffer<uint32_t> offered_;
  Buffer<double> scores_;  ///< Of the last playout, for each seat.
  Buffer<double> known_;
  Buffer<Position> positions_;
  int64_t probes_ = 0;    ///< How many more positions the search for a trap may play out.
  int64_t playouts_ = 0;  ///< Those that have gone on beyond the tree.
  Score score_;
  double least_ = 0;
  double most_ = 0;
  double between_ = 0;
  int32_t outcomes_ = 0;  ///< How many different scores there have been, up to 4.
};

}  // namespace rel
