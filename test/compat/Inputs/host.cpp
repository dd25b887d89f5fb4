// A C++ host written against the first release's header.
#include <iostream>
#include <string_view>
#include <utility>

#include "town.h"

int main() {
  town_World first(7), snapshot;
  town_World world = std::move(first);
  if (!world || !snapshot) return 1;
  const auto report = [&](rel_status status) {
    std::cout << status << ' ' << world.hash() << ' ' << (status == REL_OK ? "" : world.error()->message) << '\n';
  };
  std::cout << town_World::rules_hash() << '\n';

  const float at[] = {1.5f, 2};
  rel_id plot = 0, boss = 0;
  int64_t number = 0;
  report(world.dig(town_Crop_plum, at, &plot));
  report(world.get_boss(&boss));
  report(world.assign(boss, plot, 8));
  report(world.view(1, &number));
  report(world.question());
  report(world.get_payoff(number, &number));
  std::cout << number << ' ' << world.count_Plot() << ' ' << world.find_works(boss, plot) << '\n';
  snapshot.copy_from(world);
  report(world.check_sell(plot));
  report(world.repeat_tick(3));
  report(world.sell(plot));
  rel_output output;
  for (size_t cursor = 0; world.next_output(&cursor, &output);) std::cout << world.output_text(&output) << '\n';
  report(world.repeat_tick(3));
  report(world.trade(town_Crop_wheat));
  report(world.copy_from(snapshot));

  const void* bytes = nullptr;
  size_t size = 0;
  report(world.save(REL_JSON, &bytes, &size));
  std::cout << std::string_view(static_cast<const char*>(bytes), size) << '\n';
  std::cout << (town_world_hash(world.get()) == snapshot.hash()) << '\n';
}
