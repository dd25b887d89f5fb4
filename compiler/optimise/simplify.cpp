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
  switch (node.op) {
    case Op::Add:
    case Op::Mul:
    case Op::Min:
    case Op::Max:
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Eq:
    case Op::AddOverflows:
    case Op::MulOverflows: return true;
    default: return false;
  }
}

class Simplifier {
 public:
  Simplifier(const Unit& unit, Stage stage)
      : unit_(unit),
        stage_(stage),
        reads_ahead_(stage == Stage::Last && unit.function.role == ir::Role::Entry),
        algebra_(unit, facts_,
                 [this](Op op, Ty type, std::vector<Node*> args) { return make(op, type, std::move(args)); }) {}

  /// What is learnt inside it is forgotten afterwards.
  void scoped(Region& region, const Node* condition = nullptr, bool holds = true) {
    const size_t mark = facts_.mark();
    if (condition != nullptr) facts_.assume(condition, holds);
    const Region old = std::exchange(region, {});
    Region* outer = std::exchange(out_, &region);
    inline_region(old);
    out_ = outer;
    facts_.forget_since(mark);
  }

  /// A variable holds nothing but what is put in it.
  void narrow_variables() {
    for (const auto& [variable, held] : held_) {
      if (!variable->range.meet(held).is_empty()) variable->range = variable->range.meet(held);
    }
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
    const ir::Range range = facts_.range(node);
    return range.is_point() && node->type != Ty::F32 ? unit_.function.constant(node->type, range.low) : node;
  }

  Node* make(Op op, Ty type, std::vector<Node*> args, ir::Slot slot = {}, Node* target = nullptr) {
    Node* node = unit_.function.make(op, type, std::move(args));
    node->span = span_;
    node->slot = slot;
    node->target = target;
    visit(node);
    return resolve(node);
  }

  void visit(Node* node) {
    span_ = node->span;
    for (Node*& arg : node->args) arg = resolve(arg);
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

  Facts::Key key_of(const Node& node) const {
    Facts::Key key{node.op, node.type, node.args, node.slot, node.symbol};
    if (node.op == Op::Get) key.slot = slot_of_variable(node.target);
    if (node.op == Op::TypeOf) key.slot = kAnyTable;
    if (ir::has_trait(node.op, ir::kReads) && node.op != Op::IdOf) {
      key.version = facts_.version(key.slot, node.op == Op::Load ? node.args[0] : nullptr);
    }
    return key;
  }

  Node* value_of(Node* node) {
    if (commutes(*node) && node->args[0]->is_const()) std::swap(node->args[0], node->args[1]);
    if (Node* same = ir::identity_of(*node)) return same;
    const ir::Range range = algebra_.range_of(*node);
    if (range.is_point()) return unit_.function.constant(node->type, range.low);
    Node* known = ir::has_trait(node->op, ir::kPure) ? algebra_.rewrite(*node) : rewrite_read(*node);
    if (known == nullptr && node->op != Op::Bound) known = facts_.find(key_of(*node));
    if (known != nullptr) {
      facts_.narrow(known, range);
      return known;
    }
    node->range = range;
    rows_.note(*node);
    if (node->op == Op::FloorDiv || node->op == Op::FloorMod) {
      node->number =
          facts_.range(node->args[0]).low >= 0 && facts_.range(node->args[1]).low > 0 ? ir::kNaturalOperands : 0;
    }
    facts_.add(key_of(*node), node);
    return out_->emplace_back(node);
  }

  Node* rewrite_read(const Node& node) {
    Node* a = node.args.empty() ? nullptr : node.args[0];
    if (node.op == Op::Load && node.slot.space == Space::Data && a->is_const()) {
      const std::vector<rel::Word>& words = unit_.module.data[node.slot.id];
      return a->number < 0 || a->number >= std::ssize(words) ? nullptr
                                                             : unit_.function.constant(node.type, words[a->number]);
    }
    if (node.op == Op::Row && a->op == Op::IdOf && a->slot == node.slot) return row_again(*a);
    // Until stores are fused, the `IdOf` is kept for the type that it shows.
    if (node.op == Op::IdOf && a->op == Op::Row && facts_.range(a).low >= 0 && stage_ != Stage::BeforeFusing)
      return a->args[0];
    const bool is_object = node.op == Op::TypeOf && a->op == Op::IdOf && facts_.range(a).low > 0;
    if (is_object && rows_.is_still_live(*a)) return unit_.function.constant(Ty::I64, a->slot.id);
    return nullptr;
  }

  /// The row of an ID that was read from a row, if that row is still where it was.
  Node* row_again(const Node& id) {
    Node* row = id.args[0];
    if (!rows_.is_in_place(id)) return nullptr;
    if (rows_.is_still_live(id)) return row;
    if (facts_.range(row).low < 0) return nullptr;
    return make(Op::Select, Ty::I64,
                {make(Op::IsLive, Ty::Bool, {row}, id.slot), row, unit_.function.constant(Ty::I64, -1)});
  }

  void effect(Node* node) {
    switch (node->op) {
      case Op::Var:
      case Op::Set:
        if (!assign(*node)) return;
        break;
      case Op::Store:
        if (!store(*node)) return;
        break;
      case Op::Check:
        if (node->args[0]->is_const(1)) return;
        if (node->args[0]->is_const(0)) {
          node->op = Op::Fail;
          node->args.clear();
        } else {
          facts_.assume(node->args[0], true);
          drop_weaker_check(*node);
        }
        break;
      default: facts_.overwrite(unit_.effects.of(*node));
    }
    out_->push_back(node);
  }

  /// Of two bounds on one value that fail alike, with only arithmetic between them, the tighter says it all.
  void drop_weaker_check(const Node& check) {
    const auto earlier =
        std::find_if(out_->rbegin(), out_->rend(), [](Node* node) { return !ir::has_trait(node->op, ir::kPure); });
    if (earlier == out_->rend() || (*earlier)->op != Op::Check || (*earlier)->number != check.number) return;
    const Node& first = *(*earlier)->args[0];
    const Node& second = *check.args[0];
    if (first.op != Op::Le || second.op != Op::Le || first.args[0]->type != Ty::I64) return;
    for (const int side : {0, 1}) {
      const Node* old_limit = first.args[side];
      const Node* new_limit = second.args[side];
      if (first.args[1 - side] != second.args[1 - side] || !old_limit->is_const() || !new_limit->is_const()) continue;
      if ((new_limit->number < old_limit->number) == (side == 1)) out_->erase(std::next(earlier).base());
      return;
    }
  }

  /// False if the variable holds that value already.
  bool assign(Node& node) {
    Node* variable = node.op == Op::Var ? &node : node.target;
    const ir::Slot slot = slot_of_variable(variable);
    const auto get_key = [&] {
      return Facts::Key{.op = Op::Get, .type = variable->type, .slot = slot, .version = facts_.version(slot)};
    };
    if (node.op == Op::Set && facts_.find(get_key()) == node.args[0]) return false;
    facts_.overwrite(slot);
    if (node.args.empty()) return true;
    facts_.add(get_key(), node.args[0]);
    const ir::Range range = facts_.range(node.args[0]);
    ir::Range& held = held_.try_emplace(variable, range).first->second;
    held = held.join(range);
    return true;
  }

  /// False if the slot holds that value already.
  bool store(const Node& node) {
    Node* value = node.args.back();
    const auto load_key = [&] {
      return Facts::Key{Op::Load,  value->type, {node.args.begin(), node.args.end() - 1},
                        node.slot, {},          facts_.version(node.slot, node.args[0])};
    };
    Node* held = facts_.find(load_key());
    if (held != nullptr && resolve(held) == value) return false;
    facts_.overwrite(node.slot, node.args[0]);
    if (stage_ != Stage::BeforeFusing || !node.slot.is_world()) facts_.add(load_key(), value);
    return true;
  }

  void branch(Node* node) {
    Node*& condition = node->args[0];
    if (condition->is_const()) return inline_region(condition->number != 0 ? node->body : node->otherwise);
    if (!ir::ends(node->body) && (node->body.empty() || ir::ends(node->otherwise))) {
      condition = make(Op::Not, Ty::Bool, {condition});
      std::swap(node->body, node->otherwise);
      node->number &= ~ir::kRare;
    }
    scoped(node->body, condition, true);
    span_ = node->span;
    if (ir::ends(node->body)) return early_exit(node);
    scoped(node->otherwise, condition, false);
    if (prepare_to_select(unit_, facts_, *node, reads_ahead_)) return select_arms(*node);
    out_->push_back(node);
    facts_.overwrite(unit_.effects.of(*node));
  }

  /// What is known in the other arm holds from here on.
  void early_exit(Node* node) {
    const Region rest = std::exchange(node->otherwise, {});
    if (Node* first = node->body.front(); first->op == Op::Fail) {
      first->op = Op::Check;
      first->args = {make(Op::Not, Ty::Bool, {node->args[0]})};
      visit(first);
    } else {
      out_->push_back(node);
    }
    facts_.assume(node->args[0], false);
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
        if (inner->op != Op::Set) visit(inner);
        // The arm's own variables have been read for the last time.
        if (inner->op != Op::Set || std::count(nodes.begin(), nodes.end(), inner->target) != 0) continue;
        choices[inner->target->id].variable = inner->target;
        choices[inner->target->id].values[arm] = inner->args[0];
      }
    }
    span_ = node.span;
    for (auto& [id, choice] : choices) {
      for (Node*& value : choice.values) {
        if (value == nullptr) value = make(Op::Get, choice.variable->type, {}, {}, choice.variable);
      }
      Node* chosen = make(Op::Select, choice.variable->type, {node.args[0], choice.values[0], choice.values[1]});
      make(Op::Set, Ty::Void, {chosen}, {}, choice.variable);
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
    facts_.overwrite(unit_.effects.of(*node));
  }

  void atomic(Node* node) {
    scoped(node->body);
    if (node->scope != ir::Scope::Commit && node->scope != ir::Scope::Dry && dissolve(node)) return;
    out_->push_back(node);
    facts_.overwrite(unit_.effects.of(*node));
  }

  /// An atomic is not needed if it has nothing to catch, or nothing to undo.
  bool dissolve(Node* node) {
    const Effects inner = unit_.effects.of(node->body);
    const bool catches = node->scope == ir::Scope::Fault ? inner.may_fault : inner.may_refuse;
    if (inner.writes_world() && (catches || node->scope == ir::Scope::Can)) return false;
    if (!catches) {
      replaced_[node] = unit_.function.constant(Ty::Bool, 1);
      inline_region(node->body);
      return true;
    }
    bool calls_refuser = false;
    ir::each_node(node->body, [&](const Node* call) {
      calls_refuser |= call->op == Op::Call && unit_.effects.of(*call).may_refuse;
    });
    if (node->scope == ir::Scope::Fault || calls_refuser) return false;
    if (node->scope == ir::Scope::Can) unit_.remark(node->span, ReducedToGuards{});
    inline_region(guards_as_branches(unit_.function, *node, replaced_[node]));
    return true;
  }

  void loop(Node* node) {
    if (node->op == Op::For && facts_.range(node->args[0]).low >= facts_.range(node->args[1]).high) return;
    node->range = algebra_.range_of(*node);
    const size_t mark = facts_.mark();
    facts_.overwrite(unit_.effects.of(*node));
    scoped(node->body);
    const bool reads_ahead = std::exchange(reads_ahead_, false);
    scoped(node->otherwise);
    reads_ahead_ = reads_ahead;
    const int64_t turns = turns_to_unroll(unit_.function, *node);
    if (turns < 0) {
      out_->push_back(node);
      return;
    }
    facts_.forget_since(mark);
    if (turns > 1) unit_.remark(node->span, Unrolled{turns});
    for (int64_t turn = 0; turn < turns; ++turn) {
      ir::Renaming renaming;
      renaming.add(node, unit_.function.constant(Ty::I64, node->args[0]->number + turn));
      inline_region(ir::clone(unit_.function, node->body, renaming));
    }
  }

  const Unit& unit_;
  Stage stage_;
  bool reads_ahead_;  ///< Never in what may be traced, where a stray value could stop turns being skipped.
  Facts facts_;
  RowFacts rows_{unit_, facts_};
  Algebra algebra_;
  Region* out_ = nullptr;
  Span span_;
  std::unordered_map<const Node*, Node*> replaced_;
  std::unordered_map<Node*, ir::Range> held_;
};

}  // namespace

void simplify(const Unit& unit, Stage stage) {
  Simplifier simplifier(unit, stage);
  simplifier.scoped(unit.function.body);
  simplifier.narrow_variables();
}

void simplify_copy(const Unit& unit, Region& region) { Simplifier(unit, Stage::AfterFusing).scoped(region); }

}  // namespace relc::optimise
