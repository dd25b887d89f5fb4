// How the interpreter abandons a call, and how it counts its work so that it can be stopped.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <limits>
#include <string>

#include "compiler/base/source.h"
#include "runtime/engine/outcome.h"

namespace relc::interp {

using rel::Cause;
using rel::Word;
using Wide = __int128;

/// A refusal or fault, thrown to the nearest `try`, `can`, `expect fault` or call from outside.
struct Failure {
  Cause cause = Cause::Ok;
  Span at;             ///< Not valid if it has no location.
  int32_t text = 0;    ///< The reason, for a refusal or a failed expectation.
  std::string detail;  ///< For `:why`: the value that did not fit, and where it had to.

  bool is_refusal() const { return rel::status_of(cause) == rel::Status::Refused; }
};

[[noreturn, gnu::noinline]] inline void fault(Cause cause, Span at) { throw Failure{cause, at}; }
[[noreturn, gnu::noinline]] inline void fault(Cause cause, Span at, std::string detail) {
  throw Failure{cause, at, 0, std::move(detail)};
}

/// Ends a call with `Cause::Interrupted` once its steps are used up or the flag is raised.
class Meter {
 public:
  static constexpr int64_t kUnlimited = std::numeric_limits<int64_t>::max();

  Meter(int64_t steps, const std::atomic<int32_t>* interrupt)
      : reserve_(steps), is_limited_(steps != kUnlimited), interrupt_(interrupt) {}

  void spend(int64_t steps) {
    until_poll_ -= steps;
    if (until_poll_ < 0) poll();
  }

  /// Copying a word costs far less than a step.
  void spend_on_copy(int64_t words) { spend(words / 8); }
  bool is_limited() const { return is_limited_; }
  int64_t steps_left() const { return std::max<int64_t>(reserve_ + until_poll_, 0); }
  /// Gives up at once if work that is sure to come will use up the steps.
  void foresee(Wide steps) const {
    if (is_limited_ && steps > reserve_ + until_poll_) fault(Cause::Interrupted, {});
  }

 private:
  static constexpr int64_t kStepsBetweenPolls = 4096;

  [[gnu::noinline]] void poll() {
    reserve_ += until_poll_;
    const bool is_raised = interrupt_ != nullptr && interrupt_->load(std::memory_order_relaxed) != 0;
    if (reserve_ < 0 || is_raised) fault(Cause::Interrupted, {});
    until_poll_ = std::min(reserve_, kStepsBetweenPolls);
    reserve_ -= until_poll_;
  }

  int64_t until_poll_ = 0;
  int64_t reserve_;
  bool is_limited_;
  const std::atomic<int32_t>* interrupt_;
};

}  // namespace relc::interp
