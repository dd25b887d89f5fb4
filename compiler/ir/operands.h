// What each operation takes, by name and type. `Node::as` reads one of these structs from a node, and `Builder::add`
// and `Node::assign` write one to it. operations.def says which struct each operation has, and what it does.
//
// The type of a field decides where a node keeps it. A struct has at most one `Memory`, one `Target` and one field that
// is plain data. An `Optional` or an `OperandList` comes after the other operands. `kResult` is the type of the node's
// value, where that is always the same.
#pragma once

#include <cstdint>
#include <span>

#include "compiler/ir/intrinsics.h"
#include "compiler/ir/op.h"
#include "runtime/engine/outcome.h"
#include "runtime/table/layout.h"

namespace relc::ir {

struct Node;
struct Function;

/// A field that is another node.
struct Use {
  Node* node = nullptr;

  Use() = default;
  Use(Node* used) : node(used) {}
  operator Node*() const { return node; }
  Node* operator->() const { return node; }
};

/// A value of one of these types, or of any type if none is given. The verifier holds nodes to it.
template <Ty... kTypes>
struct Operand : Use {
  using Use::Use;
  Operand() = default;
  Operand(Use other) : Use(other) {}

  static constexpr bool kIsOptional = false;
  static constexpr bool accepts([[maybe_unused]] Ty type) {
    return sizeof...(kTypes) == 0 || ((type == kTypes) || ...);
  }
};

using AnyValue = Operand<>;
using BoolValue = Operand<Ty::Bool>;
using IntValue = Operand<Ty::I64>;
using AddressValue = Operand<Ty::Words, Ty::Pointer>;

/// An operand that may be null.
template <typename Value>
struct Optional : Value {
  using Value::Value;
  static constexpr bool kIsOptional = true;
};

/// Any number of operands. One that was read from a node lasts until that node is assigned to.
using OperandList = std::span<Node* const>;

/// The `Var` or `Block` that a node is about, which is no value.
template <Op kOp>
struct Target : Use {
  using Use::Use;
  static constexpr Op kTargetOp = kOp;
};

struct NoOperands {};

// Arithmetic.

struct Const {
  int64_t bits;  ///< Of a float, its bits; of a pointer, 0.
};

struct Param {
  int32_t position;
};

struct Unary {
  AnyValue operand;
};

struct Binary {
  AnyValue left;
  AnyValue right;
};

struct Division {
  static constexpr Ty kResult = Ty::I64;
  IntValue left;
  IntValue right;
  bool is_natural = false;  ///< Whether `left >= 0` and `right > 0` are known to hold.
};

struct Select {
  BoolValue condition;
  AnyValue if_true;
  AnyValue if_false;
};

struct IntrinsicCall {
  Intrinsic callee;
  OperandList arguments;
};

// Variables.

struct Var {
  Optional<AnyValue> initial;  ///< Without one, it starts as anything.
};

struct Get {
  Target<Op::Var> variable;
};

struct Set {
  Target<Op::Var> variable;
  AnyValue value;
};

// Memory by address.

struct Buffer {
  static constexpr Ty kResult = Ty::Words;
  int64_t words;
};

struct Data {
  static constexpr Ty kResult = Ty::Words;
  int32_t index;  ///< In `Module::data`.
};

struct Code {
  static constexpr Ty kResult = Ty::Pointer;
  Function* function;
};

struct Offset {
  AddressValue base;
  IntValue bytes;
};

struct Read {
  Memory memory;
  rel::Storage storage;
  AddressValue base;
  IntValue index;
};

struct Write {
  Memory memory;
  rel::Storage storage;
  AddressValue base;
  IntValue index;
  AnyValue value;
};

// Control.

struct Call {
  Function* callee;
  OperandList arguments;
};

struct BranchHints {
  bool is_rare = false;      ///< The condition rarely holds.
  bool is_one_jump = false;  ///< The condition is easier to predict than its parts.
  bool is_link = false;      ///< It is the branch of a `link`, which makes the fact in one arm.
};

struct If {
  BoolValue condition;
  BranchHints hints = {};
};

enum class CountRole : uint8_t {
  Plain,
  Repeat,     ///< It was written as a `repeat`.
  Arguments,  ///< It goes through the arguments of a `can`.
  Fallback,   ///< It runs only where the bulk loop that replaces it cannot.
};

struct For {
  static constexpr Ty kResult = Ty::I64;
  IntValue first;
  IntValue end;
  CountRole role = CountRole::Plain;
};

struct FastForward {
  IntValue iterations;
};

struct Break {
  Target<Op::Block> block;
};

struct Return {
  Optional<AnyValue> result;
};

// Memory by name.

struct Load {
  Memory memory;
  IntValue element;
  Optional<IntValue> row;  ///< For a field, and for nothing else.
};

struct Store {
  Memory memory;
  IntValue element;
  AnyValue value;
  Optional<IntValue> row;  ///< For a field, and for nothing else.
  int64_t step = 0;        ///< The stores of one statement share a number, and make one matrix.
};

/// What a call does with an array that it is given.
enum class Lending : uint8_t { Reads, Fills, Changes };

struct Address {
  static constexpr Ty kResult = Ty::Words;
  Memory array;
  IntValue element;
  Lending lending = Lending::Reads;
};

// Objects. A reference is an ID, perhaps of an object since erased.

struct Row {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  IntValue id;
  bool is_known_live = false;  ///< Whether the ID is known not to be an erased object's.
};

struct IsLive {
  static constexpr Ty kResult = Ty::Bool;
  Memory table;
  IntValue row;
};

struct IdOf {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  IntValue row;
};

struct TypeOf {
  static constexpr Ty kResult = Ty::I64;
  IntValue id;
};

struct Find {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  OperandList keys;
};

struct TableSize {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
};

struct Spawn {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  rel::Site site;
};

struct Insert {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  rel::Site site;
  OperandList keys;
};

struct Erase {
  Memory table;
  IntValue row;
  rel::Site site;
};

struct EraseAny {
  IntValue id;
  rel::Site site;
};

enum class RowLoopRole : uint8_t {
  Plain,
  Fallback,  ///< It runs only when the bulk loop that replaces it might fail.
  Masked,    ///< It visits erased rows too, and its body tests for them itself.
};

struct ForRows {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  RowLoopRole role = RowLoopRole::Plain;
};

struct ForMatches {
  static constexpr Ty kResult = Ty::I64;
  Memory table;
  int32_t index;  ///< Among its table's.
  OperandList keys;
};

struct Bulk {
  static constexpr Ty kResult = Ty::I64;
  Memory table;  ///< `Nowhere` for a loop over arrays.
  Optional<IntValue> first = {};
  Optional<IntValue> end = {};
};

// Output and failure.

struct Output {
  IntValue word;
  rel::Site site;
};

struct Hole {
  IntValue word;
};

struct Check {
  BoolValue condition;
  rel::Site site;
};

struct Fail {
  rel::Site site;
};

struct Poll {
  rel::Site site;
};

/// What an `Atomic` catches and keeps. It undoes its body at any failure, and passes on those that it does not catch.
enum class Scope : uint8_t {
  Commit,  ///< Catches nothing.
  Dry,     ///< Catches nothing, and always undoes.
  Try,     ///< Catches refusals.
  Can,     ///< Catches refusals, and always undoes.
  Fault,   ///< Catches the language's faults.
};

struct Atomic {
  static constexpr Ty kResult = Ty::Bool;
  Scope scope;
};

// Bounds and tallies. A column is one element of a field.

struct Bound {
  static constexpr Ty kResult = Ty::I64;
  Memory field;
  int64_t element;
};

struct SetBound {
  Memory field;
  int64_t element;
  IntValue bound;
};

struct Measure {
  Memory field;
  int64_t element;
};

struct MaySearch {
  static constexpr Ty kResult = Ty::Bool;
  Memory table;
};

struct Peak {
  static constexpr Ty kResult = Ty::I64;
  Memory field;
  int64_t element;
};

struct Axis {
  Memory field;
  int64_t element;
  IntValue low;
  IntValue high;
};

struct Search {
  static constexpr Ty kResult = Ty::I64;
  Memory list;
  IntValue first;
  IntValue end;
  IntValue kind;    ///< A `rel::SearchKind`.
  IntValue passed;  ///< The rows that the loop has got through since its last search.
};

struct Order {
  static constexpr Ty kResult = Ty::I64;
  Memory list;
  IntValue count;
};

struct Zeroed {
  IntValue words;
  rel::Site site;
};

}  // namespace relc::ir
