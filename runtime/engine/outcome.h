// How a call ends, and what it has to say.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/word.h"

namespace rel {

/// The values are those of the C interface's `rel_status`.
enum class Status : int32_t { Ok, Refused, Fault };

enum class Cause : uint8_t {
  Ok,
  Required,  // The refusals.
  BadArgument,
  Ended,
  Overflow,  // The language's faults.
  DivideByZero,
  OutOfRange,
  None,
  Empty,
  SameSlot,
  OutOfMemory,
  Expectation,  // These two end a call like a fault, and `expect fault` lets them pass.
  Interrupted,
  Runaway,  // One of the language's faults. The C interface has fixed the numbers of those above.
};

/// Whether it is a fault that `expect fault` catches.
constexpr bool is_rule_fault(Cause cause) {
  return (cause >= Cause::Overflow && cause <= Cause::OutOfMemory) || cause == Cause::Runaway;
}

constexpr Status status_of(Cause cause) {
  if (cause == Cause::Ok) return Status::Ok;
  return cause <= Cause::Ended ? Status::Refused : Status::Fault;
}

/// A cause, a location and a message in one number, so that failing takes one store.
struct Site {
  uint64_t bits = 0;

  /// Line 0 means no location. `text` is in `Schema::texts`, for a refusal or a failed expectation.
  static constexpr Site make(Cause cause, int32_t file = 0, int32_t line = 0, int32_t text = 0) {
    return {static_cast<uint64_t>(cause) | static_cast<uint64_t>(file) << 4 | static_cast<uint64_t>(line) << 16 |
            static_cast<uint64_t>(text) << 41};
  }
  constexpr Cause cause() const { return static_cast<Cause>(bits & 0xF); }
  constexpr int32_t file() const { return static_cast<int32_t>(bits >> 4 & 0xFFF); }
  constexpr int32_t line() const { return static_cast<int32_t>(bits >> 16 & 0x1FFFFFF); }
  constexpr int32_t text() const { return static_cast<int32_t>(bits >> 41); }
};

struct Words {
  const Word* data = nullptr;
  size_t size = 0;
};

struct Failure {
  Site site;
  /// For each hole of the site's text: 1 and then its value's words, or a lone 0 if evaluating it faulted. Holes past
  /// the end (memory ran out) show as `?` too. Stale words may be here when the text has no hole.
  Words holes;
};

/// A commit's output is a run of items. Each is one of these tags, then the words of its holes or values.
constexpr Word print_tag(int32_t text) { return Word{text} * 2; }
constexpr Word event_tag(int32_t event) { return Word{event} * 2 + 1; }
constexpr bool is_event_tag(Word tag) { return tag % 2 == 1; }
constexpr int32_t index_of_tag(Word tag) { return static_cast<int32_t>(tag / 2); }

}  // namespace rel
