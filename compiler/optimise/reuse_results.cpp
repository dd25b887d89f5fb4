// An aggregate inside a loop often comes out the same at every iteration, or for every object of one team. It is then
// worked out where it is first reached, so that any fault stays where it was, and its results are used again.
#include <algorithm>

#include "compiler/optimise/control.h"
#include "compiler/optimise/describe.h"
#include "compiler/optimise/invariants.h"

namespace relc::optimise {
namespace {

constexpr int64_t kMostResultWords = 8;

bool is_costly(const Node& node) { return ir::has_trait(node.op, ir::kLoop) || node.op == Op::Call; }
bool visits_rows(const Node& node) { return node.op == Op::ForRows; }

/// Goes through one loop's body in order, knowing what may differ between its iterations.
class Reuser {
 public:
  Reuser(const Unit& unit, Node& loop, ir::Builder& ahead, std::set<const Node*>& reused)
      : unit_(unit), loop_(loop), ahead_(ahead), reused_(reused), varying_{&loop} {
    note_changes(unit.effects.of(loop));
    walk(loop.body);
  }

 private:
  void note_changes(const Effects& effects) {
    changed_.insert(effects.writes.begin(), effects.writes.end());
    for (const int32_t table : effects.moved) changed_.insert(ir::table_memory(table));
  }

  bool has_varying_operand(const Node& node) const {
    return std::ranges::any_of(node.operands(), [&](const Node* operand) { return varying_.contains(operand); });
  }

  void walk(Region& region) {
    ir::Builder ir(unit_.function, region);
    // Only what is declared here is sure to have come the same way at each iteration.
    std::map<ir::Memory, Node*> declared;
    for (Node* node : std::exchange(region, {})) {
      if (node->op == Op::Var) declared[memory_of_variable(node)] = node;
      if (ir::has_trait(node->op, ir::kControl) || node->op == Op::Call) {
        if (!reuse(*node, declared, ir)) ir.keep(enter(node));
        continue;
      }
      step(*node, declared);
      ir.keep(node);
    }
  }

  void step(const Node& node, const std::map<ir::Memory, Node*>& declared) {
    // The call that takes an address answers for what is there.
    if (node.op == Op::Address && !has_varying_operand(node)) return;
    const Effects effects = unit_.effects.of(node);
    const bool varies = has_varying_operand(node) || std::ranges::any_of(effects.reads, [&](ir::Memory memory) {
                          return changed_.contains(memory);
                        });
    const bool sets_own = (node.op == Op::Var || node.op == Op::Set) && declared.contains(*effects.writes.begin());
    if (sets_own && !varies) {
      changed_.erase(*effects.writes.begin());
    } else if (varies || !effects.writes.empty()) {
      varying_.insert(&node);
      note_changes(effects);
    }
  }

  Node* enter(Node* node) {
    varying_.insert(node);
    const Effects effects = unit_.effects.of(*node);
    if (ir::has_trait(node->op, ir::kLoop)) note_changes(effects);
    for (Region* region : {&node->body, &node->otherwise}) {
      const bool is_traced = node->op == Op::FastForward && region == &node->otherwise;
      if (is_traced || reused_.contains(node) || !ir::any_node(*region, is_costly)) continue;
      // One arm does not see the other's changes, and nothing after a `can` sees its.
      const std::set<ir::Memory> before = changed_;
      walk(*region);
      changed_ = before;
    }
    note_changes(effects);
    return node;
  }

  /// The few-valued inputs of some work that vary, if it has no others that do.
  std::optional<std::vector<Node*>> keys_of(Node& work, Invariants& invariants) const {
    std::vector<Node*> keys;
    int64_t entries = 1;
    const auto add = [&](Node* key, ir::Range range) {
      const auto is_same = [&](const Node* other) {
        return other == key || (key->op == Op::Load && other->op == Op::Load && !varying_.contains(key) &&
                                !varying_.contains(other) && ir::is_same_slot(*other, *key));
      };
      if (std::ranges::any_of(keys, is_same)) return true;
      keys.push_back(key);
      entries *= range.count(kMaskBits);
      return key->type != Ty::F32 && entries != 0 && entries <= kMaskBits;
    };
    bool is_keyed = true;
    ir::each_node({&work}, [&](Node* node) {
      if (!is_keyed || !has_varying_operand(*node)) return;
      if (node->op == Op::Load && node->memory.space == Space::Field && invariants.has(node)) {
        is_keyed = add(node, node->declared);
      } else {
        is_keyed = std::ranges::all_of(node->operands(), [&](Node* operand) {
          return !varying_.contains(operand) || (operand != &loop_ && add(operand, operand->range));
        });
      }
    });
    return is_keyed ? std::optional(keys) : std::nullopt;
  }

  bool reuse(Node& work, const std::map<ir::Memory, Node*>& declared, ir::Builder& ir) {
    if (work.op == Op::Atomic || reused_.contains(&work) || !ir::any_node({&work}, is_costly)) return false;
    Effects effects = unit_.effects.of(work);
    ir::each_node({&work}, [&](const Node* node) {
      if (node->op != Op::Var) return;
      effects.reads.erase(memory_of_variable(node));
      effects.writes.erase(memory_of_variable(node));
    });
    effects.writes.erase({Space::Holes});
    const auto is_changed = [&](ir::Memory memory) { return changed_.contains(memory); };
    const auto is_result = [&](ir::Memory memory) {
      if (memory.space != Space::Local) return declared.contains(memory) && !is_changed(memory);
      return work.op == Op::Call && ir::storage_of(memory) == rel::Storage::I64 &&
             unit_.function.arrays[memory.id] <= kMostResultWords;
    };
    if (!effects.exits.empty() || !effects.moved.empty() || std::ranges::any_of(effects.reads, is_changed) ||
        !std::ranges::all_of(effects.writes, is_result))
      return false;
    Invariants invariants(unit_, work, effects);
    const std::optional<std::vector<Node*>> keys = keys_of(work, invariants);
    if (!keys || (!keys->empty() && (loop_.op == Op::For || !ir::any_node({&work}, visits_rows)))) return false;

    std::vector<Result> results;
    for (const ir::Memory memory : effects.writes) {
      for (int64_t element = 0; element < (memory.space == Space::Local ? unit_.function.arrays[memory.id] : 1);
           ++element)
        results.push_back({memory, memory.space == Space::Local ? nullptr : declared.at(memory), element});
      if (!keys->empty()) changed_.insert(memory);
    }
    ir.set_span(work.span);
    Reused remark;
    Node* entry = ir.integer(0);
    int64_t entries = 1;
    for (Node* key : *keys) {
      const ir::Range range = varying_.contains(key) ? key->range : key->declared;
      Node* value = ir.binary(Op::Sub, ir.to_word(invariants.hoist(ir, key)), range.low);
      entry = ir.binary(Op::Add, ir.binary(Op::Mul, entry, range.count(kMaskBits)), value);
      entries *= range.count(kMaskBits);
      remark.keys.push_back(describe(*key, unit_.plan.program()));
    }
    write(work, results, entry, entries, ir);
    unit_.remark(work.span, remark);
    return true;
  }

  struct Result {
    ir::Memory memory;
    Node* variable;  ///< Or else an element of a local array.
    int64_t element;
  };

  void write(Node& work, const std::vector<Result>& results, Node* entry, int64_t entries, ir::Builder& ir) {
    ahead_.set_span(loop_.span);
    Node* known = ahead_.variable(Ty::I64, ahead_.integer(0), "known");
    std::vector<Node*> kept;
    for (size_t i = 0; entries == 1 && i < results.size(); ++i)
      kept.push_back(ahead_.variable(Ty::I64, ahead_.integer(0)));
    const int64_t width = std::ssize(results);
    const ir::Memory table = kept.size() == results.size() ? ir::Memory{} : unit_.function.add_array(entries * width);
    const auto slot = [&](int64_t i) { return ir.binary(Op::Add, ir.binary(Op::Mul, entry, width), i); };
    Node* bit = ir.binary(Op::Shl, ir.integer(1), entry);
    Node* is_new = ir.test(Op::Eq, ir.binary(Op::And, ir.get(known), bit), int64_t{0});
    const auto save = [&] {
      ir.keep(&work);
      for (int64_t i = 0; i < width; ++i) {
        const auto [memory, variable, element] = results[i];
        Node* word =
            variable != nullptr ? ir.to_word(ir.get(variable)) : ir.load(Ty::I64, memory, ir.integer(element), nullptr);
        kept.empty() ? static_cast<void>(ir.store(table, slot(i), nullptr, word)) : ir.set(kept[i], word);
      }
      ir.set(known, ir.binary(Op::Or, ir.get(known), bit));
    };
    const auto restore = [&] {
      for (int64_t i = 0; i < width; ++i) {
        const auto [memory, variable, element] = results[i];
        Node* word = kept.empty() ? ir.load(Ty::I64, table, slot(i), nullptr) : ir.get(kept[i]);
        variable != nullptr ? ir.set(variable, ir.from_word(word, variable->type))
                            : static_cast<void>(ir.store(memory, ir.integer(element), nullptr, word));
      }
    };
    reused_.insert(ir.if_else(is_new, save, restore));
  }

  const Unit& unit_;
  Node& loop_;
  ir::Builder& ahead_;
  std::set<const Node*>& reused_;  ///< The branches that this pass has written.
  std::set<const Node*> varying_;
  std::set<ir::Memory> changed_;
};

}  // namespace

void reuse_results(const Unit& unit) {
  std::set<const Node*> reused;
  write_ahead_of_each(unit.function, unit.function.body, [&](Node& node, ir::Builder& ir) {
    if (ir::has_trait(node.op, ir::kLoop) && node.op != Op::FastForward && ir::any_node(node.body, is_costly))
      const Reuser reuser(unit, node, ir, reused);
  });
}

}  // namespace relc::optimise
