/* The console over a library that tracks changes. Around each line it marks, looks ahead and goes back, and holds the
 * world to a copy, to a full hash, to a client that is fed deltas, and to a list of objects that is kept by changes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

enum { kMostLines = 4096, kMostIds = 4096 };

static game_world *world, *before, *client, *fresh;
static char* lines[kMostLines];
static size_t line_count;
static rel_mark sent;
static int32_t types[kMostIds]; /* One more than each live object's. */

#define INSIST(claim) ((claim) ? (void)0 : (printf("it should be that %s\n", #claim), exit(3)))

static void list_objects_afresh(void) {
  for (rel_id id = 1; id < kMostIds; ++id) types[id] = game_world_type_of(world, id) + 1;
}

static void follow_changes(void) {
  const rel_change* changes;
  size_t count;
  INSIST(game_world_changes(world, sent, &changes, &count) == REL_OK);
  for (const rel_change* change = changes; change != changes + count; ++change) {
    if (change->kind > REL_SPAWNED || change->id >= kMostIds) continue;
    INSIST(types[change->id] == (change->kind == REL_ERASED ? change->type + 1 : 0));
    types[change->id] = change->kind == REL_ERASED ? 0 : change->type + 1;
  }
  for (rel_id id = 1; id < kMostIds; ++id) INSIST(types[id] == game_world_type_of(world, id) + 1);
}

static void catch_up(void) {
  const void* bytes;
  size_t size;
  sent == 0 ? list_objects_afresh() : follow_changes();
  INSIST(game_world_delta(world, sent, -1, &bytes, &size) == REL_OK);
  char* damaged = memcpy(malloc(size), bytes, size);
  const uint64_t hash = game_world_hash(client);
  damaged[(size_t)rand() % size] ^= 1;
  INSIST(game_world_apply_delta(client, damaged, size) == REL_REFUSED && game_world_hash(client) == hash);
  free(damaged);
  INSIST(game_world_apply_delta(client, bytes, size) == REL_OK);
  INSIST(game_world_copy(fresh, world) == REL_OK && game_world_hash(fresh) == game_world_hash(world));
  INSIST(game_world_copy(fresh, client) == REL_OK && game_world_hash(fresh) == game_world_hash(world));
  INSIST(game_world_mark(world, &sent) == REL_OK);
}

static bool replaces_world(const char* line) {
  return strncmp(line, ":restore", 8) == 0 || strncmp(line, ":load", 5) == 0;
}

static void look_ahead(size_t from) {
  rel_mark mark, later;
  const char* answer;
  INSIST(game_world_copy(before, world) == REL_OK && game_world_mark(world, &mark) == REL_OK);
  for (size_t at = from; at < from + 6 && at < line_count; ++at) {
    if (replaces_world(lines[at]) || strncmp(lines[at], ":snapshot", 9) == 0) break;
    game_world_console(world, lines[at], &answer);
    if (rand() % 3 == 0) INSIST(game_world_mark(world, &later) == REL_OK);
    if (rand() % 5 == 0) catch_up();
  }
  INSIST(game_world_go_back(world, mark) == REL_OK && game_world_hash(world) == game_world_hash(before));
}

int main(int argc, char** argv) {
  FILE* script = argc == 2 ? fopen(argv[1], "r") : NULL;
  for (size_t room = 0; script && line_count < kMostLines && getline(&lines[line_count], &room, script) > 0; room = 0) {
    lines[line_count][strcspn(lines[line_count], "\n")] = 0;
    ++line_count;
  }
  if (!(world = game_world_new(0))) return 1;
  rel_output output;
  for (size_t cursor = 0; game_world_next_output(world, &cursor, &output);)
    puts(game_world_output_text(world, &output));
  before = game_world_new(0), client = game_world_new(0), fresh = game_world_new(0);
  int status = 0;
  for (size_t at = 0; at < line_count; ++at) {
    const char* answer;
    if (rand() % 4 == 0) look_ahead(at);
    if (game_world_console(world, lines[at], &answer) == REL_FAULT) status = 1;
    fputs(answer, stdout);
    if (replaces_world(lines[at])) sent = 0;
    if (rand() % 2 == 0) catch_up();
    if (sent != 0 && rand() % 4 == 0) game_world_forget_marks(world, sent);
  }
  return status;
}
