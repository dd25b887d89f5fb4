// The C interface, for any game. compiler/backend/bindings gives each function a game's name, and documents it.
//
// `world` is a `rel::World`, and `rules` a `rel::Rules`. Null rules stand for a build that failed its float self-test.
#pragma once

#include "runtime/api/types.h"
#include "runtime/table/linkage.h"

namespace rel {

// Worlds.
REL_FUNCTION rel_status rel_api_create(const void* rules, const rel_options* options, void* out, rel_error* error);
REL_FUNCTION void* rel_api_new(const void* rules, uint64_t seed);
REL_FUNCTION void rel_api_free(void* world);
REL_FUNCTION rel_status rel_api_copy(void* to, const void* from);
REL_FUNCTION uint64_t rel_api_hash(const void* world);
REL_FUNCTION size_t rel_api_memory(const void* world);
REL_FUNCTION const rel_error* rel_api_error(void* world);
REL_FUNCTION rel_status rel_api_save(void* world, rel_format format, const void** bytes, size_t* size);
REL_FUNCTION rel_status rel_api_load(void* world, const void* bytes, size_t size, bool drop);
REL_FUNCTION void rel_api_interrupt(void* world);

// Marks, in rules that track changes.

REL_FUNCTION uint64_t rel_api_tracked_hash(const void* world);
REL_FUNCTION rel_status rel_api_mark(void* world, rel_mark* mark);
REL_FUNCTION rel_status rel_api_go_back(void* world, rel_mark mark);
REL_FUNCTION void rel_api_forget_marks(void* world, rel_mark before);
REL_FUNCTION rel_status rel_api_changes(void* world, rel_mark since, const rel_change** changes, size_t* count);
REL_FUNCTION rel_status rel_api_delta(void* world, rel_mark since, int32_t seat, const void** bytes, size_t* size);
REL_FUNCTION rel_status rel_api_apply_delta(void* world, const void* bytes, size_t size);

// Calls, and what they leave.
REL_FUNCTION rel_status rel_api_call(void* world, int32_t function, rel_mode mode, const rel_word* arguments,
                                     rel_word* result);
REL_FUNCTION rel_status rel_api_moves(void* world, const rel_move** moves, size_t* count);
REL_FUNCTION rel_status rel_api_play(void* world, const rel_move* move);
REL_FUNCTION const char* rel_api_move_text(void* world, const rel_move* move);
REL_FUNCTION bool rel_api_next_output(void* world, size_t* cursor, rel_output* output);
REL_FUNCTION const char* rel_api_output_text(void* world, const rel_output* output);
REL_FUNCTION void rel_api_track_changes(void* world, bool on);
REL_FUNCTION size_t rel_api_spawned(void* world, rel_id* ids, size_t capacity);
REL_FUNCTION size_t rel_api_erased(void* world, rel_id* ids, size_t capacity);
REL_FUNCTION rel_status rel_api_console(void* world, const char* line, const char** answer);

// Players.
REL_FUNCTION void rel_api_reseed(void* world, uint64_t seed);
REL_FUNCTION bool rel_api_is_asking(void* world);
REL_FUNCTION int32_t rel_api_asked(void* world);
REL_FUNCTION rel_status rel_api_mover(void* world, const rel_move* move, int32_t* seat);
REL_FUNCTION rel_status rel_api_seat_payoff(void* world, int32_t seat, double* payoff);
REL_FUNCTION rel_status rel_api_seat_moves(void* world, int32_t seat, const rel_move** moves, size_t* count);
REL_FUNCTION rel_status rel_api_view(void* world, int32_t seat, const char** json);
REL_FUNCTION rel_status rel_api_seen_output(void* world, int32_t seat, const char** lines);
REL_FUNCTION rel_status rel_api_seen_move(void* world, int32_t seat, const rel_move* move, const char** text);
REL_FUNCTION rel_status rel_api_choose(void* world, int32_t seat, const char* bot, uint64_t seed, rel_move* move);

// The two words of a big, and its text.
REL_FUNCTION void rel_api_write_big(const rel_word* words, char* text);
REL_FUNCTION bool rel_api_read_big(const char* text, rel_word* words);

// Reading by index.
REL_FUNCTION int32_t rel_api_type_of(void* world, rel_id id);
REL_FUNCTION size_t rel_api_count(void* world, int32_t type);
REL_FUNCTION size_t rel_api_list(void* world, int32_t type, rel_id* ids, size_t capacity);
REL_FUNCTION rel_id rel_api_find(void* world, int32_t relation, const rel_word* keys);
REL_FUNCTION size_t rel_api_match(void* world, int32_t relation, const rel_word* keys, const uint8_t* given,
                                  rel_id* ids, size_t capacity);
REL_FUNCTION rel_status rel_api_read_global(void* world, int32_t global, rel_word* out);
REL_FUNCTION rel_status rel_api_read_object(void* world, int32_t type, rel_id id, rel_word* out);
REL_FUNCTION rel_status rel_api_read_field(void* world, int32_t type, int32_t field, rel_id id, rel_word* out);
REL_FUNCTION rel_status rel_api_column(void* world, int32_t type, int32_t word, ::rel_column* out);
REL_FUNCTION rel_status rel_api_global_column(void* world, int32_t global, int32_t leaf, ::rel_column* out);
REL_FUNCTION rel_status rel_api_read_constant(void* world, int32_t constant, rel_word* out);
REL_FUNCTION rel_status rel_api_read_member(void* world, int32_t type, int32_t field, int32_t member, rel_word* out);

// For a game's typed functions. `out` takes C scalars, and may be null. The header converts structs itself.
REL_FUNCTION uint64_t rel_api_rules_hash(const void* rules);
REL_FUNCTION rel_status rel_api_get_global(void* world, int32_t global, void* out);
REL_FUNCTION rel_status rel_api_get_field(void* world, int32_t type, int32_t field, rel_id id, void* out);
REL_FUNCTION rel_status rel_api_get_constant(void* world, int32_t constant, void* out);
REL_FUNCTION rel_status rel_api_get_member(void* world, int32_t type, int32_t field, int32_t member, void* out);
/// A column of the leaf that takes `count` of an object's words, from word `first` on.
REL_FUNCTION rel_status rel_api_element_column(void* world, int32_t type, int32_t first, int32_t count, size_t element,
                                               ::rel_column* out);
/// Notes that an argument is not a member of its enum, and returns the status for that.
REL_FUNCTION rel_status rel_api_bad_enum(void* world, int32_t function);
/// Space for the arguments and result of one call. Null, with a fault noted, without memory.
REL_FUNCTION rel_word* rel_api_words(void* world, size_t count);

}  // namespace rel
