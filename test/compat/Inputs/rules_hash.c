#include <inttypes.h>
#include <stdio.h>

#include "game.h"

int main(void) { printf("%016" PRIx64 "\n", game_rules_hash()); }
