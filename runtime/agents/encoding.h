// A player's view as a row of floats, and a move as a column of a mask. docs/python.md gives both layouts.
#pragma once

#include "runtime/table/memory.h"
#include "runtime/table/table_engine.h"
#include "runtime/view/view.h"

namespace rel {

/// Keep one for each thread, and use it again for any world of the same rules.
class Encoding {
 public:
  /// `capacities` has the rows of each object type. False without memory.
  bool prepare(const Schema& schema, const int32_t* capacities);
  /// Either is -1 if it would be unreasonably large.
  int32_t features() const { return features_; }
  int32_t columns() const { return columns_; }
  /// The column for letting a tick go by without a move, or -1 if the game has no tick.
  int32_t pass() const { return pass_; }
  bool moves_name_objects() const { return moves_name_objects_; }

  bool needs_look() const { return is_secret_ || !rows_.empty(); }
  /// Takes in what the seat sees, for the three functions below. False if there is no memory or a `crowded_type`.
  bool look(World* world, int32_t seat);
  /// The object type that has more objects than rows, or -1.
  int32_t crowded_type() const { return crowded_type_; }

  void observe(World* world, int32_t seat, float* out);
  /// Sets the columns of some moves of one action, whose arguments lie `stride` words apart.
  void mark(Move first, size_t count, size_t stride, uint8_t* mask) const;
  /// Its arguments last until the next call.
  Move move_at(int64_t column);

 private:
  /// The rows of one object type. Those that the seat sees come first.
  struct Rows {
    int32_t first;
    int32_t capacity;
    int32_t seen;
    int32_t used;
    int64_t features;  ///< Of one row.
  };
  /// A leaf of a global that is read where it is stored, or a global that is read whole.
  struct GlobalRun {
    int32_t global;
    int32_t leaf;  ///< Among the world's leaves, or -1.
    Storage storage;
    int32_t width;  ///< Of a one-hot, or 0.
    int32_t count;  ///< Of the leaf's scalars.
  };

  /// An action's columns count through its arguments, as a number does through its digits.
  struct Digit {
    const TypeInfo* reference;  ///< Null for a number.
    Word least;                 ///< Of the values, or of `row_of`.
    int64_t stride;
  };
  struct Action {
    int64_t first_column;
    int32_t first_digit;
    int32_t digits;
  };

  /// Gives how many columns it has.
  int64_t add_digits(const FunctionInfo& action);
  int64_t rows_for(const TypeInfo& reference) const;
  int64_t choices(const VariableInfo& parameter) const;
  /// From 1, among the rows that a reference of this type can name; 0 if the object has none.
  int64_t row_of(const TypeInfo& reference, Word id) const;
  void add_row(int32_t type, Word id);
  float number_of(const TypeInfo& scalar, Word word) const;
  float* write_stored(World* world, const GlobalRun& run, float* out, const float* end) const;
  /// `hidden` may be null.
  float* write_value(const TypeInfo& type, const Word* words, const bool* hidden, float* out);
  float* write_objects(World* world, float* out);

  const Schema* schema_ = nullptr;
  bool is_secret_ = false;
  bool moves_name_objects_ = false;
  bool is_all_stored_ = true;  ///< Whether the observation is only globals that `write_stored` writes, and the seat.
  int32_t seats_ = 0;
  int32_t features_ = 0;
  int32_t columns_ = 0;
  int32_t pass_ = -1;
  int32_t crowded_type_ = -1;
  Buffer<GlobalRun> globals_;
  Buffer<Rows> rows_;
  Buffer<Word> ids_;
  Buffer<Action> actions_;    ///< For each function.
  Buffer<int32_t> playable_;  ///< The functions that have columns.
  Buffer<Digit> digits_;
  PlayerView view_;
  Buffer<Word> read_;
  Buffer<Word> words_;
  Buffer<bool> counts_;  ///< Which of `words_` are part of the value.
};

}  // namespace rel
