// Runs workloads.lua on LuaJIT.
#include <lua.hpp>
#include <stdexcept>

#include "test/bench/jobs.h"

namespace bench {
namespace {

/// Its stack holds the script's table, then the game's `run` and `checksum`.
class LuaGame {
 public:
  explicit LuaGame(const Job& job) {
    luaL_openlibs(lua_.get());
    check(luaL_dofile(lua_.get(), BENCH_FOLDER "/workloads.lua"));
    lua_getfield(lua_.get(), 1, job.workload.c_str());
    lua_pushinteger(lua_.get(), job.size);
    lua_pushlightuserdata(lua_.get(),
                          job.workload == "trade" ? const_cast<Payment*>(payments_of(job).data()) : nullptr);
    check(lua_pcall(lua_.get(), 2, 2, 0));
  }

  void run(int64_t steps) {
    lua_pushvalue(lua_.get(), 2);
    lua_pushinteger(lua_.get(), steps);
    check(lua_pcall(lua_.get(), 1, 0, 0));
  }

  int64_t checksum() {
    lua_pushvalue(lua_.get(), 3);
    check(lua_pcall(lua_.get(), 0, 1, 0));
    return static_cast<int64_t>(lua_tonumber(lua_.get(), -1));
  }

 private:
  void check(int status) {
    if (status != 0) throw std::runtime_error(lua_tostring(lua_.get(), -1));
  }

  std::unique_ptr<lua_State, void (*)(lua_State*)> lua_{luaL_newstate(), lua_close};
};

const Versions kVersions(kLuajit, {
                                      {"swarm", round_of<LuaGame>},
                                      {"bank", round_of<LuaGame>},
                                      {"trade", round_of<LuaGame>},
                                      {"social", round_of<LuaGame>},
                                      {"connect4", round_of<LuaGame>},
                                      {"churn", round_of<LuaGame>},
                                  });

}  // namespace
}  // namespace bench
