// The state shared by the files that lower one function.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>
#include <vector>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/lower/bulk_kernel.h"
#include "compiler/lower/functions.h"
#include "compiler/lower/undo_plan.h"
#include "runtime/table/trace.h"

namespace relc::lower {

using ir::Intrinsic;
using ir::Node;
using ir::Op;
using ir::Space;
using ir::Ty;

/// Whether it finds an object that is sure to be there.
inline bool is_row_of_key(const Node& node) {
  return node.op == Op::Row && node.as<ir::Row>().is_known_live && node.range.low >= 0;
}

/// A lowered function, and what its callers need to know.
struct Lowered {
  ir::Function* function = nullptr;
  int64_t scratch_words = 0;  ///< Its large arrays lie above those of all that it calls.
  int64_t stack_words = 0;    ///< In the buffers of the deepest chain of calls from it.
  int32_t lists = 0;          ///< Its own come after those of all that it calls.
  bool uses_floats = false;
};

class ModuleLowerer {
 public:
  ModuleLowerer(const ir::Module& source, const StoragePlan& storage, Options chosen, ir::Module& module);

  /// Whether stores to the field must tell the runtime, for the sake of an index.
  bool is_searched(ir::Memory field) const { return !options.is_whole_program || searched_.contains(field); }

  /// A traced copy tells the runtime of each decision and store, for fast-forwarding.
  const Lowered& lowered(const ir::Function& source, bool traced);
  /// The function joins the module with `finish`, after those that it calls.
  ir::Function& start(const ir::Function& like, std::string name, ir::Role role);
  void finish(ir::Function& function) { target.functions.push_back(&function); }
  /// Names and finishes a bulk kernel, unless the module has the same one already. Gives the one to call.
  ir::Function& finish_kernel(ir::Function& kernel, const KernelInputs& inputs, std::string_view caller);

  const StoragePlan& plan;
  Options options;
  optimise::EffectAnalysis effects;
  UndoPlans undo;
  ir::Module& target;

 private:
  void guard_floats(Lowered& entry);

  std::set<ir::Memory> searched_;
  std::map<std::pair<const ir::Function*, bool>, Lowered> lowered_;
  std::map<std::string, ir::Function*> kernels_;  ///< By their text.
};

class FunctionLowerer {
 public:
  FunctionLowerer(ModuleLowerer& module, const ir::Function& source, ir::Function& target, bool traced);

  Lowered write();

 private:
  /// An `Atomic` that is being written, with the block that a failure leaves.
  struct Handler {
    ir::Scope scope = ir::Scope::Commit;
    Node* exit = nullptr;
    Node* status = nullptr;
    bool may_fault = false;
  };
  /// A block or a pinned table that is open.
  struct Opened {
    const Node* block = nullptr;
    int32_t table = 0;
    Node* old_pin = nullptr;
  };
  /// A function that a traced loop calls is gone by the end of the iteration, and its arrays with it.
  enum class Tracing : uint8_t { Off, Loop, Callee };
  /// Buffers that are never in use at the same time are one, so that the stack does not grow with a rule's length.
  enum class BufferUse : uint8_t { Savepoint, Keys, NewKeys, Box, Totals };

  struct Element {
    Node* base;
    Node* index;
    rel::Storage storage;
  };

  // functions.cpp
  Node* value(const Node* node);
  std::vector<Node*> values(ir::OperandList nodes);
  Node* number(int64_t value) { return ir_.integer(value); }
  /// The world is passed ahead of `arguments`.
  Node* runtime(Intrinsic callee, std::vector<Node*> arguments = {});
  Node* buffer(int64_t words);
  Node* shared_buffer(BufferUse use, int64_t number, int64_t words);
  void enter();
  void region(const ir::Region& nodes);
  Node* node(const Node& old);
  Node* copy(const Node& old);
  void allocate_arrays();
  void call(const Node& old);

  // memory.cpp
  Node* globals(int64_t offset);
  Node* column(Node* index);
  Node* column_of(const Node& access);
  Node* array(ir::Memory memory);
  Node* address(const ir::Address& old);
  Element element(const Node& access);
  Node* read(ir::Memory memory, const Element& at, Ty type);
  void write(ir::Memory memory, const Element& at, Node* stored);
  Node* load(const Node& old);
  void store(const Node& old);
  Node* table_column(int32_t table, int32_t which, Node* row);
  void journal(const Node& store, const Element& at, Node* elements);
  Node* key_words(ir::OperandList keys, BufferUse use = BufferUse::Keys);
  Node* row_of(const Node& old);
  Node* id_of(const Node& old);
  Node* find(const ir::Find& old);
  void erase(const Node& old);
  Node* new_row(const Node& old);
  Node* bound_column(ir::Memory field, int64_t element);
  Node* bound(const ir::Bound& old);

  // failure.cpp
  void fail(rel::Site site);
  void propagate(Node* status, bool may_be_fault);
  void fail_if(Node* condition, rel::Site site);
  void need_memory(Node* ok, Span span);
  Node* is_needed(Need need);
  void if_needed(Need need, const std::function<void()>& journal);
  Node* atomic(const Node& old);
  /// Lowers code whose failures leave by `exit`.
  void handle(Handler& handler, Node* exit, const ir::Region& nodes);
  void with_savepoint(Handler& handler, KeptGlobals kept, const ir::Region& nodes);
  Node* settle(const Handler& handler);

  // row_loops.cpp
  void leave(const Node& old);
  void save_columns(const Node& loop);
  void hold_columns(const Node& loop);
  void expect_rows(const Node& loop, const std::function<Node*()>& iterations);
  void row_loop(const Node& old);
  void visit_rows_by_distance(const Node& old, const optimise::Effects& effects);
  void visit_rows(const Node& old, Node* first = nullptr, Node* end = nullptr);
  void if_live(const Node& loop, Node* row);
  void visit_matches(const Node& old, bool may_change);

  // bulk.cpp
  void bulk(const Node& old);
  void prepare_bulk_store(const Node& loop, const Node& store);
  Node* index_at(const Node& index, const Node& loop, Node* counter);
  void call_kernel(const Node& loop);

  // lanes.cpp
  void share_rows(const Node& old);
  void write_lane(const Node& loop, const std::vector<const Node*>& captures);

  // searches.cpp
  Node* shortcut(const Node& old);
  Node* search(const ir::Search& old);
  Node* list_of(ir::Memory list);
  Node* lane();

  // fast_forward.cpp
  void fast_forward(const Node& old);
  void skip_iterations(const Node& old, Node* iterations);
  Node* traced_iteration(const Node& old, Node* state, Node* left);
  void note(rel::TraceNote kind, Node* a, Node* b = nullptr);
  void trace(const Node& old);
  void trace_store(const Element& at, bool must_settle);
  void trace_arithmetic(const Node& old);
  void pin_operands(const Node& old);
  void trace_division(Node* a, Node* divisor);
  void trace_overflow_test(const Node& old, Node* a, Node* b);

  ModuleLowerer& module_;
  const StoragePlan& plan_;
  const ir::Function& source_;
  ir::Builder ir_;
  const UndoPlan& undo_;
  Tracing tracing_;
  Lowered result_;
  Node* world_ = nullptr;
  Node* tally_ = nullptr;
  Node* is_asked_ = nullptr;  ///< Whether the caller may undo what this call does.
  Node* goes_on_ = nullptr;
  Node* lane_ = nullptr;              ///< Null unless this is the body of a loop that threads share.
  bool has_prepared_stores_ = false;  ///< Whether all that goes with a store has been done ahead of this loop.
  int32_t first_list_ = 0;
  std::vector<Node*> box_;
  std::map<std::pair<BufferUse, int64_t>, Node*> shared_buffers_;
  std::unordered_map<const Node*, Node*> words_of_bools_;  ///< As they were read, which is 0 or 1.
  ir::Region stack_;                                       ///< Buffers, which go first in the function.
  std::unordered_map<const Node*, Node*> values_;
  std::map<int32_t, Node*> arrays_;
  std::map<int32_t, Node*> held_columns_;  ///< Empty outside an innermost loop.
  std::map<int32_t, Node*> first_ids_;     ///< Of the tables that are known here to have no gap.
  std::vector<Handler*> handlers_;
  std::vector<Opened> opened_;
};

}  // namespace relc::lower
