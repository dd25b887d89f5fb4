// The expressions and statements of a checked program. Names are resolved and every conversion is spelled out.
//
// Ranges are the one check left implicit, because all arguments are evaluated before any is checked: whatever puts a
// value into a slot, key, local, argument or result checks it against the declared type there. The value already has
// that type's kind and shape.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/sema/type.h"

namespace relc {

struct Expr;
struct Stmt;
using Block = std::vector<const Stmt*>;

/// Unless a comment says otherwise, all operands have one scalar type, and an array operand (beside equal shapes or
/// scalars) makes the operation element by element.
enum class Operator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  Negate,
  Min,  ///< Two or more operands.
  Max,
  Clamp,
  Abs,
  BitAnd,  ///< On ints or on bools, as are the next two.
  BitOr,
  BitXor,
  BitNot,
  ShiftLeft,
  ShiftRight,
  Equal,  ///< Compares whole arrays, as does the next.
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Not,
  MatrixProduct,
  Floor,  ///< Of a fixed or float, as are the next two.
  Ceil,
  Round,
  Sqrt,
  Pow,  ///< The second operand is an int.
  Popcount,
  Length,  ///< `len(a)`, kept because evaluating `a` can fault.
  Chance,
};

enum class Aggregate : uint8_t { Sum, Count, Any, All, Min, Max, First, ArgMin, ArgMax, Random };

enum class SourceKind : uint8_t {
  Objects,  ///< Every object of `object_type`.
  Pattern,  ///< The facts of `object_type`. `operands` has one entry for each key, null for `_`.
  Range,    ///< `operands[0]` up to `operands[1]`, both ints. For an enum's name, the loop's local has the enum's type.
  Array,    ///< The elements of a copy of `operands[0]`.
};

/// `for local in source where filter`.
struct Clause {
  SourceKind kind = SourceKind::Range;
  int32_t object_type = -1;
  std::vector<const Expr*> operands;
  bool inclusive = false;        ///< Whether a range takes in its end.
  int32_t local = -1;            ///< `_` gets a local too.
  const Expr* filter = nullptr;  ///< A bool, or null.
  Span span;
};

enum class ExprKind : uint8_t {
  Literal,    ///< The scalar `word`.
  Constant,   ///< `Program::constants[index]`.
  Local,      ///< `Function::locals[index]`.
  Global,     ///< `Program::globals[index]`.
  Field,      ///< Key or field `index` of the object `operands[0]`.
  Id,         ///< `operands[0].id`.
  Element,    ///< `operands[0][operands[1]]`. The index is an int or an enum.
  EnumField,  ///< Constant field `index` of the member `operands[0]`.
  /// `operands[0]` as `type`: a widening, an `as`, or a condition made a bool. It is one step of the language's tables
  /// (a chain is nested), element by element on arrays. Only here can `type` be a range, which is then checked.
  Convert,
  Operation,  ///< `op` on `operands`.
  And,        ///< Two bools; stops early, as does the next.
  Or,
  Is,  ///< Whether `operands[0]` is of object type `index`, or for -1, any object.
  /// `operands[0] ?? operands[1]`. The chain of the left side runs down through `operands[0]` of `Field`, `Id`,
  /// `Element`, `EnumField` and `FieldFormula`, and of each `Convert` that is not `is_cast`.
  Coalesce,
  If,            ///< Condition, then both values.
  ArrayOf,       ///< `[operands…]`.
  ArrayFill,     ///< `[operands[0]; N]`.
  ArrayFor,      ///< `[operands[0] for clauses[0]]`.
  Call,          ///< `Program::functions[index]` with `operands`. Reading a formula is a call too.
  FieldFormula,  ///< The formula `Program::functions[index]` of the object `operands[0]`, which faults if it is none.
  Try,           ///< Like `Call`, as is the next.
  Can,
  Spawn,   ///< Object type `index`. `operands` are in written order, and `operands[i]` is for field `targets[i]`.
  Link,    ///< The same, for a relation. The keys come first.
  Lookup,  ///< The fact of relation `index` with the keys `operands`.
  /// `aggregate(operands[0] for clauses…)`. The element is a bool for count, any and all. Short forms are written out:
  /// `sum(S)` has the loop's local as its element, and `count` of a kind, pattern, range or enum has `true`.
  Aggregate,
};

struct Expr {
  ExprKind kind = ExprKind::Literal;
  Operator op = Operator::Add;
  Aggregate aggregate = Aggregate::Sum;
  /// Never a range, nor an array of them, except in the `Convert` of an `as`.
  const Type* type = nullptr;
  int32_t index = -1;
  Word word = 0;
  std::vector<const Expr*> operands;
  std::vector<int32_t> targets;
  std::vector<Clause> clauses;
  /// For a `Can` written in an `end when`.
  bool skips_ended_check = false;
  /// For a `Convert` that the program asks for, as with `as`. It ends a chain of `??`, even if it changes no type.
  bool is_cast = false;
  Span span;  ///< All of it.
  Span at;    ///< The operator, field or call: where a fault is reported.
};

/// `apply`, reduced to plain expressions. Each entry is found and read into its local, left to right. Then the values
/// of `stores` are evaluated in order, their places are tested for `same slot`, they are stored in order, and the
/// entries in `erasures` are erased.
struct Apply {
  struct Entry {
    const Expr* value = nullptr;  ///< A place, if a store names it.
    int32_t local = -1;
  };
  struct Store {
    int32_t entry = 0;
    const Expr* value = nullptr;  ///< Its row, over the entries' locals.
  };
  std::vector<Entry> entries;  ///< Formula entries are not here: they are written into the rows that use them.
  std::vector<Store> stores;
  std::vector<int32_t> erasures;
};

/// A place is a `Local`, `Global` or `Field`, under any number of `Element`s.
enum class StmtKind : uint8_t {
  Let,     ///< `local = values[0]`, or its zero value if `values` is empty.
  Assign,  ///< `places… = values…`.
  /// `places[0] op= values[0]`: find the place, evaluate `values[0]` into `local`, read the place into `old_local`,
  /// and store `values[1]`, which is written over those two.
  Update,
  If,      ///< `values[0]`, `body`, `otherwise`.
  For,     ///< `clause`, `body`.
  Repeat,  ///< `values[0]`, `body`.
  Break,
  Continue,
  Return,        ///< With `values[0]`, if there is one.
  Require,       ///< `values[0]`, else refuse with `Program::texts[index]`, whose holes are `values[1…]`.
  Erase,         ///< `values[0]`.
  EraseMatches,  ///< The pattern `clause`.
  Emit,          ///< `Program::events[index]` with `values`.
  Print,         ///< `Program::texts[index]`, whose holes are `values`.
  Apply,         ///< `apply`.
  Evaluate,      ///< `values[0]`, whose value is dropped.
  Expect,        ///< Like `Require`, but fails a test. The sides of a comparison are in locals by now.
  ExpectFault,   ///< `values[0]` must fault, and is undone. If it is ok, fail the test with `Program::texts[index]`.
};

struct Stmt {
  StmtKind kind = StmtKind::Evaluate;
  int32_t index = -1;
  int32_t local = -1;
  int32_t old_local = -1;
  std::vector<const Expr*> places;
  std::vector<const Expr*> values;
  Clause clause;
  Block body;
  Block otherwise;
  Apply apply;
  Span span;  ///< A fault in a store, and a refusal, are reported at its first line.
};

}  // namespace relc
