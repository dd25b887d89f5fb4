/* A C host written against the first release's header. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "town.h"

static void* allocate(void* user, size_t size) {
  ++*(int*)user;
  return malloc(size);
}

static void release(void* user, void* block, size_t size) {
  (void)size;
  if (block) --*(int*)user;
  free(block);
}

static void report(town_world* world, rel_status status) {
  printf("status %d, world %016" PRIx64 "\n", (int)status, town_world_hash(world));
  if (status != REL_OK) {
    const rel_error* error = town_world_error(world);
    printf("  code %d: %s (%s:%d)\n", (int)error->code, error->message, error->file, (int)error->line);
  }
}

static void show_output(town_world* world) {
  rel_output output;
  town_Sold sold;
  for (size_t cursor = 0; town_world_next_output(world, &cursor, &output);) {
    if (town_read_Sold(&output, &sold)) {
      printf("sold %" PRId64 " %d %g %g %" PRId64 "\n", sold.plot, (int)sold.crop, sold.at[0], sold.at[1], sold.tax);
    }
    printf("output %d: %s\n", output.event == REL_PRINTED, town_world_output_text(world, &output));
  }
}

static void show_world(town_world* world, rel_id plot, rel_id hand) {
  int64_t stock[3], field[4], wealth, worth, payoff, players;
  rel_fixed wage;
  rel_word words[5];
  town_Crop crop;
  float at[2], distance;
  bool wet;
  rel_id ids[4];
  rel_column column;
  town_get_stock(world, stock);
  town_get_field(world, field);
  town_get_wealth(world, &wealth);
  town_get_players(world, &players);
  town_get_payoff(world, 4, &payoff);
  town_get_Plot_worth(world, plot, &worth);
  printf("%" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n", stock[2], field[2], wealth,
         players, payoff, worth);
  town_get_Hand_wage(world, hand, &wage);
  town_get_Plot_crop(world, plot, &crop);
  town_get_Plot_at(world, plot, at);
  town_get_Plot_wet(world, plot, &wet);
  town_get_distance_to(world, plot, 1.0f, &distance);
  printf("%" PRId64 " %d %g %g %d %g\n", wage, (int)crop, at[0], at[1], wet, distance);
  printf("plots %zu %zu, fact %" PRId64 ", matches %zu\n", town_count_Plot(world), town_list_Plot(world, ids, 4),
         town_find_works(world, hand, plot), town_match_works(world, &hand, NULL, ids, 4));
  town_world_read_object(world, town_world_type_of(world, plot), plot, words);
  for (int i = 0; i < 5; ++i) printf("word %" PRId64 "\n", words[i]);
  town_column_Plot_at(world, 1, &column);
  for (size_t row = 0; row < column.count; ++row) {
    const float* y = (const float*)((const char*)column.data + row * column.stride);
    if (column.live[row]) printf("#%" PRId64 " y %g, as %d\n", column.ids[row], *y, (int)column.element);
  }
}

int main(void) {
  int blocks = 0;
  const rel_options options = {sizeof options, 7, allocate, release, &blocks, 0};
  const float at[2] = {0.5f, -2.0f};
  town_world *world, *copy = town_world_new(0);
  rel_id plot, spare, hand, ids[4];
  rel_word argument = 41, result;
  const rel_move* moves;
  const void* save;
  const char* answer;
  size_t size;
  if (!copy || town_world_create(&options, &world, NULL) != REL_OK) return 1;
  printf("rules %016" PRIx64 "\n", town_rules_hash());
  show_output(world);

  town_world_track_changes(world, true);
  report(world, town_do_dig(world, town_Crop_kale, at, &plot));
  printf("spawned %zu\n", town_world_spawned(world, ids, 4));
  report(world, town_do_dig(world, town_Crop_plum, at, &spare));
  report(world, town_do_dig(world, (town_Crop)3, at, &spare));
  report(world, town_do_hire(world, 3 * REL_FIXED_ONE / 2, 0, &hand));
  report(world, town_do_assign(world, hand, plot, -8));
  report(world, town_check_trade(world, town_Crop_kale));
  report(world, town_do_mint(world, INT64_MAX));
  report(world, town_repeat_tick(world, 3));
  report(world, town_do_question(world));
  report(world, town_world_call(world, town_call_view, REL_COMMIT, &argument, &result));
  printf("result %" PRId64 "\n", result);
  show_world(world, plot, hand);

  report(world, town_world_moves(world, &moves, &size));
  for (size_t i = 0; i < size; ++i) printf("%s: %s\n", moves[i].name, town_world_move_text(world, &moves[i]));
  report(copy, town_world_copy(copy, world));
  report(world, town_world_play(world, &moves[size - 1]));
  show_output(world);
  printf("erased %zu\n", town_world_erased(world, ids, 4));
  report(world, town_world_console(world, "wealth", &answer));
  report(world, town_world_save(world, REL_BINARY, &save, &size));
  report(copy, town_world_load(copy, save, size, false));
  printf("%zu bytes, then %d\n", size, (int)town_world_load(copy, save, size - 1, false));
  town_world_free(copy);
  town_world_free(world);
  printf("%d blocks left\n", blocks);
  return 0;
}
