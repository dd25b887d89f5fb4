// Drives the workloads that use lists.
#include "deal.h"
#include "paths.h"
#include "test/bench/host.h"

namespace bench {
namespace {

using Paths = Ticking<HOST_OF(paths, checksum), C(paths_do_populate), C(paths_do_tick)>;
using Deal = Ticking<HOST_OF(deal, checksum), C(deal_do_populate), C(deal_do_tick)>;

const Versions kVersions(THIS_SIDE, {{"paths", round_of<Paths>}, {"deal", round_of<Deal>}});

}  // namespace
}  // namespace bench
