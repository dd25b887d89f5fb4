// Fuzzes the reader of CSV tables, as an enum, as records and as a grid.
#include "test/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  for (const char* use : {"enum Card(name: text, cost: 0..=9, rate: fixed = 1, effect: Effect = Effect.nothing)",
                          "const ROWS: [Row; _]", "const GRID: [[int; _]; _]"}) {
    const std::string rules = std::string("union Effect { nothing, damage(amount: int) }\n") +
                              "record Row { cost: int, at: [float; 2] = [0, 0], is_rare: bool = false }\n" + use +
                              " from \"table.csv\"\n";
    relc::Program program;
    relc::fuzz::check_source(rules, program, relc::fuzz::as_text(data, size));
  }
  return 0;
}
