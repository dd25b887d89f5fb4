// What the C interface keeps beside each world.
#pragma once

#include "runtime/api/types.h"
#include "runtime/console/console.h"
#include "runtime/engine/buffer.h"
#include "runtime/engine/moves.h"
#include "runtime/table/table_engine.h"
#include "runtime/table/world.h"
#include "runtime/text/format.h"
#include "runtime/text/text_buffer.h"

namespace rel {

struct Host {
  explicit Host(World* owner)
      : world(owner),
        engine(engine_of(owner)),
        schema(engine.schema()),
        message(engine.allocator()),
        text(engine.allocator()),
        words(engine.allocator()),
        move_list(engine.allocator()),
        moves(engine.allocator()),
        console(engine) {}

  /// Notes a fault with no location, as compiled rules would.
  rel_status fault(Cause cause) const {
    world->site = Site::make(cause);
    return REL_FAULT;
  }
  /// Notes a failure of the interface's own. It stands until the rules note another.
  rel_status fail(rel_status status, rel_code code, Chars why) {
    world->site = {};
    error = {code, "", "", 0, {}};
    message.clear();
    message << why;
    return status;
  }
  /// A failed call stores one number. This turns it into `error` and `message`, if there is a new one.
  void take_failure() {
    const Site site = world->site;
    if (site.cause() == Cause::Ok) return;
    message.clear();
    write_reason(message, schema, engine.failure());
    const char* file = site.line() != 0 ? schema.files[site.file()].begin() : "";
    error = {static_cast<rel_code>(site.cause()), "", file, site.line(), {}};
    world->site = {};
  }
  rel_status misuse(const char* why) { return fail(REL_FAULT, REL_MISUSE, why); }

  World* world;
  Engine& engine;
  const Schema& schema;
  rel_error error = {REL_NO_ERROR, "", "", 0, {}};
  TextBuffer message;
  TextBuffer text;  ///< The last save or other text that was handed out.
  Buffer<Word> words;
  MoveList move_list;
  Buffer<rel_move> moves;
  Console console;
};

inline Host& host_of(const void* world) { return *static_cast<Host*>(static_cast<const World*>(world)->host); }

template <typename T>
bool has_index(const List<T>& list, int32_t index) {
  return index >= 0 && index < list.size;
}

inline int64_t clamp_capacity(size_t capacity) {
  const auto wide = static_cast<int64_t>(capacity);
  return wide < 0 ? INT64_MAX : wide;
}

}  // namespace rel
