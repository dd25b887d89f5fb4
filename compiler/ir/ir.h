// The IR: typed and structured, in single assignment but for its variables. operations.def has the operations.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/ir/range.h"
#include "runtime/engine/engine.h"
#include "runtime/table/layout.h"

namespace relc::ir {

/// The narrow integers appear only in bulk kernels. The last three are `rel::World*`, `rel::Word*` and `void*`.
enum class Ty : uint8_t { Void, Bool, I8, I16, I32, I64, F32, World, Words, Pointer };

inline bool is_integer(Ty type) { return type >= Ty::I8 && type <= Ty::I64; }

enum class Op : uint8_t {
#define RELC_OP(enumerator, name, traits) enumerator,
#include "compiler/ir/operations.def"
};

enum Trait : uint8_t { kPure = 1, kReads = 2, kWrites = 4, kFails = 8, kControl = 16, kLoop = 32, kEnds = 64 };

std::string_view name_of(Op op);
std::string_view name_of(Ty type);
bool has_trait(Op op, int traits);
inline bool is_kernel_form(Op op) { return op <= Op::Return; }

enum class Space : uint8_t {
  Nowhere,
  Global,  ///< `id` is the global.
  Field,   ///< `id` is the object type, and `field` its key or field.
  Table,   ///< Which objects of type `id` there are, and their rows: the ID and live columns.
  Random,  ///< The generator's state.
  Output,
  Bounds,     ///< The columns' magnitudes.
  Holes,      ///< The values in a failure's message.
  Variable,   ///< `id` is the variable's node.
  Local,      ///< The function's array `id`.
  Parameter,  ///< The words that parameter `id` points to.
  Data,       ///< `Module::data[id]`.
  Tally,      ///< Sums for each row, gathered ahead of a loop.
};

/// A class of memory. Two different ones never overlap.
struct Slot {
  Space space = Space::Nowhere;
  int32_t id = 0;
  int32_t field = 0;

  auto operator<=>(const Slot&) const = default;
  /// Whether a failure has to undo a change to it.
  bool is_world() const { return space >= Space::Global && space <= Space::Output; }
  bool is_words() const { return space >= Space::Local; }
};

/// The `Buffer`s that lowering shares with the runtime and with kernels.
constexpr Slot kBufferWords{Space::Local, -1};

/// What an `Atomic` catches and keeps. It undoes its body at any failure, and passes on those that it does not catch.
enum class Scope : uint8_t {
  Commit,  ///< Catches nothing.
  Dry,     ///< Catches nothing, and always undoes.
  Try,     ///< Catches refusals.
  Can,     ///< Catches refusals, and always undoes.
  Fault,   ///< Catches the language's faults.
};

// What the `number` of some operations says.
constexpr int64_t kRare = 1;             ///< A bit, for an `If` that is rarely taken.
constexpr int64_t kOneJump = 2;          ///< A bit, for an `If` whose condition is easier to predict than its parts.
constexpr int64_t kLink = 4;             ///< A bit, for the `If` of a `link`, which makes the fact in one arm.
constexpr int64_t kRepeat = 1;           ///< A `For` that was written as a `repeat`.
constexpr int64_t kFallback = 1;         ///< A `ForRows` that runs only when the bulk loop in its place might fail.
constexpr int64_t kDeadRowsToo = 2;      ///< A `ForRows` whose body tests for erased rows itself.
constexpr int64_t kLiveId = 1;           ///< A `Row` of an ID that is known not to have been erased.
constexpr int64_t kNaturalOperands = 1;  ///< A `FloorDiv` or `FloorMod` where `a >= 0` and `b > 0`.

struct Node;
struct Function;

/// Nodes in the order that they run. A value is visible in the rest of its region, and in the regions inside that.
using Region = std::vector<Node*>;

struct Node {
  Op op = Op::Const;
  Ty type = Ty::Void;
  rel::Storage storage = rel::Storage::I64;
  Scope scope = Scope::Commit;
  int32_t id = 0;  ///< Unique in its function, and below `Function::node_count()`.
  int64_t number = 0;
  Slot slot;
  std::vector<Node*> args;
  Region body;
  Region otherwise;
  Node* target = nullptr;
  Function* callee = nullptr;
  std::string_view symbol;
  /// The author's name for the value, if it has one. It is neither unique nor safe as a C name.
  std::string_view name;
  Span span;  ///< The statement that it came from; invalid for the compiler's own.
  /// Holds wherever the node is visible. For a variable, whenever it is read.
  Range range;
  /// For an operation whose range cannot be worked out from its arguments: what its source promises.
  Range declared;

  bool is_const() const { return op == Op::Const; }
  bool is_const(int64_t value) const { return op == Op::Const && number == value; }
};

enum class Role : uint8_t {
  Entry,  ///< `int32_t (World*, const Word* arguments, Word* result)`, giving a `rel::Status`.
  /// Called only from this module, and never inlined: the budget is spent, or float operations may not leave it.
  Internal,
  /// One `For` to be vectorised, with a clone for each instruction set. No pointer parameter overlaps another.
  Kernel,
};

struct EntryPoint {
  int32_t function = 0;  ///< In the checked program.
  rel::CallMode mode = rel::CallMode::Commit;
};

struct Function {
  std::string name;  ///< Unique in the module, and safe as a C name when prefixed.
  Role role = Role::Internal;
  int32_t source = -1;                         ///< Its function in the checked program.
  rel::CallMode mode = rel::CallMode::Commit;  ///< Of an entry.
  Ty result = Ty::I32;
  std::vector<Node*> params;
  Region body;                  ///< In kernel form, every path ends in a `Return`.
  std::vector<int64_t> arrays;  ///< The words in each local array.

  /// A node that is in no region yet.
  Node* make(Op op, Ty type, std::vector<Node*> args = {});
  /// Equal constants are one node.
  Node* constant(Ty type, int64_t number);
  Node* add_param(Ty type, std::string_view param_name);
  Slot add_array(int64_t words);
  int32_t node_count() const { return static_cast<int32_t>(nodes_.size()); }

 private:
  std::deque<Node> nodes_;
  std::unordered_map<int64_t, Node*> constants_[static_cast<int>(Ty::Pointer) + 1];
};

/// Names in it point into the checked program, which must outlive it.
struct Module {
  std::deque<Function> storage;
  std::vector<Function*> functions;  ///< Each comes after those that it calls.
  std::vector<std::vector<rel::Word>> data;
};

}  // namespace relc::ir
