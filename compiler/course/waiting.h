// The hidden globals that hold a game while it waits for an answer, and the code that reads and writes them.
//
// A call that comes to a question sets the phase to `Stopping` and returns. So does each of its callers, after saving
// where it was and the locals that it still needs in its frame. An answer sets the phase to `Resuming` and makes the
// outermost call again, and each call then jumps to where its frame says. There is no recursion, so one frame for each
// function is enough.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/desugar/expander.h"

namespace relc::course {

using desugaring::append;
using desugaring::local_of;
using desugaring::Rewriter;

/// Only the first two are ever seen from outside.
enum class Phase : uint8_t { Running, Open, Stopping, Resuming };

/// One case of a hidden union. Of each field, only the name and type need be set.
struct Case {
  std::string name;
  std::vector<Member> fields;
};

/// Saves match by name, so those that come again are numbered: `x`, `x$2`.
class UniqueNames {
 public:
  std::string operator()(const std::string& name);

 private:
  std::map<std::string, int> uses_;
};

class Waiting {
 public:
  /// Without questions it declares nothing, and the phase is always `Running`.
  Waiting(Program& program, bool has_questions);

  int32_t add_global(const std::string& name, const Type* type);
  const Type* add_union(const std::string& name, const std::vector<Case>& cases);
  /// A global whose first case, `idle`, comes before these.
  int32_t add_frame(const std::string& name, std::vector<Case> points);
  /// The union's member for the first field of a case.
  int32_t first_member(const Type* type, int32_t which) const {
    return program_.unions[type->declaration].cases[which].first_member;
  }

  bool has_questions() const { return program_.course.is_asking >= 0; }
  const Expr* global(Rewriter& write, int32_t index, Span at) const;
  /// Where a frame waits, from 1, or else 0.
  const Expr* point_of(Rewriter& write, int32_t frame, Span at) const {
    return write.member(global(write, frame, at), rel::kUnionCase, at);
  }
  const Expr* is(Rewriter& write, Phase phase, Span at) const;
  void enter(Rewriter& write, Phase phase, Span at, Block& out) const;
  int32_t answer_vector() const { return program_.course.answer_vector; }

 private:
  Program& program_;
  UniqueNames frame_names_;
};

/// Adds a private function with the name, parameters and result of `original`, and no body.
int32_t add_copy(Program& program, int32_t original);
/// Adds a private function with no parameter and no body.
int32_t add_helper(Program& program, FunctionKind kind, const std::string& name, Span at, const Type* result);
/// A call that resumes a function, which ignores its arguments.
const Expr* resumption(Rewriter& write, int32_t function, Span at);

using Substitution = std::map<int32_t, const Expr*>;
/// The code with each read of some locals replaced.
const Expr* substitute(Rewriter& write, const Expr& expr, const Substitution& locals);
Block substitute(Rewriter& write, const Block& block, const Substitution& locals);

}  // namespace relc::course
