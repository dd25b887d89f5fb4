// Drives the workloads on grids and among neighbours.
#include "crowd.h"
#include "life.h"
#include "test/bench/host.h"

namespace bench {
namespace {

using Crowd = Ticking<HOST_OF(crowd, checksum), C(crowd_do_populate), C(crowd_do_tick)>;
using Flow = Ticking<HOST_OF(crowd, checksum), C(crowd_do_populate), C(crowd_do_flow)>;

rel_status populate_life(C(life_world) * world, int64_t /*size*/) { return C(life_do_populate)(world); }
using Life = Ticking<HOST_OF(life, checksum), populate_life, C(life_do_tick)>;

const Versions kVersions(THIS_SIDE, {{"crowd", round_of<Crowd>}, {"flow", round_of<Flow>}, {"life", round_of<Life>}});

}  // namespace
}  // namespace bench
