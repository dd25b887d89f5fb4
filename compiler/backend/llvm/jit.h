// Compiles entry points into this process.
#pragma once

#include <memory>

#include "compiler/ir/ir.h"

namespace relc {

/// For one thread at a time; the code that it made may run on any. Destroying it frees that code.
class Jit {
 public:
  using Poll = int64_t (*)(rel::World* world);

  /// `poll`, if it is given, stands in for `rel_poll`.
  explicit Jit(bool optimise, Poll poll = nullptr);
  ~Jit();

  /// `kernel_form` has exactly one function with `Role::Entry`.
  rel::Entry compile(const ir::Module& kernel_form);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace relc
