// Two peers play orchard.rel over a simulated link with delay and loss. Each predicts the other's input, rolls back
// when the truth arrives, and compares the hash of every settled frame.
//
//   relc build orchard.rel --emit=lib -o orchard
//   c++ -std=c++17 -I. lockstep.cpp orchard.a -o lockstep
//   ./lockstep [--desync]
#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <string_view>
#include <vector>

#include "orchard.h"

namespace {

constexpr size_t kFrames = 600;
constexpr size_t kMostPredicted = 12;  // A peer that is this far ahead of what it knows waits.
constexpr uint64_t kSeed = 2024;

[[noreturn]] void stop(const char* why, size_t frame) {
  std::fprintf(stderr, "frame %zu: %s\n", frame, why);
  std::exit(1);
}

/// A growing list that one peer copies to the other. A packet repeats all that is not yet acknowledged, so none needs
/// to be sent again.
template <typename T>
struct Tail {
  size_t from = 0;
  std::vector<T> items;

  Tail(const std::vector<T>& list, size_t acknowledged)
      : from(acknowledged), items(list.begin() + static_cast<ptrdiff_t>(acknowledged), list.end()) {}
  void extend(std::vector<T>& copy) const {
    while (copy.size() < from + items.size()) copy.push_back(items[copy.size() - from]);
  }
};

struct Packet {
  uint64_t rules;
  Tail<orchard_Input> inputs;
  Tail<uint64_t> hashes;
  size_t inputs_received;
  size_t hashes_received;
};

/// One direction. It loses a fifth of the packets and delays the rest by 2 to 7 frames, which also reorders them.
class Link {
 public:
  explicit Link(uint32_t seed) : random_(seed) {}

  void send(size_t now, const Packet& packet) {
    if (random_() % 5 != 0) in_flight_.emplace(now + 2 + random_() % 6, packet);
  }
  template <typename Receive>
  void deliver(size_t now, Receive receive) {
    while (auto due = in_flight_.extract(now)) receive(due.mapped());
  }

 private:
  std::mt19937 random_;
  std::multimap<size_t, Packet> in_flight_;
};

class Peer {
 public:
  Peer(orchard_Side side, uint64_t seed) : side_(side), player_(side + 1), settled_(seed) {
    if (!settled_ || !shown_) stop("cannot make a world", 0);
    roll_back();
  }

  bool finished() const { return hashes_.size() == kFrames && compared_ == kFrames; }

  Packet packet() const {
    return {orchard_World::rules_hash(),
            {inputs_, inputs_acknowledged_},
            {hashes_, hashes_acknowledged_},
            their_inputs_.size(),
            their_hashes_.size()};
  }

  void receive(const Packet& packet) {
    if (packet.rules != orchard_World::rules_hash()) stop("the peers have different rules", 0);
    packet.inputs.extend(their_inputs_);
    packet.hashes.extend(their_hashes_);
    inputs_acknowledged_ = std::max(inputs_acknowledged_, packet.inputs_received);
    hashes_acknowledged_ = std::max(hashes_acknowledged_, packet.hashes_received);
  }

  void update() {
    if (inputs_.size() < std::min(kFrames, hashes_.size() + kMostPredicted)) {
      inputs_.push_back(press());
      predict();
    }
    if (!settle()) roll_back();
    for (; compared_ < std::min(hashes_.size(), their_hashes_.size()); ++compared_) {
      if (hashes_[compared_] != their_hashes_[compared_]) stop("the worlds differ", compared_);
    }
    if (hashes_.size() == inputs_.size() && shown_.hash() != settled_.hash()) stop("a rollback went wrong", compared_);
  }

  void report() {
    int64_t picked = 0;
    if (shown_.get_picked(&picked) != REL_OK) stop(shown_.error()->message, kFrames);
    std::printf("%s: %zu frames agree, %zu rollbacks, %" PRId64 " apples picked, hash %016" PRIx64 "\n",
                side_ == orchard_Side_west ? "west" : "east", compared_, rollbacks_, picked, shown_.hash());
  }

 private:
  /// The simulated player holds a key for a few frames.
  orchard_Input press() {
    return !inputs_.empty() && player_() % 4 != 0 ? inputs_.back() : static_cast<orchard_Input>(player_() % 5);
  }

  void advance(orchard_World& world, size_t frame, orchard_Input theirs) const {
    std::array<orchard_Input, 2> inputs = {theirs, theirs};
    inputs[side_] = inputs_[frame];
    if (world.advance(inputs.data()) != REL_OK) stop(world.error()->message, frame);
  }

  /// Shows one more frame. Where the other's input is not known, the guess is that it has not changed.
  void predict() {
    const size_t frame = guesses_.size();
    guesses_.push_back(their_inputs_.empty() ? orchard_Input_wait
                                             : their_inputs_[std::min(frame, their_inputs_.size() - 1)]);
    advance(shown_, frame, guesses_.back());
  }

  /// Plays the frames for which both inputs are known, and says whether they were all guessed right.
  bool settle() {
    bool right = true;
    for (size_t frame = hashes_.size(); frame < std::min(inputs_.size(), their_inputs_.size()); ++frame) {
      right = right && guesses_[frame] == their_inputs_[frame];
      advance(settled_, frame, their_inputs_[frame]);
      hashes_.push_back(settled_.hash());
    }
    rollbacks_ += right ? 0 : 1;
    return right;
  }

  void roll_back() {
    if (shown_.copy_from(settled_) != REL_OK) stop(shown_.error()->message, hashes_.size());
    guesses_.resize(hashes_.size());
    while (guesses_.size() < inputs_.size()) predict();
  }

  orchard_Side side_;
  std::mt19937 player_;
  orchard_World settled_;  // As of the last frame for which both inputs are known.
  orchard_World shown_;    // That, and the predicted frames since: what a game would draw.
  std::vector<orchard_Input> inputs_, their_inputs_, guesses_;
  std::vector<uint64_t> hashes_, their_hashes_;
  size_t inputs_acknowledged_ = 0;
  size_t hashes_acknowledged_ = 0;
  size_t compared_ = 0;
  size_t rollbacks_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const bool desync = argc > 1 && std::string_view(argv[1]) == "--desync";  // Shows that a difference is caught.
  Peer west(orchard_Side_west, kSeed);
  Peer east(orchard_Side_east, desync ? kSeed + 1 : kSeed);
  Link eastward(1);
  Link westward(2);
  for (size_t now = 0; !west.finished() || !east.finished(); ++now) {
    eastward.deliver(now, [&](const Packet& packet) { east.receive(packet); });
    westward.deliver(now, [&](const Packet& packet) { west.receive(packet); });
    west.update();
    east.update();
    eastward.send(now, west.packet());
    westward.send(now, east.packet());
  }
  west.report();
  east.report();
}
