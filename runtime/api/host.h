// What the C interface keeps beside each world.
#pragma once

#include <new>

#include "runtime/api/types.h"
#include "runtime/console/console.h"
#include "runtime/engine/buffer.h"
#include "runtime/engine/moves.h"
#include "runtime/engine/players.h"
#include "runtime/save/problem.h"
#include "runtime/table/table_engine.h"
#include "runtime/table/world.h"
#include "runtime/text/format.h"
#include "runtime/text/text_buffer.h"

namespace rel {

struct Seats;
struct Tracking;

struct Host {
  explicit Host(World* owner)
      : world(owner),
        engine(engine_of(owner)),
        schema(engine.schema()),
        message(engine.allocator()),
        text(engine.allocator()),
        words(engine.allocator()),
        arguments(engine.allocator()),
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
  /// Gives the host a list of moves that has just been found.
  template <typename Moves>
  rel_status hand_out(MoveList::Result result, const Moves& found, const rel_move** first, size_t* count) {
    if (result == MoveList::Result::Fault) return REL_FAULT;
    if (result == MoveList::Result::TooMany) return misuse("an action has too many arguments to try them all");
    moves.clear();
    rel_move* out = result == MoveList::Result::Ok ? moves.extend(found.size()) : nullptr;
    if (out == nullptr) return fault(Cause::OutOfMemory);
    for (size_t index = 0, size = found.size(); index < size;) {
      const Move first_of_action = found[index];
      const FunctionInfo& action = schema.functions[first_of_action.function];
      const char* name = action.name.begin();
      const auto words = static_cast<size_t>(action.parameter_words);
      for (Move move = first_of_action; move.function == first_of_action.function; move = found[index]) {
        out[index++] = {move.function, name, move.arguments, words};
        if (index == size) break;
      }
    }
    world->site = {};
    *first = out;
    *count = found.size();
    return REL_OK;
  }

  World* world;
  Engine& engine;
  const Schema& schema;
  rel_error error = {REL_NO_ERROR, "", "", 0, {}};
  TextBuffer message;
  TextBuffer text;  ///< The last save or other text that was handed out.
  Buffer<Word> words;
  Buffer<Word> arguments;  ///< The tidy copy of a call's.
  MoveList move_list;
  Buffer<rel_move> moves;
  Console console;
  /// Made when it is first needed, so that a game which has no use for it links none of it.
  Seats* seats = nullptr;
  void (*free_seats)(Host&) = nullptr;
  Tracking* tracking = nullptr;
  void (*free_tracking)(Host&) = nullptr;
  /// Writes the view that the world was last sent, if it is that seat's and the world has not changed since.
  bool (*write_received_view)(Host&, int32_t seat) = nullptr;
};

/// Null, with a fault noted, without memory. `unmake` frees it.
template <typename T>
T* make_beside(Host& host) {
  const Allocator allocator = host.engine.allocator();
  void* memory = allocator.allocate(allocator.user, sizeof(T));
  if (memory == nullptr) host.fault(Cause::OutOfMemory);
  return memory != nullptr ? new (memory) T(allocator) : nullptr;
}

template <typename T>
void unmake(Host& host, T* made) {
  const Allocator allocator = host.engine.allocator();
  made->~T();
  allocator.release(allocator.user, made, sizeof(T));
}

/// Notes why a save or a delta was not taken.
inline rel_status refuse(Host& host, const Problem& problem) {
  if (problem.status == LoadStatus::OutOfMemory) return host.fault(Cause::OutOfMemory);
  const rel_code code = problem.status == LoadStatus::WouldLose ? REL_WOULD_LOSE_DATA : REL_BAD_SAVE;
  return host.fail(REL_REFUSED, code, problem.message());
}

inline bool has_seat(const Schema& schema, int32_t seat) {
  return seat == 0 || (seat > 0 && seat < seat_count(schema));
}

/// A blank world with its `Host`, or null without memory.
World* make_hosted_world(const Rules& rules, const WorldOptions& options);

/// Whether it is a call of an action, with arguments that are values of their kinds.
bool is_move(const Schema& schema, const rel_move& move);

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
