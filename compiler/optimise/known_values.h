// What is known at one point of a walk through a function, and a way to forget what was learnt in a branch.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "compiler/optimise/passes.h"

namespace relc::optimise {

class KnownValues {
 public:
  /// Identifies a computation. One that reads memory includes the memory's version.
  struct Key {
    Op op = Op::Const;
    Ty type = Ty::Void;
    std::vector<Node*> operands;
    ir::Memory memory;
    ir::Intrinsic callee = {};  ///< Of a `Helper`.
    int64_t version = 0;

    bool operator==(const Key&) const = default;
  };

  /// What else is true when a bool has one of its values. `a and b` is true only if both are, even where `b` has a
  /// branch.
  struct Implication {
    bool value = false;
    const Node* condition = nullptr;  ///< Was true.
    const Node* source = nullptr;     ///< Has the same value.
  };

  size_t mark() const { return undo_.size(); }
  void forget_since(size_t mark);

  ir::Range range(const Node* node) const;
  void narrow(const Node* node, ir::Range range);
  void assume(const Node* condition, bool holds, int depth = 0);
  /// Holds for what the variable has in it now.
  void imply(ir::Memory variable, Implication implication) { of_versions_[version(variable)] = implication; }
  /// Gives a read of a variable the implication of what it holds.
  void note_read(const Node& get);
  /// Whether a test with these operands has been made, and is known to have given `result`.
  bool knows(Op test, Node* a, Node* b, bool result) const;

  Node* find(const Key& key) const;
  void add(Key key, Node* value);

  /// Changes whenever that element of the memory may have. `element` may be null, or not constant, for any of them.
  int64_t version(ir::Memory memory, const Node* element = nullptr) const;
  void overwrite(ir::Memory memory, const Node* element = nullptr);
  void overwrite(const Effects& effects);
  /// The versions that change when a table loses a row, and when its rows move.
  int64_t erasures(int32_t table) const { return version({Space::Table, table, 1}); }
  int64_t moves(int32_t table) const { return version({Space::Table, table, 2}); }

 private:
  struct KeyHash {
    size_t operator()(const Key& key) const;
  };
  /// An element's index, or one of these.
  enum : int64_t { kAll = -1, kSome = -2 };

  void assume_comparison(const Node& test, bool holds);
  int64_t stamp(ir::Memory memory, int64_t element) const;
  void restamp(ir::Memory memory, int64_t element);

  std::unordered_map<const Node*, ir::Range> ranges_;
  std::unordered_map<Key, Node*, KeyHash> values_;
  std::map<std::pair<ir::Memory, int64_t>, int64_t> stamps_;
  std::unordered_map<int64_t, Implication> of_versions_;
  std::unordered_map<const Node*, Implication> of_reads_;
  int64_t clock_ = 0;
  std::vector<std::function<void()>> undo_;
};

}  // namespace relc::optimise
