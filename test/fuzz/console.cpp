// Fuzzes the console with scripts. It is given no files.
#include "runtime/console/console.h"

#include "compiler/base/files.h"
#include "compiler/base/runtime_text.h"
#include "test/fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using relc::fuzz::insist;
  const rel::OwnedEngine world(relc::fuzz::new_world());
  rel::Console console(*world);
  const std::string script = relc::decode_text(relc::fuzz::as_text(data, size));
  for (const std::string_view line : relc::split(script, '\n')) {
    rel::TextBuffer out;
    const uint64_t before = world->hash();
    const rel::Answer answer = console.run(relc::to_chars(line), out);
    insist(out.empty() || out.back() == '\n', "an answer is whole lines");
    insist(answer == rel::Answer::Ok || world->hash() == before, "a line that is not ok changes nothing");
    insist(!rel::is_failure(answer) || !out.empty(), "a failure is answered");
  }
  return 0;
}
