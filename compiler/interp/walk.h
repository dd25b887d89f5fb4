// Steps through the source of a `for` clause.
#pragma once

#include "compiler/interp/machine.h"

namespace relc::interp {

/// Making one evaluates the source.
class Machine::Walk {
 public:
  Walk(Machine& machine, const Clause& clause);
  /// Only for `next_object`.
  Walk(Machine& machine, const source::Pattern& pattern);

  /// Moves to the next element that passes the filter, and puts it in the clause's local. False at the end.
  bool next();
  /// The next object of a kind or pattern, without regard to the filter, or 0.
  Word next_object();

  /// Of a range or array that has not been stepped through.
  Wide size() const { return end_ > position_ ? end_ - position_ : 0; }
  Wide first() const { return position_; }
  /// Tells the inquiry which element it has reached, if any.
  void note() const;

 private:
  void start(const source::Range& range);
  void start(const source::Objects& objects);
  void start(const source::Pattern& pattern);
  void start(const source::Elements& elements);
  void start(const source::Reachable& graph);
  void sort(const Exprs& keys);
  /// The next number, index or ID of the source.
  std::optional<Word> advance();
  /// The next that passes the filter. It is in the local.
  std::optional<Word> next_passing();
  void bind(Word item);

  Machine& machine_;
  int32_t local_ = -1;
  const Expr* filter_ = nullptr;
  const Type* array_ = nullptr;
  Value words_;  ///< A pattern's keys, or an array or list.
  const Store::Index* index_ = nullptr;
  Wide position_ = 0;  ///< The least number, index or ID that is yet to come.
  Wide end_ = 0;
  Wide allowed_ = Wide{1} << 100;  ///< By the limit.
  bool is_reversed_ = false;
  bool gives_objects_ = false;
  bool is_bound_ = false;
  std::optional<std::vector<Word>> listed_;  ///< The numbers, indexes or IDs, where all were found first.
};

}  // namespace relc::interp
