// Writes a cheap test of whether some loops over a `can` could do anything at all.
//
// The test follows the code with the variables of those loops unknown. Where a guard fails whatever they are, the loops
// are skipped. Where a fault is possible, or the code cannot be followed, it gives up and they run as written.
//
// It runs before `simplify`, when every check is still spelled out. So it is safe to go on past a guard that it cannot
// test.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/optimise/aftermath.h"

namespace relc::optimise {

class Screen {
 public:
  /// `tested` are the guards that an outer screen has tested already. This one adds its own.
  Screen(const Unit& unit, const Trial& trial, std::set<const Node*>& tested);

  /// Nothing in `code` may have an effect after the `can` has been refused. False if the test would never skip it.
  bool write(const Region& code);
  /// Puts the test in front of `code`.
  void install(Region& code);

  /// The guards that it tests.
  const std::vector<Span>& guards() const { return guards_; }
  /// Where it first had to give up with guards still to come.
  Span obstacle() const { return obstacle_; }

 private:
  /// If it is not exact, the node is null, or for a bool one that is true whenever the value is.
  struct Known {
    Node* node = nullptr;
    bool is_exact = false;
  };
  /// A variable or block of the code, and its stand-in.
  struct Twin {
    Node* node = nullptr;
    int doubts = 0;
    bool is_exact = true;
    int leaves_in_doubt = 0;
  };

  Known known(Node* value) const;
  void follow(const Region& region);
  /// False if what comes after it is never reached.
  bool follow(Node& node);
  /// If it is sure to come out the same in every iteration, the code can take its outcome from the screen.
  bool follow_and_settle(Node& node);
  int64_t inexact_twins() const;
  void follow_value(Node& node);
  void follow_set(Node& variable, Known value);
  void follow_if(Node& node);
  bool follow_loop(Node& node);
  bool follow_break(const Node& node);
  bool follow_check(const Node& node, Node* condition);
  bool give_up(const Node& node);
  /// Drops the end of a region that can only give up.
  void trim(Region& region) const;
  bool can_settle() const;

  const Unit& unit_;
  const Trial& trial_;
  std::set<const Node*>& tested_;
  Region test_;
  ir::Builder ir_;
  Node* skip_;
  Node* run_;
  std::set<const Node*> inside_;
  std::map<const Node*, Known> values_;
  std::map<const Node*, Twin> twins_;
  std::vector<Node*> variables_;  ///< Those with a twin, in order.
  std::set<ir::Memory> changed_;
  std::set<ir::Memory> read_;
  int doubts_ = 0;          ///< How many unknown conditions decide whether this code runs.
  int doubts_at_can_ = -1;  ///< Below 0 outside it.
  int loops_ = 0;           ///< That are being copied.
  bool is_past_can_ = false;
  Node* next_loop_ = nullptr;
  /// Whether the first iteration is sure to get this far, if the screen does.
  bool is_certain_ = true;
  bool has_given_up_ = false;
  Region kept_;                            ///< Variables that carry outcomes from the screen to the code.
  std::map<const Node*, Region> settled_;  ///< What can stand in for a node of the code.
  std::vector<Span> guards_;
  Span obstacle_;
};

}  // namespace relc::optimise
