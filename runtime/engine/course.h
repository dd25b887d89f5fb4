// What a schema says of the course of a game: its players, its questions and its secrets.
#pragma once

#include <stdint.h>

#include "runtime/engine/chars.h"
#include "runtime/engine/lookup.h"
#include "runtime/engine/schema.h"

namespace rel {

/// In place of a seat, or of the function that says whose a move is.
constexpr int32_t kAnyone = -1;
/// In place of that function, for an answer. Answers have the kind `Action`.
constexpr int32_t kWhoIsAsked = -2;

enum class SecretHolder : int32_t { Globals, Object, Event, Move };

/// One `secret` mark.
struct SecretInfo {
  SecretHolder holder;
  int32_t owner;     ///< The object type, event or function; -1 for a global.
  int32_t variable;  ///< The global, field or parameter; -1 for a whole object.
  /// The function for `unless`, or -1. It takes the object, or all the event's or move's values; then the viewer; then,
  /// for an array or list, the index.
  int32_t unless;
};

/// Each number is -1 where the game has no such thing.
struct CourseInfo {
  int32_t players;    ///< A type: an enum or a range.
  int32_t payoff;     ///< A function, from a player to a number.
  int32_t imagine;    ///< The private transaction that deals again what its argument, a player, cannot see.
  int32_t is_asking;  ///< A global: whether a question is open.
  int32_t asked;      ///< A global: the player who must answer it.
  /// For each function: the one that gives its player, or see above. That takes all its arguments, or none.
  List<int32_t> movers;
  List<SecretInfo> secrets;
  List<int32_t> unseen_formulas;  ///< Those that can read a secret, and are not `public`.
  List<int32_t> public_texts;     ///< Of each `public print`.
};

inline const CourseInfo& course_of(const Schema& schema) {
  static const int32_t kNone[sizeof(CourseInfo) / sizeof(int32_t)] = {-1, -1, -1, -1, -1};
  const void* course =
      kIsPlainRuntime || schema.course.size == 0 ? static_cast<const void*>(kNone) : schema.course.begin();
  return *static_cast<const CourseInfo*>(course);
}

inline bool has_secrets(const Schema& schema) { return course_of(schema).secrets.size > 0; }

inline int32_t mover_function(const Schema& schema, int32_t action) {
  const List<int32_t>& movers = course_of(schema).movers;
  return movers.size == 0 ? kAnyone : movers[action];
}

inline bool is_answer(const Schema& schema, int32_t function) {
  return mover_function(schema, function) == kWhoIsAsked;
}

/// The compiler keeps the waiting calls in globals, and declares unions for them. No program can write their names.
constexpr char kWaitingPrefix[] = "waiting.";

/// Such a global is copied, hashed and saved like any other, but is in no view and no binding; nor is such a type.
inline bool is_waiting_state(Chars name) { return !kIsPlainRuntime && name.starts_with(kWaitingPrefix); }

/// The global that says where `flow` is. A save without it cannot go on under rules with it.
constexpr char kWaitingFlow[] = "waiting.$flow";

}  // namespace rel
