/* Fails each allocation of a session with farm.rel in turn: once by itself, and once with all that follow it. */
#include "check.h"
#include "farm.h"

typedef struct {
  long made, first_failure, last_failure;
  size_t held;
} Heap;

static void* allocate(void* user, size_t size) {
  Heap* heap = user;
  ++heap->made;
  if (heap->made >= heap->first_failure && heap->made <= heap->last_failure) return NULL;
  heap->held += size;
  return memset(malloc(size), 0xA5, size);
}

static void release(void* user, void* block, size_t size) {
  ((Heap*)user)->held -= size;
  free(memset(block, 0x5A, size));
}

enum { kSteps = 16 };
static char old_save[4096];

static rel_status reload(farm_world* world, farm_world* spare, rel_format format) {
  const void* bytes = NULL;
  size_t size = 0;
  const rel_status status = farm_world_save(spare, format, &bytes, &size);
  return status == REL_OK ? farm_world_load(world, bytes, size, false) : status;
}

static rel_status take_step(int step, farm_world* world, farm_world* spare) {
  const char* const lines[] = {":snapshot", "stock[ore]", ":table", ":column", ":dump", ":moves", ":restore"};
  const char* answer = NULL;
  switch (step) {
    case 0: return farm_do_tick(world);
    case 1: return farm_repeat_tick(world, 40);
    case 2: return farm_world_copy(spare, world);
    case 3: return farm_repeat_tick(world, 100);
    case 4: return reload(world, spare, REL_JSON);
    case 5: return farm_check_tick(world);
    case 6: return farm_world_load(world, old_save, strlen(old_save), true);
    case 7: return reload(world, spare, REL_BINARY);
    case 8: return farm_world_copy(world, spare);
    default: return farm_world_console(world, lines[step - 9], &answer);
  }
}

/* A step that faults is taken again with memory to spare, so every session must end in the same world. */
static uint64_t run_session(Heap* heap) {
  const rel_options options = {sizeof options, 7, allocate, release, heap, 0};
  farm_world* worlds[2] = {NULL, NULL};
  rel_error error;
  for (int index = 0; index < 2; ++index) {
    if (farm_world_create(&options, &worlds[index], &error) == REL_OK) continue;
    CHECK(error.code == REL_OUT_OF_MEMORY && worlds[index] == NULL);
    heap->last_failure = 0;
    CHECK(farm_world_create(&options, &worlds[index], &error) == REL_OK);
  }
  farm_world_track_changes(worlds[0], true);
  uint64_t trail = 0;
  for (int step = 0; step < kSteps; ++step) {
    const uint64_t before[2] = {farm_world_hash(worlds[0]), farm_world_hash(worlds[1])};
    const rel_status status = take_step(step, worlds[0], worlds[1]);
    if (status != REL_OK) {
      CHECK(status == REL_FAULT && heap->made >= heap->first_failure && heap->last_failure != 0);
      CHECK(farm_world_hash(worlds[0]) == before[0] && farm_world_hash(worlds[1]) == before[1]);
      CHECK(farm_world_error(worlds[0])->message != NULL);
      heap->last_failure = 0;
      CHECK(take_step(step, worlds[0], worlds[1]) == REL_OK);
    }
    trail = trail * 31 + farm_world_hash(worlds[0]);
  }

  /* A warm snapshot and restore allocate nothing. */
  heap->last_failure = 0;
  const long made = heap->made;
  CHECK(farm_world_copy(worlds[1], worlds[0]) == REL_OK && farm_world_copy(worlds[0], worlds[1]) == REL_OK);
  CHECK(heap->made == made);

  farm_world_free(worlds[0]);
  farm_world_free(worlds[1]);
  CHECK(heap->held == 0);
  return trail;
}

int main(void) {
  CHECK(fread(old_save, 1, sizeof old_save - 1, stdin) > 0);
  Heap plenty = {0, 0, 0, 0};
  const uint64_t expected = run_session(&plenty);
  for (long failure = 1; failure <= plenty.made; ++failure) {
    Heap once = {0, failure, failure, 0};
    Heap onward = {0, failure, 1L << 30, 0};
    CHECK(run_session(&once) == expected);
    CHECK(run_session(&onward) == expected);
  }
  printf("%ld allocations\n", plenty.made);
  return 0;
}
