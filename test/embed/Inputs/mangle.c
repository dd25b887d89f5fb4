/* Loads every truncation of a save of farm.rel, and changes to each of its bytes. */
#include "check.h"
#include "farm.h"

static farm_world* world;
static farm_world* twin;
static long loaded, refused;

/* Either the world is untouched and there is a cause, or the new world saves, loads and plays like any other. */
static void try_save(const char* bytes, size_t size) {
  const uint64_t before = farm_world_hash(world);
  const void* saved = NULL;
  if (farm_world_load(world, bytes, size, true) != REL_OK) {
    CHECK(farm_world_hash(world) == before && farm_world_error(world)->message[0] != '\0');
    ++refused;
    return;
  }
  ++loaded;
  CHECK(farm_world_save(world, REL_JSON, &saved, &size) == REL_OK &&
        farm_world_load(twin, saved, size, false) == REL_OK);
  CHECK(farm_repeat_tick(world, 5) == farm_repeat_tick(twin, 5) && farm_world_hash(world) == farm_world_hash(twin));
}

/* Without this, a changed binary save would get no further than its checksum. */
static void repair_checksum(char* bytes, size_t size) {
  uint64_t sum = UINT64_C(0xCBF29CE484222325);
  for (size_t at = 0; at < size - 8; ++at) sum = (sum ^ (uint8_t)bytes[at]) * UINT64_C(0x100000001B3);
  for (size_t at = size - 8; at < size; ++at, sum >>= 8) bytes[at] = (char)sum;
}

int main(void) {
  static char bytes[8192];
  const size_t size = fread(bytes, 1, sizeof bytes, stdin);
  world = farm_world_new(0);
  twin = farm_world_new(0);
  for (size_t at = 0; at < size; ++at) {
    const char original = bytes[at];
    const char changes[] = {(char)(original ^ 1), (char)(original ^ 4), (char)(original ^ 0x80), '"', '0', 0x7F};
    try_save(bytes, at);
    for (size_t change = 0; change < sizeof changes; ++change) {
      bytes[at] = changes[change];
      if (bytes[1] == 'R') repair_checksum(bytes, size);
      try_save(bytes, size);
    }
    bytes[at] = original;
  }
  farm_world_free(world);
  farm_world_free(twin);
  printf("%ld loaded, %ld refused\n", loaded, refused);
  return 0;
}
