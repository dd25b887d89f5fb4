/* An assertion for the test hosts that no flag switches off. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void check_that(int holds, const char* condition, int line) {
  if (holds) return;
  fprintf(stderr, "line %d: %s\n", line, condition);
  exit(1);
}

#define CHECK(condition) check_that(condition, #condition, __LINE__)
#define CHECK_TEXT(text, expected) CHECK(strcmp(text, expected) == 0)
