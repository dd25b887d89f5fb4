// Whether a guard can let an argument through often depends only on the outer arguments and a few small values, as a
// piece's squares depend on where it stands and what it is. Those are tried at compile time, and the loop then visits
// only the set bits of a mask from a table.
#include <algorithm>
#include <bit>

#include "compiler/optimise/control.h"
#include "compiler/optimise/describe.h"
#include "compiler/optimise/invariants.h"
#include "compiler/optimise/linear.h"
#include "compiler/optimise/range_runner.h"

namespace relc::optimise {
namespace {

constexpr int64_t kFewestArguments = 4;
constexpr int64_t kMostArguments = 256;
constexpr int64_t kMostValuesOfLoad = 16;
constexpr int64_t kMostTrials = int64_t{1} << 17;
constexpr int64_t kMostWork = int64_t{1} << 24;

/// An iteration is idle if it is sure to end with no store, no failure and no early exit.
class IdleIterations : public RangeRunner {
 public:
  IdleIterations(const Unit& unit, const Node& loop) : RangeRunner(unit, loop, {.iterations = 64, .work = kMostWork}) {}
  bool is_idle() { return run_iteration(); }

 private:
  bool goes_past(const Node& /*node*/) override { return false; }
};

class ArgumentTable {
 public:
  ArgumentTable(const Unit& unit, Node& loop)
      : unit_(unit),
        loop_(loop),
        effects_(unit.effects.of(loop.body)),
        invariants_(unit, loop, effects_),
        arguments_(loop.range.count(kMostArguments)),
        words_((arguments_ + kMaskBits - 1) / kMaskBits) {
    ir::each_node(loop.body, [&](const Node* node) { inside_.insert(node); });
    ir::each_node(loop.body, [&](Node* node) { find_keys(node); });
    fill();
  }

  /// Whether it leaves out enough to repay following it.
  bool is_sparse() const { return visited_ > 0 && visited_ * 2 <= used_entries_ * arguments_; }

  void write(ir::Builder& ir) {
    ir.set_span(loop_.span);
    Tabulated remark{
        std::string(loop_.name), {}, (100 * visited_ + used_entries_ * arguments_ - 1) / (used_entries_ * arguments_)};
    Node* entry = ir.integer(0);
    for (const Key& key : keys_) {
      remark.keys.push_back(key.nodes[0]->name.empty() ? describe(*key.nodes[0], unit_.plan.program())
                                                       : std::string(key.nodes[0]->name));
      Node* value =
          ir.binary(Op::Min, ir.binary(Op::Max, ir.to_word(read(ir, key.nodes[0])), key.range.low), key.range.high);
      entry = ir.binary(Op::Add, ir.binary(Op::Mul, entry, key.range.count(kMostArguments)),
                        ir.binary(Op::Sub, value, key.range.low));
    }
    unit_.remark(loop_.span, remark);
    const ir::Memory table{Space::Data, static_cast<int32_t>(unit_.module.data.size())};
    unit_.module.data.push_back(masks_);
    ir.count(ir.integer(0), ir.integer(words_), [&](Node* word) {
      Node* mask = ir.load(Ty::I64, table, ir.binary(Op::Add, ir.binary(Op::Mul, entry, words_), word), nullptr);
      visit_bits(ir, mask, ir.binary(Op::Add, ir.binary(Op::Mul, word, kMaskBits), loop_.range.low));
    });
  }

 private:
  /// Nodes that all have one value throughout the loop.
  struct Key {
    std::vector<Node*> nodes;
    ir::Range range;
  };

  void add_key(Node* node, int64_t most_values) {
    const int64_t values = node->type == Ty::F32 ? 0 : node->range.count(most_values);
    if (values < 2) return;
    // An argument has most to do with the one just before it.
    const auto is_outer_loop = [&](const Key& key) {
      return node->op == Op::For && key.nodes[0]->op == Op::For &&
             ir::any_node(key.nodes[0]->body, [&](const Node& inner) { return &inner == node; });
    };
    if (entries_ * values * arguments_ > kMostTrials) {
      const auto outer = std::ranges::find_if(keys_, is_outer_loop);
      if (outer == keys_.end() || entries_ / outer->range.count(kMostArguments) * values * arguments_ > kMostTrials)
        return;
      entries_ = entries_ / outer->range.count(kMostArguments) * values;
      *outer = {{node}, node->range};
      return;
    }
    entries_ *= values;
    keys_.push_back({{node}, node->range});
  }

  void find_outer_keys(Node* value) {
    if (value->is_const() || value == &loop_ || inside_.contains(value) || !seen_.insert(value).second) return;
    if (!ir::has_trait(value->op, ir::kPure) || value->op == Op::Param)
      return add_key(value, value->op == Op::For ? kMostArguments : kMostValuesOfLoad);
    for (Node* operand : value->operands()) find_outer_keys(operand);
  }

  void find_keys(Node* node) {
    // Past this an iteration is no longer idle, whatever it reads.
    is_past_guards_ |= node->op == Op::Atomic;
    if (is_past_guards_) return;
    for (Node* operand : node->operands()) find_outer_keys(operand);
    if (node->op == Op::Load && node->memory.space == Space::Field && invariants_.has(node)) return add_field(node);
    if (node->op != Op::Load || node->memory.space != Space::Global || effects_.writes.contains(node->memory)) return;
    if (!invariants_.has(ir::element_of(*node))) return;
    const auto [slot, is_new] = slots_.emplace(std::pair(node->memory, forms_.of(ir::element_of(*node))), keys_.size());
    if (!is_new && slot->second < keys_.size()) keys_[slot->second].nodes.push_back(node);
    if (is_new) add_key(node, kMostValuesOfLoad);
    if (is_new && slot->second == keys_.size()) slot->second = SIZE_MAX;
  }

  void add_field(Node* load) {
    const auto same =
        std::ranges::find_if(keys_, [&](const Key& key) { return ir::is_same_slot(*key.nodes[0], *load); });
    same != keys_.end() ? same->nodes.push_back(load) : add_key(load, kMostValuesOfLoad);
  }

  void fill() {
    IdleIterations iterations(unit_, loop_);
    masks_.resize(entries_ * words_);
    for (int64_t entry = 0; entry < entries_; ++entry) {
      int64_t rest = entry;
      for (auto key = keys_.rbegin(); key != keys_.rend(); ++key) {
        for (const Node* node : key->nodes)
          iterations.assume(*node, key->range.low + rest % key->range.count(kMostArguments));
        rest /= key->range.count(kMostArguments);
      }
      const int64_t before = visited_;
      for (int64_t argument = 0; argument < arguments_; ++argument) {
        iterations.assume(loop_, loop_.range.low + argument);
        if (iterations.is_idle()) continue;
        masks_[entry * words_ + argument / kMaskBits] |= static_cast<rel::Word>(uint64_t{1} << argument % kMaskBits);
        ++visited_;
      }
      used_entries_ += visited_ > before ? 1 : 0;
    }
  }

  /// A load from inside the loop is made ahead of its checks, so its index is clamped.
  Node* read(ir::Builder& ir, Node* key) {
    if (!inside_.contains(key)) return key;
    if (key->memory.space == Space::Field) return invariants_.hoist(ir, key);
    const int64_t last = unit_.plan.program().globals[key->memory.id].type->words - 1;
    Node* element =
        ir.binary(Op::Min, ir.binary(Op::Max, invariants_.hoist(ir, ir::element_of(*key)), int64_t{0}), last);
    return ir.load(key->type, key->memory, element, nullptr, key->declared);
  }

  /// The loop's node stays, as the argument, since its body refers to it.
  void visit_bits(ir::Builder& ir, Node* mask, Node* first) {
    each_set_bit(ir, mask, [&](Node* bit) {
      const Region body = std::exchange(loop_.body, {});
      loop_.assign(Op::Min, ir::Binary{ir.binary(Op::Add, first, bit), ir.integer(loop_.range.high)});
      ir.keep(&loop_);
      for (Node* node : body) ir.keep(node);
    });
  }

  const Unit& unit_;
  Node& loop_;
  Effects effects_;
  Invariants invariants_;
  int64_t arguments_;
  int64_t words_;
  std::set<const Node*> inside_;
  std::set<const Node*> seen_;
  LinearForms forms_;
  std::map<std::pair<ir::Memory, matrix::Affine>, size_t>
      slots_;  ///< The key of each slot that is loaded, if it has one.
  bool is_past_guards_ = false;
  std::vector<Key> keys_;
  int64_t entries_ = 1;
  std::vector<rel::Word> masks_;
  int64_t used_entries_ = 0;
  int64_t visited_ = 0;
};

bool can_tabulate(const Node& node) {
  if (node.op != Op::For || node.as<ir::For>().role != ir::CountRole::Arguments) return false;
  const auto loop = node.as<ir::For>();
  return loop.first->is_const() && loop.end->is_const() && node.range.count(kMostArguments) >= kFewestArguments;
}

}  // namespace

void tabulate_arguments(const Unit& unit) {
  // All are worked out before any is rewritten, since a rewritten loop cannot be followed.
  std::map<const Node*, ArgumentTable> tables;
  ir::each_node(unit.function.body, [&](Node* node) {
    if (can_tabulate(*node) && !tables.try_emplace(node, unit, *node).first->second.is_sparse()) tables.erase(node);
  });
  if (tables.empty()) return;
  ir::each_region(unit.function.body, [&](Region& region) {
    ir::Builder ir(unit.function, region);
    for (Node* node : std::exchange(region, {})) {
      const auto table = tables.find(node);
      table == tables.end() ? ir.keep(node) : table->second.write(ir);
    }
  });
}

}  // namespace relc::optimise
