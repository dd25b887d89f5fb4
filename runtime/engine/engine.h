// One world under one set of rules. The console, saves and every tool are written against this alone, so they behave
// the same on the interpreter and on compiled rules.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "runtime/engine/allocator.h"
#include "runtime/engine/outcome.h"
#include "runtime/engine/schema.h"

namespace rel {

enum class CallMode : int32_t {
  Commit,  ///< A call from outside. Pure functions take this mode alone.
  Dry,     ///< The same status and failure, but always undone, and with no result or output.
  Repeat,  ///< The count follows the arguments. That many calls from outside, as one transaction, with no result.
  Moves,   ///< Only for the entry of compiled rules that `list_moves` runs, as if it were one of `ended`.
};

struct Listing {
  enum class Result : uint8_t { Unsupported, Ok, Fault, TooMany };
  Result result = Result::Unsupported;
  Words rows = {};      ///< Each is a function and the arguments of any action. They last until the next call.
  int32_t action = -1;  ///< The one that has too many.
};

/// Every reference that an engine hands out is a live object's ID or 0; output and holes keep the IDs that they took.
/// A reference argument that is not a live object of the right type counts as `none`. Arguments are well formed and
/// tidy (value.h), and so is all that is read from the world. Results and output need not be tidy.
class Engine {
 public:
  virtual const Schema& schema() const = 0;
  /// Counts against the world's memory cap, if it has one.
  virtual Allocator allocator() const = 0;

  /// Privacy is for the caller to enforce. A pure function's bad argument is a fault with no location.
  virtual Status call(int32_t function, CallMode mode, const Word* arguments, Word* result) = 0;
  /// Of the last call that was not ok.
  virtual Failure failure() const = 0;
  /// Of the last call in `Commit` or `Repeat` mode that could change the world; empty if it failed.
  virtual Words output() const = 0;

  /// Every move, from an engine that has a quicker way than to try each. It stops at an action that needs more than
  /// `most_tries`.
  virtual Listing list_moves(Word /*most_tries*/) { return {}; }

  virtual Word next_id() const = 0;
  virtual uint64_t random_state() const = 0;
  virtual void read_global(int32_t global, Word* out) const = 0;
  virtual int64_t count(int32_t object_type) const = 0;
  /// Writes the IDs of its `count` objects, ascending.
  virtual void list(int32_t object_type, Word* out) const = 0;
  /// The object's type, or -1 if there is no such live object.
  virtual int32_t type_of(Word id) const = 0;
  /// All the keys and fields of a live object.
  virtual void read_object(int32_t object_type, Word id, Word* out) const = 0;
  /// The fact's ID, or 0.
  virtual Word find_fact(int32_t relation, const Word* keys) const = 0;
  virtual uint64_t hash() const = 0;

  /// A world of initial values and no objects, with next ID 1, under the same rules and options. Null without memory.
  virtual Engine* make_blank() const = 0;
  /// Frees this engine and its world.
  virtual void destroy() = 0;
  /// `other` has the same rules. Without memory it returns false and changes nothing.
  virtual bool copy_from(const Engine& other) = 0;

  // These build a world up from a blank one. The caller has checked ranges, references and keys.
  virtual void set_counters(Word next_id, uint64_t random_state) = 0;
  virtual void write_global(int32_t global, const Word* value) = 0;
  /// Each type's objects come in ascending ID, and may refer to objects yet to come. False without memory.
  virtual bool add_object(int32_t object_type, Word id, const Word* fields) = 0;

 protected:
  ~Engine() = default;
};

}  // namespace rel
