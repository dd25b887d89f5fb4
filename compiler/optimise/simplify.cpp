// One walk forwards, knowing at each point the range of each value and what each slot holds.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "compiler/optimise/algebra.h"
#include "compiler/optimise/control.h"
#include "compiler/optimise/rows.h"
#include "compiler/optimise/speculation.h"

namespace relc::optimise {
namespace {

bool commutes(const Node& node) {
  constexpr Op kCommuting[] = {Op::Add, Op::Mul, Op::Min, Op::Max,          Op::And,
                               Op::Or,  Op::Xor, Op::Eq,  Op::AddOverflows, Op::MulOverflows};
  return std::ranges::count(kCommuting, node.op) != 0;
}

class Simplifier {
 public:
  Simplifier(const Unit& unit, Stage stage)
      : unit_(unit), stage_(stage), algebra_(unit, known_, [this](Node* node) { return add(node); }) {}

  /// What is learnt inside it is forgotten afterwards.
  void scoped(Region& region, const Node* condition = nullptr, bool holds = true) {
    const size_t mark = known_.mark();
    if (condition != nullptr) known_.assume(condition, holds);
    const Region old = std::exchange(region, {});
    Region* outer = std::exchange(out_, &region);
    inline_region(old);
    out_ = outer;
    known_.forget_since(mark);
  }

  /// A variable holds nothing but what is put in it.
  void narrow_variables() {
    for (const auto& [variable, held] : held_) {
      if (!variable->range.meet(held).is_empty()) variable->range = variable->range.meet(held);
    }
  }

  /// Nor does a local array that is not lent, so it can take the narrowest elements for that.
  void narrow_arrays() {
    ir::each_node(unit_.function.body, [&](const Node* node) {
      const bool is_plain =
          ir::is_access(*node) && (node->op == Op::Load ? node : ir::stored_value(*node))->type != Ty::F32;
      if (node->memory.space == Space::Local && !is_plain) held_in_arrays_.erase(node->memory.id);
    });
    ir::each_node(unit_.function.body, [&](Node* node) {
      const auto held =
          node->memory.space == Space::Local ? held_in_arrays_.find(node->memory.id) : held_in_arrays_.end();
      if (held == held_in_arrays_.end()) return;
      const rel::Storage storage =
          rel::storage_of(rel::scalar_type(rel::ValueKind::Int, -1, held->second.low, held->second.high));
      if (rel::size_of(storage) < rel::size_of(ir::storage_of(node->memory)))
        node->memory = ir::array_memory(Space::Local, node->memory.id, storage);
      if (node->op == Op::Load && !node->declared.meet(held->second).is_empty())
        node->declared = node->declared.meet(held->second);
    });
  }

 private:
  void inline_region(const Region& nodes) {
    for (Node* node : nodes) {
      if (ir::ends(*out_)) break;
      visit(node);
    }
  }

  Node* resolve(Node* node) {
    for (auto next = replaced_.find(node); next != replaced_.end(); next = replaced_.find(node)) node = next->second;
    const ir::Range range = known_.range(node);
    return range.is_point() && node->type != Ty::F32 ? unit_.function.constant(node->type, range.low) : node;
  }

  Node* add(Node* node) {
    node->span = span_;
    visit(node);
    return resolve(node);
  }
  template <typename Struct>
  Node* add(const Struct& fields, Ty type = ir::result_of<Struct>()) {
    return add(unit_.function.make(ir::op_with<Struct>(), type, fields));
  }
  Node* negation(Node* value) { return add(unit_.function.make(Op::Not, Ty::Bool, ir::Unary{value})); }

  void visit(Node* node) {
    span_ = node->span;
    for (Node*& operand : node->operands()) operand = resolve(operand);
    if (node->op == Op::If) return branch(node);
    if (node->op == Op::Block) return block(node);
    if (node->op == Op::Atomic) return atomic(node);
    if (ir::has_trait(node->op, ir::kLoop)) return loop(node);
    if (node->op == Op::Call || !ir::has_trait(node->op, ir::kPure | ir::kReads)) return effect(node);
    Node* value = value_of(node);
    if (value == node) return;
    if (!value->is_const() && value->name.empty()) value->name = node->name;
    replaced_[node] = value;
  }

  KnownValues::Key key_of(const Node& node) const {
    KnownValues::Key key{node.op, node.type, {node.operands().begin(), node.operands().end()}, node.memory};
    if (node.op == Op::Helper) key.callee = node.as<ir::IntrinsicCall>().callee;
    if (node.op == Op::Get) key.memory = memory_of_variable(node.target);
    if (node.op == Op::TypeOf) key.memory = kAnyTable;
    if (ir::has_trait(node.op, ir::kReads) && node.op != Op::IdOf) {
      key.version = known_.version(key.memory, node.op == Op::Load ? ir::element_of(node) : nullptr);
    }
    return key;
  }

  KnownValues::Key key_of_variable(const Node* variable) const {
    const ir::Memory memory = memory_of_variable(variable);
    return {.op = Op::Get, .type = variable->type, .memory = memory, .version = known_.version(memory)};
  }

  Node* value_of(Node* node) {
    if (commutes(*node) && node->left()->is_const()) node->assign(node->op, ir::Binary{node->right(), node->left()});
    if (Node* unchanged = ir::identity_of(*node)) return unchanged;
    const ir::Range range = algebra_.range_of(*node);
    if (range.is_point()) return unit_.function.constant(node->type, range.low);
    Node* same = ir::has_trait(node->op, ir::kPure) ? algebra_.rewrite(*node) : rewrite_read(*node);
    if (same == nullptr && node->op != Op::Bound && node->op != Op::Peak && node->op != Op::Address)
      same = known_.find(key_of(*node));
    if (same != nullptr) {
      known_.narrow(same, range);
      return same;
    }
    node->range = range;
    rows_.note(*node);
    if (node->op == Op::Get) known_.note_read(*node);
    if (node->is<ir::Division>()) {
      node->set(&ir::Division::is_natural, known_.range(node->left()).low >= 0 && known_.range(node->right()).low > 0);
    }
    known_.add(key_of(*node), node);
    return out_->emplace_back(node);
  }

  Node* rewrite_read(const Node& node) {
    if (node.op == Op::Load && node.memory.space == Space::Data && ir::element_of(node)->is_const()) {
      const std::vector<rel::Word>& words = unit_.module.data[node.memory.id];
      const int64_t element = ir::element_of(node)->constant();
      if (element >= 0 && element < std::ssize(words)) return unit_.function.constant(node.type, words[element]);
    } else if (node.op == Op::Row) {
      const Node* id = node.as<ir::Row>().id;
      if (id->op == Op::IdOf && id->memory == node.memory) return row_again(*id);
    } else if (node.op == Op::IdOf && stage_ != Stage::BeforeFusing) {
      // Until stores are fused, the `IdOf` is kept for the type that it shows.
      const Node* row = node.as<ir::IdOf>().row;
      if (row->op == Op::Row && known_.range(row).low >= 0) return row->as<ir::Row>().id;
    } else if (node.op == Op::TypeOf) {
      const Node* id = node.as<ir::TypeOf>().id;
      const bool is_object = id->op == Op::IdOf && known_.range(id).low > 0;
      if (is_object && rows_.is_still_live(*id)) return unit_.function.constant(Ty::I64, id->table());
    }
    return nullptr;
  }

  /// The row of an ID that was read from a row, if that row is still where it was.
  Node* row_again(const Node& id) {
    Node* row = id.as<ir::IdOf>().row;
    if (!rows_.is_in_place(id)) return nullptr;
    if (rows_.is_still_live(id)) return row;
    if (known_.range(row).low < 0) return nullptr;
    return add(ir::Select{add(ir::IsLive{id.memory, row}), row, unit_.function.constant(Ty::I64, -1)}, Ty::I64);
  }

  void effect(Node* node) {
    if (node->op == Op::Var || node->op == Op::Set) {
      if (!assign(*node)) return;
    } else if (node->op == Op::Store) {
      if (!store(node->as<ir::Store>())) return;
    } else if (node->op == Op::Check) {
      if (!check(*node)) return;
    } else {
      known_.overwrite(unit_.effects.of(*node));
    }
    out_->push_back(node);
  }

  /// False if it always passes.
  bool check(Node& node) {
    const auto check = node.as<ir::Check>();
    if (check.condition->is_const(1)) return false;
    if (check.condition->is_const(0)) {
      node.assign(ir::Fail{check.site});
    } else {
      known_.assume(check.condition, true);
      drop_weaker_check(check);
    }
    return true;
  }

  /// Of two bounds on one value that fail alike, with only arithmetic between them, the tighter says it all.
  void drop_weaker_check(const ir::Check& check) {
    const auto earlier =
        std::find_if(out_->rbegin(), out_->rend(), [](Node* node) { return !ir::has_trait(node->op, ir::kPure); });
    if (earlier == out_->rend() || (*earlier)->op != Op::Check || (*earlier)->site().bits != check.site.bits) return;
    const Node& first = *ir::condition_of(**earlier);
    const Node& second = *check.condition;
    if (first.op != Op::Le || second.op != Op::Le || first.left()->type != Ty::I64) return;
    const auto is_below = [](const Node* a, const Node* b) {
      return a->is_const() && b->is_const() && a->constant() < b->constant();
    };
    const bool is_tighter = (first.right() == second.right() && is_below(first.left(), second.left())) ||
                            (first.left() == second.left() && is_below(second.right(), first.right()));
    if (is_tighter) out_->erase(std::next(earlier).base());
  }

  /// False if the variable holds that value already.
  bool assign(Node& node) {
    Node* variable = node.op == Op::Var ? &node : node.target;
    Node* value = node.op == Op::Var ? node.as<ir::Var>().initial.node : ir::stored_value(node);
    const ir::Memory memory = memory_of_variable(variable);
    if (node.op == Op::Set && known_.find(key_of_variable(variable)) == value) return false;
    known_.overwrite(memory);
    if (value == nullptr) return true;
    known_.add(key_of_variable(variable), value);
    const ir::Range range = known_.range(value);
    ir::Range& held = held_.try_emplace(variable, range).first->second;
    held = held.join(range);
    return true;
  }

  /// False if the slot holds that value already.
  bool store(const ir::Store& store) {
    if (store.memory.space == Space::Local) {
      ir::Range& held = held_in_arrays_.try_emplace(store.memory.id, known_.range(store.value)).first->second;
      held = held.join(known_.range(store.value));
    }
    const auto load_key = [&] {
      KnownValues::Key key{Op::Load, store.value->type, {store.element}, store.memory};
      if (store.row != nullptr) key.operands.push_back(store.row);
      key.version = known_.version(store.memory, store.element);
      return key;
    };
    Node* held = known_.find(load_key());
    if (held != nullptr && resolve(held) == store.value) return false;
    known_.overwrite(store.memory, store.element);
    if (stage_ != Stage::BeforeFusing || !store.memory.is_world()) known_.add(load_key(), store.value);
    return true;
  }

  void branch(Node* node) {
    auto [condition, hints] = node->as<ir::If>();
    if (condition->is_const()) return inline_region(condition->is_const(0) ? node->otherwise : node->body);
    if (!ir::ends(node->body) && (node->body.empty() || ir::ends(node->otherwise))) {
      condition = negation(condition);
      hints.is_rare = false;
      node->assign(ir::If{condition, hints});
      std::swap(node->body, node->otherwise);
    }
    scoped(node->body, condition, true);
    span_ = node->span;
    if (ir::ends(node->body)) return early_exit(node);
    scoped(node->otherwise, condition, false);
    if (can_select(unit_, known_, *node, stage_ == Stage::Last)) return select_arms(*node);
    out_->push_back(node);
    const std::optional<KnownValues::Implication> implication = implication_of(*node);
    known_.overwrite(unit_.effects.of(*node));
    if (implication) known_.imply(memory_of_variable(node->body.back()->target), *implication);
  }

  /// Of the bool that an `if` ends by setting, as in `and` and `or`, if it is known where the `if` is not taken.
  std::optional<KnownValues::Implication> implication_of(const Node& branch) {
    const Node* set = branch.body.empty() || !branch.otherwise.empty() ? nullptr : branch.body.back();
    if (set == nullptr || set->op != Op::Set || set->target->type != Ty::Bool) return std::nullopt;
    const Node* condition = ir::condition_of(branch);
    const Node* before = known_.find(key_of_variable(set->target));
    if (before == nullptr) return std::nullopt;
    const bool was_false = before == condition || before->is_const(0);
    if (!was_false && !before->is_const(1) && !are_opposite(before, condition)) return std::nullopt;
    return {{was_false, condition, ir::stored_value(*set)}};
  }

  /// What is known in the other arm holds from here on.
  void early_exit(Node* node) {
    const Region rest = std::exchange(node->otherwise, {});
    if (Node* first = node->body.front(); first->op == Op::Fail) {
      first->assign(ir::Check{negation(ir::condition_of(*node)), first->site()});
      visit(first);
    } else {
      out_->push_back(node);
    }
    known_.assume(ir::condition_of(*node), false);
    inline_region(rest);
  }

  /// The arms are visited again out here, since their ranges no longer hold.
  void select_arms(const Node& node) {
    struct Choice {
      Node* variable = nullptr;
      Node* values[2] = {nullptr, nullptr};
    };
    std::map<int32_t, Choice> choices;
    for (const int arm : {0, 1}) {
      const Region& nodes = arm == 0 ? node.body : node.otherwise;
      for (Node* inner : nodes) {
        if (inner->op == Op::Load && inner->memory.space == Space::Global) {
          inner->set(&ir::Load::element, resolve(ir::element_of(*inner)));
          inline_region(confine_load(unit_, known_, nodes, *inner));
        }
        if (inner->op != Op::Set) visit(inner);
        // The arm's own variables have been read for the last time.
        if (inner->op != Op::Set || std::count(nodes.begin(), nodes.end(), inner->target) != 0) continue;
        choices[inner->target->id].variable = inner->target;
        choices[inner->target->id].values[arm] = ir::stored_value(*inner);
      }
    }
    span_ = node.span;
    for (auto& [id, choice] : choices) {
      for (Node*& value : choice.values) {
        if (value == nullptr) value = add(ir::Get{choice.variable}, choice.variable->type);
      }
      Node* chosen = add(ir::Select{ir::condition_of(node), choice.values[0], choice.values[1]}, choice.variable->type);
      add(ir::Set{choice.variable, chosen});
    }
  }

  void block(Node* node) {
    remove_early_exits(*node);
    const auto first_exit =
        std::find_if(node->body.begin(), node->body.end(), [&](Node* inner) { return ir::uses({inner}, node); });
    const Region before(node->body.begin(), first_exit);
    node->body.erase(node->body.begin(), first_exit);
    inline_region(before);
    if (node->body.empty() || ir::ends(*out_)) return;
    scoped(node->body);
    if (!ir::uses(node->body, node)) return inline_region(node->body);
    out_->push_back(node);
    known_.overwrite(unit_.effects.of(*node));
  }

  void atomic(Node* node) {
    scoped(node->body);
    const ir::Scope scope = node->as<ir::Atomic>().scope;
    if (scope != ir::Scope::Commit && scope != ir::Scope::Dry && dissolve(node, scope)) return;
    out_->push_back(node);
    known_.overwrite(unit_.effects.of(*node));
  }

  /// An atomic is not needed if it has nothing to catch, or nothing to undo.
  bool dissolve(Node* node, ir::Scope scope) {
    const Effects inner = unit_.effects.of(node->body);
    const bool catches = scope == ir::Scope::Fault ? inner.may_fault : inner.may_refuse;
    if (inner.writes_world() && (catches || scope == ir::Scope::Can)) return false;
    if (!catches) {
      replaced_[node] = unit_.function.constant(Ty::Bool, 1);
      inline_region(node->body);
      return true;
    }
    bool calls_refuser = false;
    ir::each_node(node->body, [&](const Node* call) {
      calls_refuser |= call->op == Op::Call && unit_.effects.of(*call).may_refuse;
    });
    if (scope == ir::Scope::Fault || calls_refuser) return false;
    if (scope == ir::Scope::Can) unit_.remark(node->span, ReducedToGuards{});
    inline_region(guards_as_branches(unit_.function, *node, replaced_[node]));
    return true;
  }

  void loop(Node* node) {
    if (node->op == Op::For &&
        known_.range(node->as<ir::For>().first).low >= known_.range(node->as<ir::For>().end).high)
      return;
    node->range = algebra_.range_of(*node);
    const size_t mark = known_.mark();
    known_.overwrite(unit_.effects.of(*node));
    scoped(node->body);
    // A trace would have to follow each index that is read for nothing.
    const Stage stage = std::exchange(stage_, std::min(stage_, Stage::AfterFusing));
    scoped(node->otherwise);
    stage_ = stage;
    const int64_t iterations = iterations_to_unroll(unit_.function, *node);
    if (iterations < 0) {
      out_->push_back(node);
      return;
    }
    known_.forget_since(mark);
    if (iterations > 1) unit_.remark(node->span, Unrolled{iterations});
    for (int64_t iteration = 0; iteration < iterations; ++iteration) {
      ir::Renaming renaming;
      renaming.add(node, unit_.function.constant(Ty::I64, node->as<ir::For>().first->constant() + iteration));
      inline_region(ir::clone(unit_.function, node->body, renaming));
    }
  }

  const Unit& unit_;
  Stage stage_;
  KnownValues known_;
  KnownRows rows_{unit_, known_};
  Algebra algebra_;
  Region* out_ = nullptr;
  Span span_;
  std::unordered_map<const Node*, Node*> replaced_;
  std::unordered_map<Node*, ir::Range> held_;
  std::unordered_map<int32_t, ir::Range> held_in_arrays_;
};

}  // namespace

void simplify(const Unit& unit, Stage stage) {
  Simplifier simplifier(unit, stage);
  simplifier.scoped(unit.function.body);
  simplifier.narrow_variables();
  if (stage != Stage::Last) simplifier.narrow_arrays();
}

void simplify_copy(const Unit& unit, Region& region) { Simplifier(unit, Stage::AfterFusing).scoped(region); }

}  // namespace relc::optimise
