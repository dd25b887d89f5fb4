// UCB1 among the moves that are on offer, random playouts, and exact values where the tree reaches the end.
#include "runtime/bots/tree_search.h"

#include <string.h>

namespace rel {
namespace {

constexpr int32_t kMostPlayoutSteps = 1000;

/// Within 0.06 of the natural logarithm, and the same on every platform.
double rough_log(uint32_t count) {
  constexpr double kLn2 = 0.6931471805599453;
  return static_cast<double>(word_from_double(count) - word_from_double(1)) * 0x1p-52 * kLn2;
}

/// By Newton's method, since the runtime does without the mathematical library.
double rough_root(double square) {
  if (square <= 0) return 0;
  double root = double_from_word(word_from_double(square) / 2 + word_from_double(1) / 2);
  return (root + square / root) / 2;
}

}  // namespace

bool TreeSearch::choose(Trial& trial, const Strategy& strategy, int32_t seat, const SeatMoves& moves, size_t& choice) {
  const Schema& schema = trial.world().schema();
  score_ = strategy.score;
  outcomes_ = 0;
  least_ = most_ = 0;
  arguments_.clear();
  known_.clear();
  if (!nodes_.assign(1) || !scores_.assign(static_cast<size_t>(seat_count(schema) > 0 ? seat_count(schema) : 1)))
    return trial.fail_for_memory();
  // The children of the root are nodes 1 and up.
  uint32_t last = 0;
  for (size_t index = 0; index < moves.size(); ++index) {
    const auto words = static_cast<size_t>(schema.functions[moves[index].function].parameter_words);
    if (child_for(0, last, moves[index], words, seat) == 0) return trial.fail_for_memory();
  }
  size_t slots = 16;
  while (slots < static_cast<size_t>(strategy.playouts) && slots < (1U << 20)) slots *= 2;
  if (!positions_.assign(2 * slots)) return trial.fail_for_memory();
  // A game that ends inside the tree is cheap, and is no playout.
  playouts_ = 0;
  for (int64_t round = 0; playouts_ < strategy.playouts && round < int64_t{3} * strategy.playouts; ++round) {
    if (!play_out(trial)) return false;
  }
  choice = favourite(moves.size());
  while (!has_secrets(schema) && nodes_[choice].known == 0 && is_refuted(trial, choice, strategy.playouts)) {
    nodes_[choice].known = known_.size() + 1;
    for (size_t player = 0; player < scores_.size(); ++player) known_.push(least_);
    if (known_.failed()) return trial.fail_for_memory();
    choice = favourite(moves.size());
  }
  --choice;
  return !trial.has_failed();
}

/// Among the children of the root. A certain outcome counts as it is, and of the others the most tried is the best.
size_t TreeSearch::favourite(size_t moves) const {
  size_t tried = 0;
  size_t certain = 0;
  for (size_t index = 1; index <= moves; ++index) {
    const Node& node = nodes_[index];
    if (node.known != 0) {
      if (certain == 0 || known_score(node) > known_score(nodes_[certain])) certain = index;
    } else if (tried == 0 || node.picks > nodes_[tried].picks ||
               (node.picks == nodes_[tried].picks && node.total > nodes_[tried].total)) {
      tried = index;
    }
  }
  // Random playouts flatter a move, so it has to promise clearly more than what is certain.
  const double assured = certain == 0 ? least_ : known_score(nodes_[certain]);
  const bool takes_certain =
      tried == 0 ||
      (assured > least_ && (assured + (most_ - least_) / 4) * nodes_[tried].visits >= nodes_[tried].total);
  return takes_certain ? certain : tried;
}

/// Playouts can miss a short trap, so a move is also searched in full, a few steps deep, for a forced worst outcome.
bool TreeSearch::is_refuted(Trial& trial, size_t child, int64_t playouts) {
  constexpr int32_t kDeepestTrap = 5;
  path_.clear();
  if (most_ == least_ || !path_.push(static_cast<uint32_t>(child))) return false;
  probes_ = 2 * playouts;
  for (int32_t depth = 1; depth <= kDeepestTrap; depth += 2) {
    if (is_lost(trial, nodes_[child].seat, depth)) return true;
  }
  return false;
}

/// Whether, at the end of the path, the others can force the worst on `seat` within so many steps.
bool TreeSearch::is_lost(Trial& trial, int32_t seat, int32_t depth) {
  const uint32_t here = path_[path_.size() - 1];
  if (nodes_[here].known == 0 && !nodes_[here].is_sure && !probe(trial, depth > 0)) return false;
  if (nodes_[here].known != 0) return known_[nodes_[here].known - 1 + static_cast<size_t>(seat)] == least_;
  if (depth == 0) return false;
  const bool is_own_move = nodes_[nodes_[here].first_child].seat == seat;
  for (uint32_t child = nodes_[here].first_child; child != 0; child = nodes_[child].sibling) {
    if (!path_.push(child)) return trial.fail_for_memory();
    const bool loses = is_lost(trial, seat, depth - 1);
    path_.truncate(path_.size() - 1);
    if (loses != is_own_move) return loses;
  }
  return is_own_move;
}

/// Plays the path, and makes its last node known or sure. False if it is neither, as after a random draw.
bool TreeSearch::probe(Trial& trial, bool lists_moves) {
  --probes_;
  if (probes_ < 0 || trial.has_failed() || !trial.imagine()) return false;
  const uint64_t undrawn = trial.world().random_state();
  for (const uint32_t step : path_) {
    if (!trial.step(move_of(nodes_[step])) || trial.world().random_state() != undrawn) return false;
  }
  const uint32_t here = path_[path_.size() - 1];
  if (trial.has_ended()) return take_scores(trial) && settle_as_scored(trial, here);
  if (!lists_moves || nodes_[here].first_child != 0 || !offer(trial, here) || offered_.empty()) return false;
  return nodes_[here].is_sure = has_one_mover(trial);
}

bool TreeSearch::has_one_mover(const Trial& trial) const {
  for (size_t index = 0; scores_.size() > 1 && index < trial.moves.size(); ++index) {
    if (trial.moves.mover(index) != nodes_[offered_[0]].seat) return false;
  }
  return true;
}

bool TreeSearch::take_scores(Trial& trial) {
  for (size_t seat = 0; seat < scores_.size(); ++seat) {
    if (!trial.score(score_, static_cast<int32_t>(seat), scores_[seat])) return false;
    note(scores_[seat]);
  }
  return true;
}

bool TreeSearch::settle_as_scored(Trial& trial, uint32_t node) {
  nodes_[node].known = known_.size() + 1;
  return known_.append(scores_.data(), scores_.size()) || trial.fail_for_memory();
}

bool TreeSearch::is_same_move(const Node& node, Move move, size_t words, int32_t seat) const {
  bool is_same = node.function == move.function && node.seat == seat;
  for (size_t word = 0; is_same && word < words; ++word)
    is_same = arguments_[node.arguments + word] == move.arguments[word];
  return is_same;
}

/// `hint` is the child that was found last, since moves mostly come in the same order. It gives 0 without memory.
uint32_t TreeSearch::child_for(uint32_t parent, uint32_t& hint, Move move, size_t words, int32_t seat) {
  const auto matches = [&](const Node& node) { return is_same_move(node, move, words, seat); };
  const uint32_t next = hint == 0 ? nodes_[parent].first_child : nodes_[hint].sibling;
  if (next != 0 && matches(nodes_[next])) return hint = next;
  for (uint32_t child = parent == 0 ? 0 : nodes_[parent].first_child; child != 0; child = nodes_[child].sibling) {
    if (matches(nodes_[child])) return hint = child;
  }
  const auto added = static_cast<uint32_t>(nodes_.size());
  if (!nodes_.push({move.function, seat, arguments_.size(), 0, next, 0, 0, 0, 0, 0, 0, 0, false}) ||
      !arguments_.append(move.arguments, words))
    return 0;
  (hint == 0 ? nodes_[parent].first_child : nodes_[hint].sibling) = added;
  return hint = added;
}

/// Lists the children that can be played now. If several players can move, it is the turn of one at random.
bool TreeSearch::offer(Trial& trial, uint32_t parent) {
  offered_.clear();
  if (parent == 0 || nodes_[parent].is_sure) {
    for (uint32_t child = nodes_[parent].first_child; child != 0; child = nodes_[child].sibling) offered_.push(child);
    return !offered_.failed() || trial.fail_for_memory();
  }
  if (!trial.list()) return false;
  const SeatMoves& moves = trial.moves;
  if (moves.size() == 0) return true;
  int32_t seat = moves.mover(static_cast<size_t>(trial.dice.below(moves.size())));
  if (seat == kAnyone) seat = static_cast<int32_t>(trial.dice.below(scores_.size()));
  uint32_t hint = 0;
  for (size_t index = 0; index < moves.size(); ++index) {
    if (moves.mover(index) != seat && moves.mover(index) != kAnyone) continue;
    const auto words = static_cast<size_t>(trial.world().schema().functions[moves[index].function].parameter_words);
    if (child_for(parent, hint, moves[index], words, seat) == 0 || !offered_.push(hint)) return trial.fail_for_memory();
  }
  return true;
}

uint32_t TreeSearch::select(Trial& trial) const {
  constexpr double kExploration = 0.8;
  if (const uint32_t killer = path_.empty() ? 0 : nodes_[path_.size() == 1 ? 0 : path_[path_.size() - 2]].killer;
      killer != 0) {
    const Node& known = nodes_[killer];
    const auto words = static_cast<size_t>(trial.world().schema().functions[known.function].parameter_words);
    for (const uint32_t child : offered_) {
      if (nodes_[child].visits == 0 && is_same_move(nodes_[child], move_of(known), words, known.seat)) return child;
    }
  }
  const double spread = most_ > least_ ? most_ - least_ : 1;
  const auto first = static_cast<size_t>(trial.dice.below(offered_.size()));
  uint32_t best = 0;
  double best_bound = 0;
  for (size_t i = 0; i < offered_.size(); ++i) {
    const uint32_t child = offered_[i + first < offered_.size() ? i + first : i + first - offered_.size()];
    const Node& node = nodes_[child];
    if (node.visits == 0 || (node.known != 0 && is_best_possible(known_score(node)))) return child;
    const double bound = node.known != 0 ? known_score(node)
                                         : node.total / node.visits +
                                               kExploration * spread * rough_root(rough_log(node.offers) / node.visits);
    if (best != 0 && bound <= best_bound) continue;
    best = child;
    best_bound = bound;
  }
  return best;
}

/// The slot is taken over if it was another position's.
TreeSearch::Position& TreeSearch::position_here(Engine& world) {
  const uint64_t draws = world.random_state();
  world.set_counters(world.next_id(), path_.size());
  const uint64_t key = world.hash();
  world.set_counters(world.next_id(), draws);
  Position& slot = positions_[static_cast<size_t>(key) & (positions_.size() - 1)];
  if (slot.key != key) slot = {key, 0};
  return slot;
}

bool TreeSearch::play_out(Trial& trial) {
  if (!trial.imagine()) return false;
  const uint64_t undrawn = trial.world().random_state();
  bool is_certain = !has_secrets(trial.world().schema());
  path_.clear();
  uint32_t here = 0;
  while (here == 0 || (nodes_[here].visits > 0 && nodes_[here].known == 0)) {
    // Moves in another order may have led to the same world. Its children are shared.
    Position* position =
        here != 0 && is_certain && nodes_[here].first_child == 0 ? &position_here(trial.world()) : nullptr;
    if (position != nullptr && position->node != 0) {
      nodes_[here].first_child = nodes_[position->node].first_child;
      nodes_[here].is_sure = true;
    }
    if (!offer(trial, here)) return false;
    if (offered_.empty()) break;
    if (here != 0 && !nodes_[here].is_sure) {
      is_certain = is_certain && has_one_mover(trial);
      nodes_[here].is_sure = is_certain;
      if (position != nullptr && is_certain) position->node = here;
    }
    for (const uint32_t child : offered_) ++nodes_[child].offers;
    here = select(trial);
    if (!path_.push(here)) return trial.fail_for_memory();
    // A move of the real world may be refused in an imagined one, or with other draws. That counts as the worst.
    if (!trial.step(move_of(nodes_[here]))) {
      ++nodes_[here].visits;
      nodes_[here].total += least_;
      return !trial.has_failed();
    }
    is_certain &= trial.world().random_state() == undrawn;
  }
  if (const size_t known = nodes_[here].known; known != 0) {
    memcpy(scores_.data(), &known_[known - 1], scores_.size() * sizeof(double));
  } else {
    int32_t steps = 0;
    while (steps < kMostPlayoutSteps && trial.step_at_random()) ++steps;
    playouts_ += steps > 0 || !is_certain ? 1 : 0;
    if (!take_scores(trial) || (is_certain && steps == 0 && !settle_as_scored(trial, here))) return false;
  }
  back_up(nodes_[here].known != 0);
  return true;
}

void TreeSearch::back_up(bool is_certain) {
  ++nodes_[0].visits;
  for (const uint32_t index : path_) {
    Node& node = nodes_[index];
    ++node.picks;
    ++node.visits;
    node.total += scores_[static_cast<size_t>(node.seat)];
    if (scores_.size() == 2) node.others += scores_[static_cast<size_t>(1 - node.seat)];
  }
  size_t depth = path_.size() - 1;
  for (; is_certain && depth > 0; --depth) {
    settle(path_[depth - 1], depth == 1 ? 0 : path_[depth - 2]);
    if (nodes_[path_[depth - 1]].known == 0) break;
  }
  const Node& highest = nodes_[path_[depth]];
  if (is_certain && depth + 1 < path_.size() && scores_.size() == 2 && known_score(highest) == least_)
    discount_blunder(depth);
}

/// Nobody makes a move that is sure to lose, so the playouts through it say nothing of the moves before it.
void TreeSearch::discount_blunder(size_t depth) {
  const Node& blunder = nodes_[path_[depth]];
  for (size_t above = 0; above < depth; ++above) {
    if (nodes_[path_[above]].visits <= blunder.visits) return;
  }
  for (size_t above = 0; above < depth; ++above) {
    Node& node = nodes_[path_[above]];
    const bool is_same_player = node.seat == blunder.seat;
    node.visits -= blunder.visits;
    node.total -= is_same_player ? blunder.total : blunder.others;
    node.others -= is_same_player ? blunder.others : blunder.total;
  }
}

/// Its outcome is certain once each child's is, or one child's cannot be bettered.
void TreeSearch::settle(uint32_t parent, uint32_t grandparent) {
  const Node* best = nullptr;
  bool are_all_known = true;
  for (uint32_t child = nodes_[parent].first_child; child != 0; child = nodes_[child].sibling) {
    const Node& node = nodes_[child];
    are_all_known &= node.known != 0;
    if (node.known != 0 && (best == nullptr || known_score(node) > known_score(*best))) best = &node;
  }
  if (best == nullptr || !nodes_[parent].is_sure) return;
  const bool refutes = is_best_possible(known_score(*best));
  if (refutes) nodes_[grandparent].killer = static_cast<uint32_t>(best - nodes_.data());
  if (refutes || are_all_known) nodes_[parent].known = best->known;
}

void TreeSearch::note(double score) {
  if (outcomes_ == 0) {
    least_ = most_ = between_ = score;
    outcomes_ = 1;
  }
  if (score == least_ || score == most_ || score == between_) return;
  between_ = score < least_ ? least_ : score > most_ ? most_ : score;
  if (score < least_) least_ = score;
  if (score > most_) most_ = score;
  if (outcomes_ < 4) ++outcomes_;
}

/// The rules give no bound on a score. Where there have been only wins, draws and losses, a win is taken to be one.
bool TreeSearch::is_best_possible(double score) const {
  constexpr uint32_t kLeastEvidence = 20;
  return score == most_ && scores_.size() > 1 && outcomes_ >= 2 && outcomes_ <= 3 && nodes_[0].visits >= kLeastEvidence;
}

}  // namespace rel
