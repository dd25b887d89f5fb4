/* Plays any game that was built with the prefix `game`, and prints its hash. The Python and C# hosts do the same. */
#include <inttypes.h>
#include <stdio.h>

#include "game.h"

int main(void) {
  game_world* world = game_world_new(7);
  if (!world) return 1;
  for (size_t step = 0; step < 30; ++step) {
    const rel_move* moves;
    const char* answer;
    size_t count;
    if (game_world_moves(world, &moves, &count) != REL_OK) return 1;
    if (count > 0 && game_world_play(world, &moves[(step * 7 + 3) % count]) != REL_OK) return 1;
    game_world_console(world, ":tick", &answer);
  }
  printf("%016" PRIx64 "\n", game_world_hash(world));
  game_world_free(world);
  return 0;
}
