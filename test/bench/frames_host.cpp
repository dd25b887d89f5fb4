// A frame of a rollback game: a tick, a point to go back to, and a hash. One way has marks, and the other copies.
#include "quiet.h"
#include "quiet_tracked.h"
#include "test/bench/host.h"

namespace bench {
namespace {

template <typename World>
class Frames {
 public:
  explicit Frames(const Job& job) : is_stormy_(job.name.starts_with("stormy")) {
    for (int warm_up = 0; warm_up < 3; ++warm_up) run(1);
  }

  void run(int64_t frames) {
    for (int64_t frame = 0; frame < frames; ++frame) {
      expect_ok(is_stormy_ ? world_.storm() : world_.tick());
      if constexpr (requires { world_.forget_marks(0); }) {
        rel_mark mark = 0;
        expect_ok(world_.mark(&mark));
        world_.forget_marks(mark);
      } else {
        expect_ok(snapshot_.copy_from(world_));
      }
      hashes_ += world_.hash() >> 32;
    }
  }
  int64_t checksum() const { return static_cast<int64_t>(hashes_); }

 private:
  bool is_stormy_;
  World world_;
  World snapshot_;
  uint64_t hashes_ = 0;
};

const Versions kVersions(THIS_SIDE, {{"copies", round_of<Frames<C(quiet_World)>>},
                                     {"marks", round_of<Frames<C(quiet_tracked_World)>>}});

}  // namespace
}  // namespace bench
