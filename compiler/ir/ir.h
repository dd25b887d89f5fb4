// The IR: typed and structured, in single assignment but for its variables. operations.def has the operations.
#pragma once

#include <cstdint>
#include <cstring>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/ir/fields.h"
#include "compiler/ir/range.h"
#include "runtime/engine/engine.h"

namespace relc::ir {

/// Nodes in the order that they run. A value is visible in the rest of its region, and in the regions inside that.
using Region = std::vector<Node*>;

/// A node's operands, for code that treats them all alike. It has no index: `Node::as` gives one by its name.
template <typename Element>
struct Operands {
  Element* first;
  Element* last;

  Element* begin() const { return first; }
  Element* end() const { return last; }
  bool empty() const { return first == last; }
  size_t size() const { return static_cast<size_t>(last - first); }
};

struct Node {
  Op op = Op::Const;
  Ty type = Ty::Void;
  int32_t id = 0;          ///< Unique in its function, and below `Function::node_count()`.
  Memory memory;           ///< The `Memory` in its struct, if that has one.
  Node* target = nullptr;  ///< The `Target` in its struct, if that has one.
  Region body;
  Region otherwise;
  /// The author's name for the value, if it has one. It is neither unique nor safe as a C name.
  std::string_view name;
  Span span;  ///< The statement that it came from; invalid for the compiler's own.
  /// Holds wherever the node is visible. For a variable, whenever it is read.
  Range range;
  /// For an operation whose range cannot be worked out from its operands: what its source promises.
  Range declared;

  template <typename Struct>
  bool is() const {
    return kIsStructOf<Struct>[static_cast<int>(op)];
  }
  /// A copy of its operands, by name. Asking for another operation's struct is a bug, and throws.
  template <typename Struct>
  Struct as() const;
  /// Gives it this operation and these operands. Its type, regions and users stay.
  template <typename Struct>
  void assign(Op new_op, const Struct& fields);
  template <typename Struct>
  void assign(const Struct& fields) {
    assign(op_with<Struct>(), fields);
  }
  /// Changes one field, as in `store->set(&Store::value, sum)`.
  template <typename Struct, typename Field>
  void set(Field Struct::* field, std::type_identity_t<Field> value) {
    Struct fields = as<Struct>();
    fields.*field = value;
    assign(op, fields);
  }

  Operands<Node*> operands() { return {operands_.data(), operands_.data() + operands_.size()}; }
  Operands<Node* const> operands() const { return {operands_.data(), operands_.data() + operands_.size()}; }

  bool is_const() const { return op == Op::Const; }
  bool is_const(int64_t value) const { return op == Op::Const && data_ == value; }
  bool calls(Intrinsic intrinsic) const { return is<IntrinsicCall>() && as<IntrinsicCall>().callee == intrinsic; }
  bool has_two_sides() const { return is<Binary>() || is<Division>(); }

  // Fields that several structs share, or that patterns of arithmetic go through often.

  int64_t constant() const { return expect(is_const(), "constant"), data_; }
  Node* operand() const { return expect(is<Unary>(), "sole operand"), operands_[0]; }
  Node* left() const { return expect(has_two_sides(), "left side"), operands_[0]; }
  Node* right() const { return expect(has_two_sides(), "right side"), operands_[1]; }
  /// Where an operation that can fail does so.
  rel::Site site() const { return expect(has_trait(op, kFails), "site"), rel::Site{static_cast<uint64_t>(data_)}; }
  /// The object type that it is about, or whose field it is about.
  int32_t table() const {
    return expect(memory.space == Space::Table || memory.space == Space::Field, "table"), memory.id;
  }

 private:
  void expect(bool has_it, const char* what) const {
    if (!has_it) lacks(what);
  }
  [[noreturn]] void lacks(const char* what) const;

  std::vector<Node*> operands_;
  int64_t data_ = 0;  ///< The bytes of the one field of its struct that is plain data.
};

template <typename Struct>
Struct Node::as() const {
  expect(is<Struct>(), "such struct");
  Struct fields{};
  size_t next = 0;
  each_field(fields, [&]<typename Field>(Field& field) {
    if constexpr (IsOperand<Field>) {
      if (next < operands_.size()) field.node = operands_[next++];
    } else if constexpr (IsTarget<Field>) {
      field.node = target;
    } else if constexpr (std::is_same_v<Field, OperandList>) {
      field = OperandList(operands_).subspan(next);
    } else if constexpr (std::is_same_v<Field, Memory>) {
      field = memory;
    } else {
      std::memcpy(static_cast<void*>(&field), &data_, sizeof(Field));  // NOLINT(bugprone-sizeof-expression)
    }
  });
  return fields;
}

template <typename Struct>
void Node::assign(Op new_op, const Struct& fields) {
  op = new_op;
  expect(is<Struct>(), "such struct");
  std::vector<Node*> values;
  memory = {};
  target = nullptr;
  data_ = 0;
  each_field(fields, [&]<typename Field>(const Field& field) {
    if constexpr (IsOperand<Field>) {
      if (values.empty()) values.reserve(3);
      if (!Field::kIsOptional || field.node != nullptr) values.push_back(field.node);
    } else if constexpr (IsTarget<Field>) {
      target = field.node;
    } else if constexpr (std::is_same_v<Field, OperandList>) {
      values.insert(values.end(), field.begin(), field.end());
    } else if constexpr (std::is_same_v<Field, Memory>) {
      memory = field;
    } else {
      constexpr size_t kBytes = sizeof(Field);  // NOLINT(bugprone-sizeof-expression)
      static_assert(kBytes <= sizeof data_ && std::is_trivially_copyable_v<Field>);
      std::memcpy(&data_, static_cast<const void*>(&field), kBytes);
    }
  });
  operands_ = std::move(values);
}

/// What a `Load` reads or a `Store` writes.
struct Access {
  Memory memory;
  Node* element = nullptr;
  Node* row = nullptr;  ///< Null unless it is a field.
};

inline bool is_access(const Node& node) { return node.op == Op::Load || node.op == Op::Store; }
Access access_of(const Node& node);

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
  bool is_cold = false;                        ///< It is not worth a back end's time to optimise.
  bool is_thrifty = false;  ///< No loop calls it, so outside its own, size counts for more than speed.
  Ty result = Ty::I32;
  int32_t lists = 0;  ///< Of the rows that searches find.
  std::vector<Node*> params;
  Region body;                  ///< Once it is lowered, every path ends in a `Return`.
  std::vector<int64_t> arrays;  ///< The elements in each local array.

  /// A node that is in no region yet.
  template <typename Struct>
  Node* make(Op op, Ty type, const Struct& fields) {
    Node* node = allocate(type);
    node->assign(op, fields);
    return node;
  }
  /// A node like `node`, which may be another function's, with empty regions.
  Node* copy(const Node& node);
  /// Equal constants are one node.
  Node* constant(Ty type, int64_t bits);
  Node* add_param(Ty type, std::string_view param_name);
  Memory add_array(int64_t elements, rel::Storage storage = rel::Storage::I64);
  int32_t node_count() const { return static_cast<int32_t>(nodes_.size()); }

 private:
  Node* allocate(Ty type);

  std::deque<Node> nodes_;
  std::unordered_map<int64_t, Node*> constants_[static_cast<int>(Ty::Pointer) + 1];
};

/// Names in it point into the checked program, which must outlive it.
struct Module {
  std::deque<Function> storage;
  std::vector<Function*> functions;  ///< Each comes after those that it calls.
  std::vector<std::vector<rel::Word>> data;
  bool is_large = false;  ///< A back end should put its own time before the last few percent of the code's.
};

}  // namespace relc::ir
