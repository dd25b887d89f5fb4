/* Uses every part of the C interface of pond.rel. */
#include "check.h"
#include "pond.h"

static void expect_error(pond_world* world, rel_code code, const char* message, int line) {
  const rel_error* error = pond_world_error(world);
  CHECK(error->code == code && error->line == line);
  CHECK_TEXT(error->message, message);
  CHECK_TEXT(error->file, line == 0 ? "" : "pond.rel");
}

static void reads(pond_world* world) {
  int64_t number = 0;
  int64_t grid[6] = {0};
  float pos[2] = {0};
  bool truth = true;
  pond_Card card = pond_Card_defend;
  pond_Mark mark = pond_Mark_empty;
  rel_word words[4];
  CHECK(pond_get_grid(world, grid) == REL_OK && grid[5] == 6);
  CHECK(pond_get_total(world, grid, &number) == REL_OK && number == 21);
  CHECK(pond_get_hand(world, &card) == REL_OK && card == pond_Card_bash);
  CHECK(pond_get_same(world, pond_Mark_o, &mark) == REL_OK && mark == pond_Mark_o);
  CHECK(pond_get_ended(world, &truth) == REL_OK && !truth);
  CHECK(pond_get_real(world, 2.5f, &pos[1]) == REL_OK && pos[1] == 2.5f);
  CHECK(pond_get_Frog_pos(world, 1, pos) == REL_OK && pos[0] == 0.5f);
  CHECK(pond_get_Frog_double(world, 1, &number) == REL_OK && number == 20);
  CHECK(pond_get_score(world, NULL) == REL_OK && pond_get_left(world, NULL) == REL_OK);
  CHECK(pond_world_read_global(world, 1, words) == REL_OK && words[0] == 41);
  CHECK(pond_world_read_object(world, pond_type_Frog, 1, words) == REL_OK && words[0] == 10);

  CHECK(pond_get_Frog_health(world, 2, &number) == REL_FAULT && number == 20);
  expect_error(world, REL_NONE, "none", 0);
  CHECK(pond_get_ratio(world, &number) == REL_FAULT && number == 20);
  expect_error(world, REL_DIVIDE_BY_ZERO, "divide by zero", 34);
  CHECK(pond_get_same(world, (pond_Mark)3, &mark) == REL_FAULT);
  expect_error(world, REL_OUT_OF_RANGE, "out of range", 0);
}

static void objects(pond_world* world) {
  const rel_id frog = 1;
  const rel_id nobody = 99;
  rel_id ids[2] = {0, 0};
  rel_column column;
  CHECK(pond_find_likes(world, 1, 2) == 3 && pond_find_likes(world, 2, 1) == 0 && pond_find_stock(world, 258) == 0);
  CHECK(pond_match_likes(world, &frog, NULL, ids, 2) == 1 && ids[0] == 3);
  CHECK(pond_match_likes(world, NULL, &nobody, ids, 2) == 0 && pond_match_likes(world, NULL, NULL, NULL, 0) == 1);
  CHECK(pond_world_type_of(world, 2) == pond_type_Fly && pond_world_type_of(world, nobody) == -1);

  CHECK(pond_repeat_hatch(world, 2) == REL_OK && pond_count_Frog(world) == 3);
  CHECK(pond_list_Frog(world, ids, 2) == 3 && ids[0] == 1 && ids[1] == 5);
  CHECK(pond_column_Frog_health(world, &column) == REL_OK && column.element == REL_U8 && column.count == 3);
  CHECK(column.live[2] && column.ids[2] == 6 && ((const uint8_t*)column.data)[2 * column.stride] == 10);
  CHECK(pond_column_Frog_pos(world, 0, &column) == REL_OK && column.element == REL_F32);
  CHECK(*(const float*)column.data == 0.5f);
  CHECK(pond_column_Frog_pos(world, 2, &column) == REL_FAULT);
}

static void calls(pond_world* world) {
  const uint64_t hash = pond_world_hash(world);
  int64_t score = -1;
  size_t cursor = 0;
  rel_output output;
  pond_Ate ate;
  rel_id ids[2];
  CHECK(pond_check_eat(world, 1, 2) == REL_OK);
  CHECK(pond_do_eat(world, 1, 1, &score) == REL_REFUSED && score == -1);
  expect_error(world, REL_BAD_ARGUMENT, "fly is none", 45);
  CHECK(pond_do_spend(world, 3) == REL_REFUSED && !pond_world_next_output(world, &cursor, &output));
  expect_error(world, REL_REQUIRED, "3 is more than 0", 54);
  CHECK(pond_do_put(world, (pond_Mark)-1, true, 0) == REL_REFUSED);
  expect_error(world, REL_BAD_ARGUMENT, "an argument is not a member of its enum", 0);
  CHECK(pond_world_hash(world) == hash);

  pond_world_track_changes(world, true);
  CHECK(pond_do_eat(world, 1, 2, &score) == REL_OK && score == 10);
  CHECK(pond_check_spend(world, 1) == REL_OK && pond_get_left(world, &score) == REL_OK);
  CHECK(pond_world_next_output(world, &cursor, &output) && output.event == REL_PRINTED &&
        !pond_read_Ate(&output, &ate));
  CHECK_TEXT(pond_world_output_text(world, &output), "before");
  CHECK(pond_world_next_output(world, &cursor, &output) && pond_read_Ate(&output, &ate));
  CHECK(ate.who == 1 && ate.what == 2 && ate.gain == REL_FIXED_ONE * 3 / 2);
  CHECK_TEXT(pond_world_output_text(world, &output), "event Ate(#1, #2, 1.5)");
  CHECK(!pond_world_next_output(world, &cursor, &output));
  CHECK(pond_world_erased(world, ids, 2) == 2 && ids[0] == 2 && ids[1] == 3 && pond_world_spawned(world, ids, 2) == 0);
  CHECK(pond_do_hatch(world, NULL) == REL_OK && pond_world_spawned(world, ids, 2) == 1 && ids[0] == 5);
}

static void moves(pond_world* world) {
  const rel_move* list = NULL;
  size_t count = 0;
  const rel_word arguments[] = {7, 3};
  const char* answer = NULL;
  CHECK(pond_do_spend(world, 5) == REL_REFUSED);
  CHECK(pond_world_moves(world, &list, &count) == REL_OK && count == 6 && list[1].action == pond_call_put);
  expect_error(world, REL_REQUIRED, "5 is more than 0", 54);
  CHECK_TEXT(pond_world_move_text(world, &list[1]), "put(x, false, #1)");
  CHECK(pond_world_play(world, &list[1]) == REL_OK);
  CHECK(pond_world_call(world, pond_call_add, REL_REPEAT, arguments, NULL) == REL_OK);
  CHECK(pond_world_console(world, "score", &answer) == REL_OK);
  CHECK_TEXT(answer, "21\n");
  CHECK(pond_world_console(world, ":save x", &answer) == REL_FAULT);
  CHECK(pond_world_call(world, pond_call_left, REL_DRY_RUN, NULL, NULL) == REL_FAULT);
  CHECK(pond_world_call(world, pond_call_hatch + 1, REL_COMMIT, NULL, NULL) == REL_FAULT); /* The private tick. */
  expect_error(world, REL_MISUSE, "the game has no such call", 0);
}

static void copies(pond_world* world) {
  pond_world* other = pond_world_new(1);
  const void* bytes = NULL;
  size_t size = 0;
  rel_id frog = 0;
  CHECK(pond_world_save(world, REL_BINARY, &bytes, &size) == REL_OK);
  CHECK(pond_world_load(other, bytes, size - 1, false) == REL_REFUSED && pond_world_error(other)->code == REL_BAD_SAVE);
  CHECK(pond_world_hash(other) != pond_world_hash(world));
  CHECK(pond_world_load(other, bytes, size, false) == REL_OK && pond_world_hash(other) == pond_world_hash(world));
  CHECK(pond_do_hatch(world, &frog) == REL_OK && frog == 5);
  CHECK(pond_world_copy(world, other) == REL_OK && pond_world_copy(world, world) == REL_OK);
  CHECK(pond_do_hatch(world, &frog) == REL_OK && frog == 5);
  pond_world_free(other);
  pond_world_free(NULL);
}

static void memory_cap(pond_world* roomy) {
  rel_options options = {0};
  rel_error error;
  pond_world* world = roomy;
  options.size = sizeof options;
  options.memory_cap = 64;
  CHECK(pond_world_create(&options, &world, &error) == REL_FAULT && world == NULL && error.code == REL_OUT_OF_MEMORY);
  options.memory_cap = 1 << 20;
  CHECK(pond_world_create(&options, &world, &error) == REL_OK);
  CHECK(pond_repeat_hatch(world, 1 << 20) == REL_FAULT && pond_world_error(world)->code == REL_OUT_OF_MEMORY);
  CHECK(pond_world_hash(world) == pond_world_hash(roomy) && pond_world_memory(world) <= options.memory_cap);
  pond_world_free(world);
}

int main(void) {
  void (*const tests[])(pond_world*) = {reads, objects, calls, moves, copies, memory_cap};
  for (size_t index = 0; index < sizeof tests / sizeof *tests; ++index) {
    pond_world* world = pond_world_new(0);
    CHECK(world != NULL);
    expect_error(world, REL_NO_ERROR, "", 0);
    tests[index](world);
    pond_world_free(world);
  }
  CHECK(pond_rules_hash() != 0);
  return 0;
}
