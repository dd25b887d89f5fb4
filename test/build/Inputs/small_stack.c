/* Calls `go(1)` on a thread of 64 KB, and prints `gold`. */
#include <pthread.h>
#include <stdio.h>

#include "game.h"

enum { kStackBytes = 64 << 10 };
_Static_assert(REL_GAME_game_STACK_BYTES <= kStackBytes, "the header promises too little");

static void* go(void* world) { return game_do_go(world, 1) == REL_OK ? world : NULL; }

int main(void) {
  game_world* world = game_world_new(0);
  pthread_attr_t small;
  pthread_t thread;
  void* result = NULL;
  int64_t gold = 0;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, kStackBytes); /* Where that is below the least, the default stays. */
  if (pthread_create(&thread, &small, go, world) != 0 || pthread_join(thread, &result) != 0 || !result) return 1;
  if (game_get_gold(world, &gold) != REL_OK) return 1;
  printf("%d\n", (int)gold);
  game_world_free(world);
}
