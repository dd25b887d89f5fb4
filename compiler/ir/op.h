// The IR's types, operations and classes of memory.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>

#include "runtime/table/layout.h"

namespace relc::ir {

enum class Ty : uint8_t {
  Void,
  Bool,
  I8,   ///< Only in kernels.
  I16,  ///< Only in kernels.
  I32,  ///< In kernels, and for a `rel::Status`.
  I64,
  F32,
  World,    ///< `rel::World*`.
  Words,    ///< `rel::Word*`.
  Pointer,  ///< `void*`.
};

inline bool is_integer(Ty type) { return type >= Ty::I8 && type <= Ty::I64; }
std::string_view name_of(Ty type);

enum class Op : uint8_t {
#define RELC_OP(enumerator, name, operands, traits) enumerator,
#include "compiler/ir/operations.def"
};

enum Trait : uint8_t { kPure = 1, kReads = 2, kWrites = 4, kFails = 8, kControl = 16, kLoop = 32, kEnds = 64 };

inline constexpr int kTraitsOfOps[] = {
#define RELC_OP(enumerator, name, operands, traits) traits,
#include "compiler/ir/operations.def"
};

/// Whether it has any of them.
inline bool has_trait(Op op, int traits) { return (kTraitsOfOps[static_cast<int>(op)] & traits) != 0; }
inline bool is_lowered(Op op) { return op <= Op::Return; }
inline bool is_comparison(Op op) { return op == Op::Eq || op == Op::Lt || op == Op::Le; }
inline bool is_overflow_test(Op op) {
  return op == Op::AddOverflows || op == Op::SubOverflows || op == Op::MulOverflows;
}
std::string_view name_of(Op op);

// Groups of operations, to be written as `case RELC_ARITHMETIC_OPS:`. A switch over `Op` has no `default`, so each one
// stops compiling until a new operation is in a group or has a case of its own.
// clang-format off

/// The pure operations that a back end prints as they are.
#define RELC_ARITHMETIC_OPS \
  ir::Op::Const: case ir::Op::Param: case ir::Op::Add: case ir::Op::Sub: case ir::Op::Mul: case ir::Op::Div: \
  case ir::Op::Rem: case ir::Op::Neg: case ir::Op::Min: case ir::Op::Max: case ir::Op::And: case ir::Op::Or: \
  case ir::Op::Xor: case ir::Op::Not: case ir::Op::Shl: case ir::Op::Shr: case ir::Op::ShrUnsigned: \
  case ir::Op::Select: case ir::Op::Eq: case ir::Op::Lt: case ir::Op::Le: case ir::Op::AddOverflows: \
  case ir::Op::SubOverflows: case ir::Op::Resize: case ir::Op::IntToFloat: case ir::Op::FloatBits: \
  case ir::Op::BitsToFloat: case ir::Op::Helper

/// The operations that only lowering makes, and that the optimiser therefore never sees.
#define RELC_MACHINE_OPS \
  ir::Op::Buffer: case ir::Op::Data: case ir::Op::Code: case ir::Op::Offset: case ir::Op::Read: case ir::Op::Write: \
  case ir::Op::Runtime: case ir::Op::Loop: case ir::Op::Return

/// The pure operations that lowering spells out.
#define RELC_UNLOWERED_ARITHMETIC_OPS ir::Op::FloorDiv: case ir::Op::FloorMod: case ir::Op::MulOverflows

/// The operations that ask something of a table, and change nothing.
#define RELC_TABLE_QUERY_OPS \
  ir::Op::Row: case ir::Op::IsLive: case ir::Op::IdOf: case ir::Op::TypeOf: case ir::Op::Find: case ir::Op::Count: \
  case ir::Op::Extent

/// The operations that add rows or erase them.
#define RELC_TABLE_CHANGE_OPS ir::Op::Spawn: case ir::Op::Insert: case ir::Op::Erase: case ir::Op::EraseAny

/// The loops whose value is a row of a table.
#define RELC_ROW_LOOP_OPS ir::Op::ForRows: case ir::Op::ForMatches: case ir::Op::Bulk

/// The operations that only save work, by what the runtime remembers of the world.
#define RELC_SHORTCUT_OPS \
  ir::Op::MaySearch: case ir::Op::Peak: case ir::Op::Axis: case ir::Op::Search: case ir::Op::Order: case ir::Op::GoesOn

/// The operations on what is kept beside the world: a message's values, bounds, tallies, scratch and interrupts.
#define RELC_BOOKKEEPING_OPS \
  ir::Op::StartHoles: case ir::Op::Hole: case ir::Op::Bound: case ir::Op::SetBound: case ir::Op::Measure: \
  case ir::Op::Zeroed: case ir::Op::Poll: case ir::Op::TotalSoFar: case ir::Op::Service: case RELC_SHORTCUT_OPS

/// The operations that lowering rewrites, and that a back end therefore never sees.
#define RELC_UNLOWERED_OPS \
  RELC_UNLOWERED_ARITHMETIC_OPS: case RELC_TABLE_QUERY_OPS: case RELC_TABLE_CHANGE_OPS: case RELC_ROW_LOOP_OPS: \
  case RELC_BOOKKEEPING_OPS: case ir::Op::Load: case ir::Op::Store: case ir::Op::Address: case ir::Op::FastForward: \
  case ir::Op::Output: case ir::Op::Check: case ir::Op::Fail: case ir::Op::Atomic

// clang-format on

enum class Space : uint8_t {
  Nowhere,
  Global,     ///< The global `id`.
  Field,      ///< The key or field `field` of the object type `id`, in every row.
  Table,      ///< Which objects of the type `id` there are, and in which rows: the ID and live columns.
  Random,     ///< The state of the random generator.
  Output,     ///< The transaction's events and prints.
  Bounds,     ///< The bounds on the columns' magnitudes.
  Holes,      ///< The values in a failure's message.
  Scratch,    ///< The scratch vectors, and whatever else a `Service` keeps.
  Found,      ///< The function's list `id` of the rows that a search has found.
  Variable,   ///< The variable whose node is `id`.
  Local,      ///< The function's array `id`. For this and the next, `field` tells the `storage_of` its elements.
  Parameter,  ///< The array that the parameter `id` points to.
  Data,       ///< `Module::data[id]`.
  Tally,      ///< Sums for each row, gathered ahead of a loop.
};

/// An alias class: two different ones never overlap each other or the runtime's own fields. The runtime may copy any
/// of them as bytes, and reads and writes those that are `is_words` as plain `Word`s.
struct Memory {
  Space space = Space::Nowhere;
  int32_t id = 0;
  int32_t field = 0;

  auto operator<=>(const Memory&) const = default;
  /// Whether a failure has to undo a change to it.
  bool is_world() const { return space >= Space::Global && space <= Space::Output; }
  bool is_words() const { return space >= Space::Local; }
};

constexpr Memory table_memory(int32_t table) { return {Space::Table, table}; }

constexpr Memory array_memory(Space space, int32_t id, rel::Storage storage) {
  return {space, id, static_cast<int32_t>(storage) ^ static_cast<int32_t>(rel::Storage::I64)};
}
/// Of memory that `is_words`.
constexpr rel::Storage storage_of(Memory array) {
  return static_cast<rel::Storage>(array.field ^ static_cast<int32_t>(rel::Storage::I64));
}

/// The `Buffer`s that lowering shares with the runtime and with kernels.
constexpr Memory kBufferWords{Space::Local, -1};

}  // namespace relc::ir
