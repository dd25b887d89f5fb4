// The expressions and statements of a checked program. Names are resolved and every conversion is spelled out.
//
// Ranges are the one check left implicit, because all arguments are evaluated before any is checked: whatever puts a
// value into a slot, key, local, argument or result checks it against the declared type there. The value already has
// that type's kind and shape.
//
// A node marked `kIsSugar` is seen only by the checker, the interpreter and `desugar`, which rewrites it. A node marked
// `kIsDesugared` is made only by `desugar`, and the interpreter never meets it. A node's members are declared in the
// order in which they are evaluated.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/sema/builtins.h"
#include "compiler/sema/type.h"
#include "runtime/engine/outcome.h"

namespace relc {

struct Expr;
struct Stmt;
using Exprs = std::vector<const Expr*>;
using Block = std::vector<const Stmt*>;

/// In place of an object type: every object, whatever its type.
inline constexpr int32_t kAnyObjectType = -1;

/// `Negate` works on an array element by element.
enum class UnaryOperator : uint8_t { Negate, BitNot, Not };

/// Both sides have one scalar type. The five arithmetic operators work element by element on an array that stands
/// beside a scalar or beside an array of the same shape. `BitAnd`, `BitOr` and `BitXor` take ints or bools.
enum class BinaryOperator : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
  MatrixProduct,
};

/// `Equal` and `NotEqual` compare whole values of any type. The others take scalars.
enum class Comparison : uint8_t { Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual };

/// What a loop or an aggregate runs over.
namespace source {

/// Every object of a type, by ID.
struct Objects {
  int32_t object_type = -1;
};

/// The facts of a relation that have the given keys, by ID.
struct Pattern {
  int32_t relation = -1;
  Exprs keys;  ///< One for each key, and null for `_`.
};

/// Both ends are ints. Over an enum's name, the loop's local has the enum's type.
struct Range {
  const Expr* first = nullptr;
  const Expr* end = nullptr;
  bool includes_end = false;
};

/// The elements of a copy of an array, or before `desugar` of a list.
struct Elements {
  const Expr* array = nullptr;
};

/// The objects that can be reached from `root` by following facts from the key `from_key` to the other one. All are
/// found before the first is visited.
struct Reachable {
  static constexpr bool kIsSugar = true;
  int32_t relation = -1;
  int32_t from_key = 0;
  const Expr* root = nullptr;
};

}  // namespace source

/// One of several kinds of node. `visit.h` has the exhaustive dispatch on it.
template <typename... Kinds>
struct OneOf : std::variant<Kinds...> {
  using Variant = std::variant<Kinds...>;
  using Variant::Variant;

  const Variant& variant() const { return *this; }
  Variant& variant() { return *this; }
  /// Null if it is of another kind.
  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&variant());
  }
  template <typename... Some>
  bool is() const {
    return (std::holds_alternative<Some>(variant()) || ...);
  }
};

using Source = OneOf<source::Range, source::Objects, source::Pattern, source::Elements, source::Reachable>;

/// `for local in source where filter by keys limit limit`. The limit is evaluated once, just after the source.
struct Clause {
  Source source;
  int32_t local = -1;            ///< `_` gets a local too.
  const Expr* filter = nullptr;  ///< A bool, or null.
  Span span;
  // The rest is sugar.
  Exprs keys;
  const Expr* limit = nullptr;
  bool is_reversed = false;

  bool has_options() const { return !keys.empty() || limit != nullptr || is_reversed; }
};

/// A local that takes one member of a union.
struct Binding {
  int32_t local = -1;
  int32_t member = 0;
};

/// A pattern of a `match`: the values, or a union's cases, from `low` to `high`.
struct Alternative {
  Word low = 0;
  Word high = 0;
  std::vector<Binding> bindings;
};

/// What an arm of a `match` tests. The first alternative that fits makes its bindings, and then the guard decides.
struct ArmTest {
  std::vector<Alternative> alternatives;
  const Expr* guard = nullptr;  ///< Pure, or null.
};

/// What can be done with one of a call's scratch vectors: growing runs of words that are no part of the world, and that
/// nothing undoes. Only rewrites use them. The operands are ints but where this says otherwise.
enum class ScratchOp : uint8_t {
  Size,    ///< Gives how many words it has.
  Read,    ///< Gives the value, of any type, whose words start at a position.
  Resize,  ///< Cuts it to a size, or fills it up with zeros. This comes before any of those below.
  Write,   ///< Takes a position and a word.
  Push,    ///< Adds the words of any values.
  AddNew,  ///< Adds an ID unless it is there. It uses the next vector as its index.
  Sort,    ///< Takes the words in a row, and how many rows are wanted. It is stable, and ignores a row's last word.
};

/// The parts of arithmetic on bigs, each on ints: `runtime/table/big_steps.h` has a function of each name.
enum class BigStepOp : uint8_t { Sum, Negated, Product, Quotient, OfInt, Significand, Scale, Less, Apply, Applied };

/// The kind or relation whose objects a source gives, or -1 if it gives plain values.
int32_t object_type_of(const Source& source);
inline bool visits_objects(const Source& source) { return object_type_of(source) >= 0; }

/// The value given for one field, of an object or of a record.
struct FieldValue {
  int32_t field = -1;
  const Expr* value = nullptr;
};

namespace expr {

struct Literal {
  Word word = 0;
};

struct Constant {
  int32_t constant = -1;
};

struct Local {
  int32_t local = -1;
};

struct Global {
  int32_t global = -1;
};

/// A key or field of an object.
struct Field {
  const Expr* object = nullptr;
  int32_t field = -1;
};

struct Id {
  const Expr* object = nullptr;
};

struct Element {
  const Expr* array = nullptr;
  const Expr* index = nullptr;  ///< An int or an enum.
};

/// A constant field of an enum's member.
struct EnumField {
  const Expr* member = nullptr;
  int32_t field = -1;
};

/// A widening, an `as`, or a condition made a bool. It is one step of the language's tables (a chain is nested),
/// element by element on arrays. Only here can the expression's type be a range, which is then checked.
struct Convert {
  const Expr* value = nullptr;
  /// Whether the program asks for it, as with `as`. Then it ends a chain of `??`, even if it changes no type.
  bool is_cast = false;
};

struct Unary {
  UnaryOperator op = UnaryOperator::Negate;
  const Expr* operand = nullptr;
};

struct Binary {
  BinaryOperator op = BinaryOperator::Add;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

struct Compare {
  Comparison op = Comparison::Equal;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

/// `builtins.def` says what each built-in takes.
struct BuiltinCall {
  Builtin builtin = Builtin::Min;
  Exprs arguments;
};

/// `and` or `or` on two bools. The right side is evaluated only if the left does not settle it.
struct Logical {
  bool is_and = true;
  const Expr* left = nullptr;
  const Expr* right = nullptr;
};

struct Is {
  const Expr* object = nullptr;
  int32_t object_type = kAnyObjectType;
};

/// `value ?? fallback`. The chain that may turn out missing runs down from `value` through each `chain_operand`.
struct Coalesce {
  const Expr* value = nullptr;
  const Expr* fallback = nullptr;
};

struct If {
  const Expr* condition = nullptr;
  const Expr* then = nullptr;
  const Expr* otherwise = nullptr;
};

struct ArrayOf {
  Exprs elements;
};

/// `[element; N]`. The element is evaluated once.
struct ArrayFill {
  const Expr* element = nullptr;
};

/// `[element for local in …]`, where `local` counts up from `first`, once for each element of the result.
struct ArrayFor {
  int32_t local = -1;
  Word first = 0;
  const Expr* element = nullptr;
};

/// A call of a `fn` or transaction, or the reading of a formula.
struct Call {
  int32_t function = -1;
  Exprs arguments;
};

/// The reading of an object's formula, which faults if the object is none.
struct FieldFormula {
  const Expr* object = nullptr;
  int32_t function = -1;
};

/// `try` or `can`: whether the call is ok.
struct Attempt {
  int32_t function = -1;
  Exprs arguments;
  bool is_dry_run = false;         ///< `can`, which undoes the call even if it is ok.
  bool skips_ended_check = false;  ///< For a `can` written in an `end when`.
};

/// `spawn` of a kind, or `link` of a relation.
struct Create {
  int32_t object_type = -1;
  std::vector<FieldValue> fields;  ///< In written order. A relation's keys come first.
};

/// The fact that has these keys, or none.
struct Lookup {
  int32_t relation = -1;
  Exprs keys;
};

/// `aggregate(element for clauses…)`. The element is a bool for count, any and all. Short forms are written out:
/// `sum(S)` has the loop's local as its element, and `count` of a kind, pattern, range or enum has `true`.
struct Aggregate {
  relc::Aggregate aggregate = relc::Aggregate::Sum;
  std::vector<Clause> clauses;
  const Expr* element = nullptr;
};

/// `Stats(3, reach: 2.5)`. All values are evaluated, and then each is checked against its field's type.
/// It also makes a union, whose case is member 0, and with no field an empty list.
struct RecordOf {
  static constexpr bool kIsSugar = true;
  std::vector<FieldValue> fields;  ///< In written order. The others take their defaults.
};

/// A member of any type that has some, such as a list's length or a union's case.
struct RecordField {
  static constexpr bool kIsSugar = true;
  const Expr* record = nullptr;
  int32_t field = -1;
};

/// As a place it is its index, which is checked again at the store.
struct ListElement {
  static constexpr bool kIsSugar = true;
  const Expr* list = nullptr;
  const Expr* index = nullptr;
  bool is_in_range = false;  ///< A rewrite has made sure.
};

/// The place is found, then the arguments are evaluated, and only then is the list looked at.
struct ListEdit {
  static constexpr bool kIsSugar = true;
  Edit edit = Edit::Push;
  const Expr* place = nullptr;  ///< A list, or to be shuffled an array.
  const Expr* index = nullptr;
  const Expr* element = nullptr;
};

/// A list of `element` for each pass through the clauses. Every conversion to a list type is one.
struct Collect {
  static constexpr bool kIsSugar = true;
  std::vector<Clause> clauses;
  const Expr* element = nullptr;
  bool stops_when_full = false;  ///< Otherwise one more is `out of range`.
};

struct Match {
  static constexpr bool kIsSugar = true;
  struct Arm {
    ArmTest test;
    const Expr* value = nullptr;
  };

  const Expr* subject = nullptr;
  std::vector<Arm> arms;  ///< They cover every value.
};

/// An aggregate that has become loops. If `has_element` is false after `block`, it is missing on the left of `??`;
/// anywhere else that is the fault `empty` if it `needs_element`.
struct Folded {
  static constexpr bool kIsSugar = true;
  static constexpr bool kIsDesugared = true;
  Block block;
  const Expr* has_element = nullptr;
  const Expr* value = nullptr;
  bool needs_element = false;
};

/// A scalar's word as another type. It checks nothing, so the word must be one that the type can hold.
struct Reinterpret {
  const Expr* value = nullptr;
};

/// Of no value, unless the operation gives one.
struct Scratch {
  ScratchOp op = ScratchOp::Size;
  int32_t vector = 0;
  Exprs operands;
};

struct BigStep {
  static constexpr bool kIsDesugared = true;
  BigStepOp op = BigStepOp::Sum;
  Exprs operands;
};

/// An array of which only `count` elements matter, from `first` on and round its end: a list's items. Whatever takes
/// the value copies and checks only those.
struct Window {
  static constexpr bool kIsDesugared = true;
  const Expr* array = nullptr;
  const Expr* first = nullptr;
  const Expr* count = nullptr;
};

/// Runs `block`, and then gives `value`. Once `desugar` has finished, it is pure: it assigns only locals that it
/// declares itself, and no jump leaves it. Its locals can be read after it in two cases: in the source of a
/// clause, for as long as the clause's own; and in the first leaf of a reason's hole, by the other leaves.
struct Sequence {
  Block block;
  const Expr* value = nullptr;
};

}  // namespace expr

using ExprNode =
    OneOf<expr::Literal, expr::Constant, expr::Local, expr::Global, expr::Field, expr::Id, expr::Element,
          expr::EnumField, expr::Convert, expr::Unary, expr::Binary, expr::Compare, expr::BuiltinCall, expr::Logical,
          expr::Is, expr::Coalesce, expr::If, expr::ArrayOf, expr::ArrayFill, expr::ArrayFor, expr::Call,
          expr::FieldFormula, expr::Attempt, expr::Create, expr::Lookup, expr::Aggregate, expr::RecordOf,
          expr::RecordField, expr::Sequence, expr::ListElement, expr::ListEdit, expr::Collect, expr::Match,
          expr::Folded, expr::Reinterpret, expr::Scratch, expr::BigStep, expr::Window>;

struct Expr : ExprNode {
  /// Never a range, nor an array of them, except in the `Convert` of an `as`.
  const Type* type = nullptr;
  Span span;  ///< All of it.
  Span at;    ///< The operator, field or call: where a fault is reported.
};

/// The operand through which a chain of `??` goes on, or null where the chain starts.
const Expr* chain_operand(const Expr& expr);
/// The function that `expr` runs, or -1.
int32_t callee_of(const Expr& expr);
/// A place is a `Local`, `Global` or `Field` under any number of elements and `RecordField`s. This gives that root.
const Expr& root_of(const Expr& place);
/// The index of an element of an array or list, or else null.
const Expr* index_of(const Expr& step);

/// A text of the program, and the values for its holes.
struct Message {
  int32_t text = -1;
  Exprs holes;
};

namespace stmt {

struct Let {
  int32_t local = -1;
  const Expr* value = nullptr;  ///< Null for the starting value of the local's type.
};

/// `places… = values…`, with as many of each.
struct Assign {
  Exprs places;
  Exprs values;
};

/// `place op= operand`: find the place, evaluate `operand` into `operand_local`, read the place into `old_local`, and
/// store `result`, which is written over those two locals.
struct Update {
  const Expr* place = nullptr;
  const Expr* operand = nullptr;
  int32_t operand_local = -1;
  int32_t old_local = -1;
  const Expr* result = nullptr;
};

struct If {
  const Expr* condition = nullptr;
  Block then;
  Block otherwise;
};

struct For {
  Clause clause;
  Block body;
};

struct Repeat {
  const Expr* count = nullptr;
  Block body;
};

struct While {
  static constexpr bool kIsSugar = true;
  const Expr* condition = nullptr;
  Block body;
};

struct Match {
  static constexpr bool kIsSugar = true;
  struct Arm {
    ArmTest test;
    Block body;
  };

  const Expr* subject = nullptr;
  std::vector<Arm> arms;  ///< They cover every value.
};

/// A question. This and `Resolve` last only until `course` has laid out the waiting calls.
struct Ask {
  static constexpr bool kIsCourse = true;
  struct Arm {
    int32_t answer = -1;  ///< Its function.
    std::vector<int32_t> parameters;
    const Expr* guard = nullptr;  ///< Pure, or null.
    int32_t refusal = -1;         ///< The text for arguments that do not pass it.
    Block body;
    Span span;
  };

  const Expr* player = nullptr;  ///< Null in a game without players.
  std::vector<Arm> arms;
  Block otherwise;
};

struct Resolve {
  static constexpr bool kIsCourse = true;
};

struct Break {};

struct Continue {};

struct Return {
  const Expr* value = nullptr;  ///< Null if the function returns nothing.
};

/// Refuses unless `condition` holds. Only then are the reason's holes evaluated.
struct Require {
  const Expr* condition = nullptr;
  Message reason;
};

struct Erase {
  const Expr* object = nullptr;
};

struct EraseMatches {
  source::Pattern pattern;
};

struct Emit {
  int32_t event = -1;
  Exprs values;
};

struct Print {
  Message message;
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

/// Evaluates `value`, and drops it.
struct Evaluate {
  const Expr* value = nullptr;
};

/// Fails a test unless `condition` holds. The sides of a comparison are in locals by now.
struct Expect {
  const Expr* condition = nullptr;
  Message reason;
};

/// `call` must fault, and is undone. If it is ok, the test fails with `text`.
struct ExpectFault {
  const Expr* call = nullptr;  ///< A `Call`, or a `Sequence` that a rewrite has made of one.
  int32_t text = -1;
};

/// Declares a mutable local without a value. No part of it is read before it is assigned, unless only to be copied.
struct Reserve {
  int32_t local = -1;
};

/// A block that a `Leave` inside it can end, through any loops. `Break` and `Continue` pass through it.
struct Labelled {
  int32_t label = -1;  ///< No other block of the function has it.
  Block body;
};

struct Leave {
  int32_t label = -1;
};

/// Like `Let`, but `value` is a chain as on the left of `??`, and if it is missing, the block `label` is left. A chain
/// that is complete and gives `none` is not missing here.
struct LetOrLeave {
  static constexpr bool kIsDesugared = true;
  int32_t local = -1;
  const Expr* value = nullptr;
  int32_t label = -1;
};

/// Faults with `cause` unless `condition` holds.
struct Check {
  const Expr* condition = nullptr;
  rel::Cause cause = rel::Cause::OutOfRange;
};

}  // namespace stmt

using StmtNode =
    OneOf<stmt::Let, stmt::Assign, stmt::Update, stmt::If, stmt::For, stmt::Repeat, stmt::Break, stmt::Continue,
          stmt::Return, stmt::Require, stmt::Erase, stmt::EraseMatches, stmt::Emit, stmt::Print, stmt::Apply,
          stmt::Evaluate, stmt::Expect, stmt::ExpectFault, stmt::Reserve, stmt::Labelled, stmt::Leave, stmt::LetOrLeave,
          stmt::Check, stmt::While, stmt::Match, stmt::Ask, stmt::Resolve>;

struct Stmt : StmtNode {
  Span span;  ///< A fault in a store, and a refusal, are reported at its first line.
};

/// The places that a statement itself assigns.
Exprs places_stored_by(const Stmt& stmt);

}  // namespace relc
