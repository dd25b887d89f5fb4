// The layouts in which the rules hash takes the kinds of node that the first release had.
//
// Saves carry that hash, so these layouts and their numbers never change. Newer kinds need nothing here.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "compiler/sema/program.h"

namespace relc {

/// The hash takes its members in this order.
struct HashedClause {
  enum class Kind : uint8_t { Objects, Pattern, Range, Elements };

  Kind kind = Kind::Range;
  int32_t object_type = -1;
  Exprs operands;
  bool includes_end = false;
  int32_t local = -1;
  const Expr* filter = nullptr;
};

struct HashedExpr {
  // clang-format off
  enum class Kind : uint8_t {
    Literal, Constant, Local, Global, Field, Id, Element, EnumField, Convert, Operation, And, Or, Is, Coalesce, If,
    ArrayOf, ArrayFill, ArrayFor, Call, FieldFormula, Try, Can, Spawn, Link, Lookup, Aggregate,
  };
  // clang-format on

  Kind kind = Kind::Literal;
  int32_t op = 0;  ///< Operators and built-in functions are numbered together.
  Aggregate aggregate = Aggregate::Sum;
  Word word = 0;
  bool skips_ended_check = false;
  bool is_cast = false;
  int32_t index = -1;
  Exprs operands;
  std::vector<int32_t> fields;
  std::vector<Clause> clauses;
};

struct HashedStmt {
  // clang-format off
  enum class Kind : uint8_t {
    Let, Assign, Update, If, For, Repeat, Break, Continue, Return, Require, Erase, EraseMatches, Emit, Print, Apply,
    Evaluate, Expect,
  };
  // clang-format on

  Kind kind = Kind::Let;
  int32_t local = -1;
  int32_t old_local = -1;
  Exprs places;
  std::optional<Clause> clause;
  Block body;
  Block otherwise;
  stmt::Apply apply;
  Exprs values;
};

/// Each `of` gives nothing for a newer kind.
class HashedNodes {
 public:
  explicit HashedNodes(const Program& program) : program_(program) {}

  static std::optional<HashedClause> of(const Clause& clause);
  std::optional<HashedExpr> of(const Expr& expr);
  static std::optional<HashedStmt> of(const Stmt& stmt);

 private:
  const Expr* integer(Word word);

  const Program& program_;
  const Type integer_{.kind = TypeKind::Int};
  std::deque<Expr> literals_;
};

}  // namespace relc
