// Constants, global arrays, marks and interrupts through the C++ class of guild.rel.
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstring>
#include <thread>

#include "guild.h"

int main() {
  guild_World world;
  int64_t number = 0;
  guild_text title = nullptr;
  rel_fixed rates[2] = {};
  assert(world.get_MOST(&number) == REL_OK && number == 3 && world.get_RATES(rates) == REL_OK && rates[1] == 2'250'000);
  assert(world.get_Class_power(guild_Class_rogue, &number) == REL_OK && number == 2);
  assert(world.get_Class_title(guild_Class_mage, &title) == REL_OK && std::strcmp(title, "the wise") == 0);
  assert(world.get_Class_power(static_cast<guild_Class>(4), &number) == REL_FAULT);
  rel_column tiles;
  assert(world.column_tiles(&tiles) == REL_OK && tiles.count == 1200 && tiles.element == REL_U8);

  rel_mark mark = 0;
  const uint64_t before = world.hash();
  assert(world.mark(&mark) == REL_OK && world.paint(1, 2) == REL_OK &&
         static_cast<const uint8_t*>(tiles.data)[81] == 1);
  assert(world.go_back(mark) == REL_OK && world.hash() == before && world.go_back(mark + 1) == REL_FAULT);

  std::atomic<bool> is_over = false;
  std::thread other([&] {
    for (; !is_over; std::this_thread::sleep_for(std::chrono::milliseconds(10))) world.interrupt();
  });
  assert(world.spin() == REL_FAULT && world.error()->code == REL_INTERRUPTED);
  is_over = true;
  other.join();
  assert(world.hash() == before && world.count_Hero() == 0 && world.repeat_crowd(100'000) == REL_OK);
  std::puts("all pass");
}
