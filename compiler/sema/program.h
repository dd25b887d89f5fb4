// The checked program: what the interpreter runs, the prover reads and the middle end compiles.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/sema/code.h"
#include "compiler/sema/type.h"
#include "runtime/engine/course.h"
#include "runtime/engine/schema.h"

namespace relc {

using rel::FunctionKind;
using rel::KeyMark;

struct Declaration {
  std::string name;
  std::string doc;  ///< Its `///` comment, without the slashes.
  Span name_span;
};

/// For a leaf that `desugar` has made a variable: how many letters of its name follow each index, as in `bag[1].count`.
using Subscripts = std::vector<size_t>;

struct Constant : Declaration {
  const Type* type = nullptr;
  std::vector<Word> value;
};

struct Enum : Declaration {
  const Type* type = nullptr;
  std::vector<Declaration> members;
  /// `type` is that of one member's field, and `value` holds each member's, one after another.
  std::vector<Constant> fields;
};

/// The names, types and defaults of its fields are also its type's `members`.
struct Record : Declaration {
  const Type* type = nullptr;
  std::vector<Declaration> fields;
};

/// Its fields are consecutive members of its union's type.
struct UnionCase : Declaration {
  int32_t first_member = 0;
  std::vector<Declaration> fields;
};

struct Union : Declaration {
  const Type* type = nullptr;
  std::vector<UnionCase> cases;
};

struct Global : Declaration {
  const Type* type = nullptr;
  int32_t initialiser = -1;  ///< A function that assigns it, if it has one.
  Subscripts subscripts;
};

/// A key or field of an object type, or a value of an event.
struct Field : Declaration {
  const Type* type = nullptr;
  KeyMark mark = KeyMark::Plain;
  std::vector<Word> initial;   ///< Its default; empty for the zero value.
  bool starts_unused = false;  ///< After `desugar`: it holds the items of a list that starts empty.
  Subscripts subscripts;
};

/// A kind, or if it has keys, a relation.
struct ObjectType : Declaration {
  const Type* type = nullptr;  ///< A reference to one.
  int32_t keys = 0;            ///< So many of `fields`, from the first, are keys.
  std::vector<Field> fields;

  bool is_relation() const { return keys > 0; }
};

struct Event : Declaration {
  std::vector<Field> fields;
};

struct Local {
  std::string name;  ///< Empty for a temporary of the checker's.
  const Type* type = nullptr;
  bool is_mutable = false;
  Span span;
};

enum class Passing : uint8_t {
  Value,
  /// `var`. The argument is a place, whose value is stored back when the call returns ok. After `desugar` the
  /// call can reach that place in no other way, nor move it, and so may work on it where it is.
  InOut,
  /// One leaf of a compound result. Only `desugar` makes these, after all other parameters, and the function then
  /// returns nothing. The argument is a mutable local of the same shape, which the function fills and never reads. A
  /// call from outside gets them, in order, as its result.
  Result,
};

struct Parameter {
  Passing passing = Passing::Value;
  /// False for a scalar reference of a transaction or action that has no `?`.
  bool takes_none = true;
  /// The reason in `Program::texts` for refusing a bad argument, or -1 where none can be refused.
  int32_t refusal = -1;
};

/// Anything with a body. A formula of an object type has one parameter, `self`.
///
/// A call checks its arguments left to right. A bad one is refused at `name_span` if the call is from outside or named
/// by a `try` or `can`, and otherwise faults at the call. An action is then refused, there too, if `ended`.
struct Function : Declaration {
  FunctionKind kind = FunctionKind::Fn;
  bool is_private = false;
  int32_t owner = -1;                 ///< The object type whose formula this is.
  std::vector<Parameter> parameters;  ///< Parameter `i` is local `i`.
  std::vector<Local> locals;
  const Type* result = nullptr;  ///< Void if it returns nothing.
  Block body;                    ///< A short form is one `Return`.
  Span span;
  int32_t labels = 0;  ///< How many rewrites have given out.
  /// Of an action: the function that says whose move it is, `rel::kAnyone`, or for an answer `rel::kWhoIsAsked`.
  int32_t mover = rel::kAnyone;
  bool is_public = false;     ///< Of a formula that players see even if it reads a secret.
  bool is_wrapper = false;    ///< A rewrite made its body, so traces leave it out.
  bool serves_tests = false;  ///< A rewrite made it for tests alone, so it is no part of the rules.
  int32_t copy_of = -1;       ///< The function that the author wrote, if a rewrite made this one from it.

  bool changes_world() const { return rel::changes_world(kind); }
  bool has_var_parameter() const { return std::ranges::count(parameters, Passing::InOut, &Parameter::passing) > 0; }
  bool is_answer() const { return mover == rel::kWhoIsAsked; }
  bool is_public_action() const { return kind == FunctionKind::Action && !is_private; }
  /// An action is one too.
  bool is_transaction() const { return kind == FunctionKind::Transaction || kind == FunctionKind::Action; }
};

/// A string with holes: `pieces[0]`, a value of type `holes[0]`, `pieces[1]`, and so on.
struct Text {
  std::vector<std::string> pieces;
  std::vector<const Type*> holes;
  bool is_public = false;  ///< Of a `public print`.
};

struct Handler {
  int32_t event = -1;
  int32_t function = -1;  ///< It takes the event's values, and tests its own `where`.
};

/// The course of a game. `runtime/engine/course.h` says what each part is.
struct Course {
  const Type* players = nullptr;
  int32_t payoff = -1;
  int32_t imagine = -1;
  int32_t flow = -1;
  int32_t is_asking = -1;
  int32_t asked = -1;
  int32_t answer_vector =
      -1;  ///< The scratch vector that takes an answer to its question: its function, then arguments.
  std::vector<Handler> handlers;
  std::vector<rel::SecretInfo> secrets;
  std::vector<int32_t> unseen_formulas;
};

struct Conservation {
  int32_t function = -1;  ///< Its formula.
  std::vector<int32_t> exceptions;
};

/// `renamed owner.from to to`. `owner` is empty for a top-level name.
struct Rename {
  std::string owner;
  std::string from;
  std::string to;
};

struct Program {
  std::shared_ptr<const SourceSet> sources;  ///< File 0 is the one that was asked for.
  TypeTable types{nullptr};
  std::vector<Constant> constants;
  std::vector<Enum> enums;
  std::vector<Record> records;
  std::vector<Union> unions;
  std::vector<Global> globals;
  std::vector<ObjectType> object_types;
  std::vector<Event> events;
  /// In declared order, then those that the checker made. Calls have no cycle.
  std::deque<Function> functions;
  std::vector<Text> texts;
  std::vector<Conservation> conservations;
  std::vector<Rename> renames;
  std::vector<std::string> strings = {""};  ///< Every value of type `text`, each once.
  Course course;
  int32_t scratch_vectors = 0;  ///< How many rewrites have given out.

  int32_t setup = -1;       ///< The function that calls each initialiser and `init` block in order.
  int32_t ended = -1;       ///< The built-in formula. It is there even without an `end when`.
  int32_t ended_text = -1;  ///< "the game has ended".
  /// The function that `Expect`s each invariant. It must be run at the start of a test, and after each ok call or `try`
  /// of a transaction that is written in the test's own body.
  int32_t check_invariants = -1;

  /// Only after `desugar`: the function that `rel::CallMode::Moves` runs.
  int32_t move_lister = -1;

  /// For a desugared program, the one that it was made from, which must outlive it.
  const Program* written = nullptr;
  /// The program that users, saves and the schema know.
  const Program& as_written() const { return written != nullptr ? *written : *this; }

  std::deque<Expr> expressions;
  std::deque<Stmt> statements;
};

}  // namespace relc
