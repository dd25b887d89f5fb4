// Drives the workloads on grids and among neighbours.
#include "crowd.h"
#include "guilds.h"
#include "life.h"
#include "plague.h"
#include "test/bench/host.h"
#include "turrets.h"

namespace bench {
namespace {

using Crowd = Ticking<HOST_OF(crowd, checksum), C(crowd_do_populate), C(crowd_do_tick)>;
using Flow = Ticking<HOST_OF(crowd, checksum), C(crowd_do_populate), C(crowd_do_flow)>;

using Plague = Ticking<HOST_OF(plague, checksum), C(plague_do_populate), C(plague_do_tick)>;
using Turrets = Ticking<HOST_OF(turrets, checksum), C(turrets_do_populate), C(turrets_do_tick)>;
using Guilds = Ticking<HOST_OF(guilds, checksum), C(guilds_do_populate), C(guilds_do_tick)>;

using CrowdOnTwoThreads =
    Ticking<Host<C(crowd_world), C(crowd_world_create), C(crowd_world_free), C(crowd_get_checksum), 2>,
            C(crowd_do_populate), C(crowd_do_tick)>;

rel_status populate_life(C(life_world) * world, int64_t /*size*/) { return C(life_do_populate)(world); }
using Life = Ticking<HOST_OF(life, checksum), populate_life, C(life_do_tick)>;

const Versions kVersions(THIS_SIDE, {{"crowd", round_of<Crowd>},
                                     {"flow", round_of<Flow>},
                                     {"life", round_of<Life>},
                                     {"crowd_threads", round_of<CrowdOnTwoThreads>},
                                     {"plague", round_of<Plague>},
                                     {"turrets", round_of<Turrets>},
                                     {"guilds", round_of<Guilds>}});

}  // namespace
}  // namespace bench
