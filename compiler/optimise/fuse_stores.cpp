// Stores wait while the walk goes on, so every check is made in its own order and on the values that it would have
// seen, but before anything has changed. Most failures then have nothing to undo.
#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/optimise/aliasing.h"
#include "compiler/optimise/store_run.h"

namespace relc::optimise {
namespace {

/// A load that may be of a slot whose store is waiting has to test for that. Past so many tests, or past the
/// last guard, storing is cheaper.
constexpr int kMostAliasTests = 6;

class StoreFuser {
 public:
  StoreFuser(const Unit& unit, Region& region) : unit_(unit), out_(region), ir_(unit.function, region), run_(unit) {}

  /// `known` are loads from before the region whose slots hold the same at its start.
  void fuse(const std::vector<std::pair<Node*, ir::Access>>& known = {}) {
    for (const auto& [load, access] : known) run_.note_load(load, access, true);
    const Region nodes = std::exchange(out_, {});
    const auto last_guard =
        std::find_if(nodes.rbegin(), nodes.rend(), [&](Node* node) { return unit_.effects.of(*node).may_fail(); });
    most_alias_tests_ = last_guard == nodes.rend() ? 0 : kMostAliasTests;
    for (Node* node : nodes) {
      if (run_.is_full()) flush();
      if (node->op == Op::Store && node->memory.is_world()) {
        run_.add_store(node);
      } else if (node->op == Op::Load && node->memory.is_world()) {
        load(node);
      } else {
        other(node);
      }
      if (most_alias_tests_ > 0 && node == *last_guard) most_alias_tests_ = 0;
    }
    flush();
  }

 private:
  void flush() {
    // After a failure there is nothing left to store.
    Region unreached;
    ir_.fill(ir::ends(out_) ? unreached : out_, [&] { run_.flush(ir_); });
    alias_tests_ = 0;
  }

  int count_pending(const Node& load, Alias kind) const {
    const auto is_kind = [&](const Node* store) {
      return alias(unit_, ir::access_of(*store), ir::access_of(load)) == kind;
    };
    return static_cast<int>(std::count_if(run_.pending().begin(), run_.pending().end(), is_kind));
  }

  void load(Node* node) {
    const int tests = count_pending(*node, Alias::Maybe);
    alias_tests_ += tests;
    if (tests > 0 && alias_tests_ > most_alias_tests_) flush();
    const ir::Access access = ir::access_of(*node);
    const bool is_exact = forward(ir_, node);
    run_.note_load(node, access, is_exact);
  }

  /// Emits the load so that it gives what it would after the waiting stores. False if that takes a test.
  bool forward(ir::Builder& ir, Node* load) {
    ir.set_span(load->span);
    Node* value = nullptr;
    bool is_exact = true;
    const ir::Access loaded = ir::access_of(*load);
    for (const Node* store : run_.pending()) {
      const ir::Access stored = ir::access_of(*store);
      const Alias relation = alias(unit_, stored, loaded);
      if (relation == Alias::Never) continue;
      is_exact = relation == Alias::Always;
      if (is_exact) {
        value = ir::stored_value(*store);
        continue;
      }
      if (value == nullptr) value = ir.append(ir::shallow_copy(unit_.function, *load, {}));
      Node* same = ir.boolean(true);
      if (loaded.element != stored.element) same = ir.test(Op::Eq, loaded.element, stored.element);
      if (loaded.row != stored.row) same = ir.binary(Op::And, same, ir.test(Op::Eq, loaded.row, stored.row));
      value = ir.select(same, ir::stored_value(*store), value);
    }
    if (value != nullptr) {
      // The node stays, as a copy of the value, because later steps of the run refer to it.
      load->assign(Op::Resize, ir::Unary{value});
    }
    ir.keep(load);
    return is_exact;
  }

  void forward_inside(Region& region) {
    ir::Builder ir(unit_.function, region);
    for (Node* node : std::exchange(region, {})) {
      forward_inside(node->body);
      forward_inside(node->otherwise);
      if (node->op == Op::Load && node->memory.is_world()) {
        forward(ir, node);
      } else {
        region.push_back(node);
      }
    }
  }

  /// Whether the loads inside it can be given the waiting values, which is worth it if they are few or rarely run.
  bool can_forward_into(const Node& node) {
    int loads = 0;
    bool is_simple = ir::has_trait(node.op, ir::kControl) && !ir::has_trait(node.op, ir::kLoop);
    const bool is_doomed =
        node.op == Op::If && !node.body.empty() && node.body.back()->op == Op::Fail && node.otherwise.empty();
    const auto look_at = [&](const Node* inner) {
      is_simple &= inner->op != Op::Call && (is_doomed || !ir::has_trait(inner->op, ir::kLoop));
      if (!run_.involves(inner->memory) || !inner->memory.is_world()) return;
      is_simple &= inner->op != Op::Store;
      loads += inner->op == Op::Load ? count_pending(*inner, Alias::Maybe) : 0;
    };
    ir::each_node(node.body, look_at);
    ir::each_node(node.otherwise, look_at);
    if (!is_doomed) alias_tests_ += loads;
    return is_simple && (is_doomed || loads == 0 || alias_tests_ <= most_alias_tests_);
  }

  void other(Node* node) {
    const Node* erase = node->op == Op::If && node->body.size() == 1 && node->otherwise.empty() ? node->body[0] : node;
    const bool erases = erase->op == Op::Erase || erase->op == Op::EraseAny;
    const auto known =
        node->op == Op::If && !erases ? run_.current_loads() : std::vector<std::pair<Node*, ir::Access>>{};
    if (!ir::has_trait(node->op, ir::kPure)) make_way_for(*node);
    if (erases) {
      run_.note_erasure(*erase);
    } else if (ir::has_trait(node->op, ir::kControl)) {
      StoreFuser(unit_, node->body).fuse(known);
      StoreFuser(unit_, node->otherwise).fuse(known);
    }
    out_.push_back(node);
  }

  void make_way_for(Node& node) {
    const Effects effects = unit_.effects.of(node);
    const auto is_involved = [&](ir::Memory memory) { return run_.involves(memory); };
    const auto is_read = [&](const Node* store) { return effects.reads.contains(store->memory); };
    if (!effects.exits.empty() || !effects.moved.empty() ||
        std::any_of(effects.writes.begin(), effects.writes.end(), is_involved)) {
      return flush();
    }
    if (std::none_of(run_.pending().begin(), run_.pending().end(), is_read)) return;
    if (!can_forward_into(node)) return flush();
    forward_inside(node.body);
    forward_inside(node.otherwise);
  }

  const Unit& unit_;
  Region& out_;
  ir::Builder ir_;
  StoreRun run_;
  int alias_tests_ = 0;
  int most_alias_tests_ = 0;
};

}  // namespace

void fuse_stores(const Unit& unit) { StoreFuser(unit, unit.function.body).fuse(); }

}  // namespace relc::optimise
