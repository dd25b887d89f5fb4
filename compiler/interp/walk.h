// Steps through the source of a `for` clause.
#pragma once

#include "compiler/interp/machine.h"

namespace relc::interp {

/// Making one evaluates the source.
class Machine::Walk {
 public:
  Walk(Machine& machine, const Clause& clause);

  /// Moves to the next element that passes the filter, and puts it in the clause's local. False at the end.
  bool next();
  /// The next object of a kind or pattern, without regard to the filter, or 0.
  Word next_object();

  /// Of a range or array that has not been stepped through.
  Wide size() const { return end_ > position_ ? end_ - position_ : 0; }
  Wide first() const { return position_; }

 private:
  bool advance();

  Machine& machine_;
  const Clause& clause_;
  Value words_;  ///< A pattern's keys, or an array.
  const Store::Index* index_ = nullptr;
  Wide position_ = 0;  ///< The least number, index or ID that is yet to come.
  Wide end_ = 0;
};

}  // namespace relc::interp
