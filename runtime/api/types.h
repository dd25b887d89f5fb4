/* The types that every game's header shares. */
/* clang-format off */
#ifndef REL_TYPES_1
#define REL_TYPES_1

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Every enum of this interface takes 32 bits. */
#ifdef __cplusplus
#define REL_ENUM enum : int32_t
#else
#define REL_ENUM enum
#endif

typedef int64_t rel_id;    /* 0 is none. */
typedef int64_t rel_fixed; /* Millionths. */
/* Any scalar: an int, a fixed's millionths, a float's bits, 0 or 1, an enum's position, or an ID. */
typedef int64_t rel_word;

#define REL_FIXED_ONE INT64_C(1000000)

/* Unless it is REL_OK, the world is exactly as it was. */
typedef REL_ENUM { REL_OK, REL_REFUSED, REL_FAULT } rel_status;

typedef REL_ENUM {
  REL_NO_ERROR,
  /* Refusals. */
  REL_REQUIRED,
  REL_BAD_ARGUMENT,
  REL_ENDED,
  /* Faults. */
  REL_OVERFLOW,
  REL_DIVIDE_BY_ZERO,
  REL_OUT_OF_RANGE,
  REL_NONE,
  REL_EMPTY,
  REL_SAME_SLOT,
  REL_OUT_OF_MEMORY,
  REL_INTERRUPTED = 12,
  REL_RUNAWAY,
  /* Refusals to load. */
  REL_BAD_SAVE = 32,
  REL_WOULD_LOSE_DATA,
  /* A fault of the host's, such as an index that the game does not have. */
  REL_MISUSE
} rel_code;

typedef struct rel_error {
  rel_code code;
  const char *message; /* UTF-8: the reason for a refusal, or the kind of a fault. */
  const char *file;    /* The base name of a source file, or "". */
  int32_t line;        /* 0 if there is no location. */
  char storage[256];   /* `message` points here if there is no world to keep it. */
} rel_error;

/* Zero gives each member its default. */
typedef struct rel_options {
  size_t size; /* sizeof(rel_options), so that later versions can add members. */
  uint64_t seed;
  void *(*allocate)(void *user, size_t size); /* Aligned like malloc's blocks; NULL when there is no memory. */
  void (*release)(void *user, void *block, size_t size);
  void *user;
  size_t memory_cap; /* In bytes. */
  /* These two count only if `size` is set. Large loops are split `threads` ways, with the same results. */
  int32_t threads;
  /* Calls `task(job, i)` for each `i` below `count`, on any threads, and waits for all. NULL starts new threads. */
  void (*parallel_for)(void *user, int32_t count, void (*task)(void *job, int32_t index), void *job);
} rel_options;

typedef REL_ENUM { REL_U8, REL_I8, REL_U16, REL_I16, REL_U32, REL_I32, REL_I64, REL_F32 } rel_element;

/* One scalar of every row of a type, in place. Row i is at `(const char *)data + i * stride`, and counts only if
 * `live[i]` is not 0. Rows are in ID order. A reference may be the ID of an object that has since been erased. */
typedef struct rel_column {
  const void *data;
  rel_element element;
  size_t stride;
  size_t count;
  const uint8_t *live;
  const rel_id *ids;
} rel_column;

/* An event or a printed line. */
typedef struct rel_output {
  int32_t event; /* One of the game's event constants, or REL_PRINTED. */
  const rel_word *values;
  size_t size;
} rel_output;

#define REL_PRINTED (-1)

typedef struct rel_move {
  int32_t action; /* One of the game's call constants. */
  const char *name;
  const rel_word *arguments;
  size_t size;
} rel_move;

typedef REL_ENUM {
  REL_COMMIT,
  REL_DRY_RUN,
  REL_REPEAT /* The count follows the arguments. */
} rel_mode;

typedef REL_ENUM { REL_BINARY, REL_JSON } rel_format;

#endif
#ifndef REL_TYPES_2
#define REL_TYPES_2

typedef int64_t rel_mark; /* From 1. */

typedef REL_ENUM { REL_ERASED, REL_SPAWNED, REL_WRITTEN, REL_GLOBAL_WRITTEN } rel_change_kind;

typedef struct rel_change {
  rel_change_kind kind;
  int32_t type;  /* Of the object; -1 for a global. */
  int32_t field; /* The field or global that was written, counted from 0 as declared; else -1. */
  int32_t first; /* Of a global: the run of its words that was written. */
  int32_t count;
  rel_id id;
} rel_change;

#endif
