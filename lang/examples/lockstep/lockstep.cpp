// Two peers play orchard.rel over a simulated link with delay and loss. Each predicts the other's input, goes back to a
// mark when the truth arrives, and compares the hash of every settled frame. A spectator joins late, from a save, and
// follows by deltas.
//
//   relc build orchard.rel --emit=lib --track -o orchard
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
  Peer(orchard_Side side, uint64_t seed) : side_(side), player_(side + 1), world_(seed) {
    if (!world_) stop("cannot make a world", 0);
    mark_frame();
  }

  orchard_World& world() { return world_; }
  /// Marks from this one on are kept, as well as those that a rollback could need.
  rel_mark needed_mark = INT64_MAX;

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
    settle();
    for (; compared_ < std::min(hashes_.size(), their_hashes_.size()); ++compared_) {
      if (hashes_[compared_] != their_hashes_[compared_]) stop("the worlds differ", compared_);
    }
  }

  void report() {
    int64_t picked = 0;
    if (world_.get_picked(&picked) != REL_OK) stop(world_.error()->message, kFrames);
    std::printf("%s: %zu frames agree, %zu rollbacks, %" PRId64 " apples picked, hash %016" PRIx64 "\n",
                side_ == orchard_Side_west ? "west" : "east", compared_, rollbacks_, picked, world_.hash());
  }

 private:
  /// The simulated player holds a key for a few frames.
  orchard_Input press() {
    return !inputs_.empty() && player_() % 4 != 0 ? inputs_.back() : static_cast<orchard_Input>(player_() % 5);
  }

  void mark_frame() {
    rel_mark mark = 0;
    if (world_.mark(&mark) != REL_OK) stop(world_.error()->message, frames_.size());
    frames_.push_back({mark, world_.hash()});
  }

  /// Shows one more frame. Where the other's input is not known, the guess is that it has not changed.
  void predict() {
    const size_t frame = guesses_.size();
    guesses_.push_back(their_inputs_.empty() ? orchard_Input_wait
                                             : their_inputs_[std::min(frame, their_inputs_.size() - 1)]);
    std::array<orchard_Input, 2> inputs = {guesses_.back(), guesses_.back()};
    inputs[side_] = inputs_[frame];
    if (world_.advance(inputs.data()) != REL_OK) stop(world_.error()->message, frame);
    mark_frame();
  }

  /// Goes through the frames for which both inputs are now known. At a wrong guess, it plays the rest again.
  void settle() {
    for (size_t frame = hashes_.size(); frame < std::min(inputs_.size(), their_inputs_.size()); ++frame) {
      if (guesses_[frame] != their_inputs_[frame]) roll_back(frame);
      hashes_.push_back(frames_[frame + 1].hash);
    }
    world_.forget_marks(std::min(frames_[hashes_.size()].mark, needed_mark));
  }

  void roll_back(size_t frame) {
    if (world_.go_back(frames_[frame].mark) != REL_OK) stop(world_.error()->message, frame);
    frames_.resize(frame + 1);
    guesses_.resize(frame);
    while (guesses_.size() < inputs_.size()) predict();
    ++rollbacks_;
  }

  /// The world before a frame.
  struct Frame {
    rel_mark mark;
    uint64_t hash;
  };

  orchard_Side side_;
  std::mt19937 player_;
  orchard_World world_;
  std::vector<Frame> frames_;
  std::vector<orchard_Input> inputs_, their_inputs_, guesses_;
  std::vector<uint64_t> hashes_, their_hashes_;
  size_t inputs_acknowledged_ = 0;
  size_t hashes_acknowledged_ = 0;
  size_t compared_ = 0;
  size_t rollbacks_ = 0;
};

/// Sees what one peer shows, predictions and all.
class Spectator {
 public:
  void watch(Peer& peer, size_t now) {
    orchard_World& source = peer.world();
    const void* bytes = nullptr;
    size_t size = 0;
    const bool joins = seen_ == 0;
    if ((joins ? source.save(REL_BINARY, &bytes, &size) : source.delta(seen_, -1, &bytes, &size)) != REL_OK)
      stop(source.error()->message, now);
    if ((joins ? world_.load(bytes, size, false) : world_.apply_delta(bytes, size)) != REL_OK)
      stop(world_.error()->message, now);
    if (source.mark(&seen_) != REL_OK) stop(source.error()->message, now);
    peer.needed_mark = seen_;
  }

  void report() const { std::printf("spectator: hash %016" PRIx64 "\n", world_.hash()); }

 private:
  orchard_World world_;
  rel_mark seen_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  const bool desync = argc > 1 && std::string_view(argv[1]) == "--desync";  // Shows that a difference is caught.
  Peer west(orchard_Side_west, kSeed);
  Peer east(orchard_Side_east, desync ? kSeed + 1 : kSeed);
  Link eastward(1);
  Link westward(2);
  Spectator spectator;
  for (size_t now = 0; !west.finished() || !east.finished(); ++now) {
    eastward.deliver(now, [&](const Packet& packet) { east.receive(packet); });
    westward.deliver(now, [&](const Packet& packet) { west.receive(packet); });
    west.update();
    east.update();
    eastward.send(now, west.packet());
    westward.send(now, east.packet());
    if (now >= kFrames / 2) spectator.watch(west, now);
  }
  west.report();
  east.report();
  spectator.report();
}
