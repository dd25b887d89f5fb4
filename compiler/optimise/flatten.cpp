#include "compiler/optimise/flatten.h"

#include <algorithm>
#include <unordered_map>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"

namespace relc::optimise {
namespace {

Obstacle obstacle_of(const Node& node) {
  if (const Obstacle effect = side_effect_of(node); effect != Obstacle::None) return effect;
  if (node.op == Op::Call) return Obstacle::Call;
  if (node.op == Op::Atomic) return Obstacle::Savepoint;
  if (node.op == Op::Break) return Obstacle::EarlyExit;
  return ir::has_trait(node.op, ir::kLoop) ? Obstacle::InnerLoop : Obstacle::Lookup;
}

class Flattener {
 public:
  Flattener(const Unit& unit, const std::vector<Node*>& loops)
      : unit_(unit),
        loops_(loops),
        table_(loops[0]->memory),
        effects_(unit.effects.of(loops)),
        once_(unit.function, flat_.prelude),
        each_(unit.function, flat_.body) {}

  FlatLoop run() {
    flat_.give_up = unit_.function.make(Op::Block, Ty::Void, ir::NoOperands{});
    flat_.row = unit_.function.make(Op::Bulk, Ty::I64, ir::Bulk{table_});
    flat_.row->range = {0, INT32_MAX};
    flat_.varying.insert(flat_.row);
    Node* live =
        unit_.plan.table(table_.id).erasable ? add(each_.make(ir::IsLive{table_, flat_.row})) : each_.boolean(true);
    for (const Node* loop : loops_) {
      values_.add(loop, flat_.row);
      path_.reached = live;
      region(loop->body);
      if (path_.reached == nullptr) refuse(Obstacle::AlwaysFails, loop->span);
      if (flat_.obstacle != Obstacle::None) return std::move(flat_);
    }
    for (const auto& [key, value] : path_.values) finish_cell(cells_.at(key), value, live);
    return std::move(flat_);
  }

 private:
  using Key = std::pair<ir::Memory, int64_t>;
  /// One way through the body.
  struct Path {
    Node* reached = nullptr;  ///< Null once it has ended.
    std::map<Key, Node*> values;
  };

  Node* refuse(Obstacle reason, Span span) {
    if (flat_.obstacle == Obstacle::None) {
      flat_.obstacle = reason;
      flat_.obstacle_span = span;
    }
    return nullptr;
  }

  bool varies(const Node* node) const { return flat_.varying.contains(node); }
  bool is_running(const Node* node) const { return flat_.running.contains(node); }

  /// Puts it in the prelude or the body, as its operands decide.
  Node* add(Node* node) {
    const auto any_operand = [&](const std::set<const Node*>& set) {
      return std::ranges::any_of(node->operands(), [&](const Node* operand) { return set.contains(operand); });
    };
    if (!any_operand(flat_.varying)) return once_.append(node);
    if (any_operand(flat_.running)) flat_.running.insert(node);
    flat_.varying.insert(node);
    return each_.append(node);
  }

  Node* binary(Op op, Node* a, Node* b) { return add(each_.make(op, a->type, ir::Binary{a, b})); }
  Node* select(Node* condition, Node* a, Node* b) { return add(each_.make(ir::Select{condition, a, b}, a->type)); }
  Node* both(Node* a, Node* b) { return binary(Op::And, a, b); }
  Node* negation(Node* a) { return add(each_.make(Op::Not, Ty::Bool, ir::Unary{a})); }
  Node* copy(const Node& old) { return ir::shallow_copy(unit_.function, old, values_); }

  void region(const Region& nodes) {
    // What comes before a failure is for its message, which the plain loop will give.
    if (!nodes.empty() && nodes.back()->op == Op::Fail && unit_.effects.of(nodes).exits.empty())
      return step(*nodes.back());
    for (const Node* node : nodes) {
      if (flat_.obstacle == Obstacle::None && path_.reached != nullptr) step(*node);
    }
  }

  void step(const Node& old) {
    each_.set_span(old.span);
    once_.set_span(old.span);
    if (old.op == Op::If) {
      branch(old);
    } else if (old.op == Op::Block) {
      block(old);
    } else if (old.op == Op::Break && exits_.contains(old.target)) {
      exits_[old.target].push_back(std::exchange(path_, {}));
    } else if (old.op == Op::Check) {
      guard(values_(ir::condition_of(old)), old.span);
    } else if (old.op == Op::Fail) {
      flat_.guards.push_back({each_.boolean(false), std::exchange(path_, {}).reached, old.span});
    } else if (old.op == Op::Var) {
      const Key key{memory_of_variable(&old), 0};
      cells_[key] = {.before = unit_.function.constant(old.type, 0)};
      if (Node* initial = old.as<ir::Var>().initial) path_.values[key] = values_(initial);
    } else if (old.op == Op::Set || old.op == Op::Store) {
      if (cell_of(old) != nullptr) path_.values[key_of(old)] = values_(ir::stored_value(old));
    } else if (Node* result = value(old)) {
      values_.add(&old, result);
    } else {
      refuse(obstacle_of(old), old.span);
    }
  }

  void guard(Node* condition, Span span) {
    if (varies(condition)) return flat_.guards.push_back({condition, path_.reached, span});
    once_.leave_if(once_.negation(condition), flat_.give_up);
  }

  Node* value(const Node& old) {
    if (old.op == Op::Load || old.op == Op::Get) return read(old);
    const bool is_lookup =
        old.op == Op::Row || old.op == Op::Find || old.op == Op::Count || old.op == Op::TypeOf || old.op == Op::IdOf;
    if (!ir::has_trait(old.op, ir::kPure) && !is_lookup) return nullptr;
    Node* node = copy(old);
    const bool is_own_id = ir::is_id_of(*node, flat_.row);
    if (is_lookup && !is_own_id &&
        std::ranges::any_of(node->operands(), [&](Node* operand) { return varies(operand); })) {
      return nullptr;
    }
    node = add(node);
    if (old.op != Op::AddOverflows || !is_running(node)) return node;
    // An exact sum counts its carries. Have it proved that there are none.
    guard(negation(node), old.span);
    return each_.boolean(false);
  }

  static Key key_of(const Node& access) {
    return access.target != nullptr ? Key{memory_of_variable(access.target), 0}
                                    : Key{access.memory, ir::element_of(access)->constant()};
  }

  bool is_own_field(const Node& access) const {
    return access.memory.space == Space::Field && values_(ir::row_of(access)) == flat_.row;
  }

  /// The cell that a load or store of something that the loops change is about, or null with an obstacle.
  const FlatLoop::Cell* cell_of(const Node& access) {
    const bool is_own = is_own_field(access);
    if (const Obstacle obstacle = why_not_a_cell(access, is_own); obstacle != Obstacle::None) {
      refuse(obstacle, access.span);
      return nullptr;
    }
    if (const auto known = cells_.find(key_of(access)); known != cells_.end()) return &known->second;
    const Ty type = ir::has_trait(access.op, ir::kWrites) ? ir::stored_value(access)->type : access.type;
    if (is_own || (type != Ty::F32 && !access.memory.is_words()))
      return &(cells_[key_of(access)] = new_cell(access, type, is_own));
    refuse(Obstacle::SharedCell, access.span);
    return nullptr;
  }

  Obstacle why_not_a_cell(const Node& access, bool is_own) const {
    if (access.memory.space == Space::Field && !is_own) return Obstacle::OtherRowsField;
    if (access.target == nullptr && !ir::element_of(access)->is_const()) return Obstacle::VaryingIndex;
    if (is_own && unit_.plan.field(access.memory.id, access.memory.field).layout.width > 1)
      return Obstacle::LargeArrayField;
    return side_effect_of(access);
  }

  FlatLoop::Cell new_cell(const Node& access, Ty type, bool is_own) {
    const auto [memory, element] = key_of(access);
    FlatLoop::Cell cell{.memory = memory, .element = element, .variable = access.target, .span = access.span};
    if (is_own) {
      const Type* held = unit_.plan.program().object_types[memory.id].fields[memory.field].type->innermost();
      cell.before = each_.load(type, memory, each_.integer(element), flat_.row, {held->low, held->high});
    } else {
      cell.start = cell.variable != nullptr ? once_.get(cell.variable)
                                            : once_.load(type, memory, once_.integer(element), nullptr);
      cell.before = unit_.function.make(Op::TotalSoFar, type, ir::NoOperands{});
      flat_.running.insert(cell.before);
    }
    flat_.varying.insert(cell.before);
    return cell;
  }

  Node* held(const Path& path, const Key& key) const {
    const auto found = path.values.find(key);
    return found == path.values.end() ? cells_.at(key).before : found->second;
  }

  Node* read(const Node& old) {
    if (is_own_field(old) ||
        effects_.writes.contains(old.op == Op::Get ? memory_of_variable(old.target) : old.memory)) {
      return cell_of(old) == nullptr ? nullptr : held(path_, key_of(old));
    }
    Node* load = copy(old);
    if (old.op == Op::Get) return once_.append(load);
    if (old.memory.space == Space::Tally) return refuse(Obstacle::ScanResult, old.span);
    Node* element = ir::element_of(*load);
    Node* row = ir::row_of(*load);
    if (row != nullptr && varies(row)) return nullptr;
    if (varies(element) && old.memory.space != Space::Data) return refuse(Obstacle::VaryingArray, old.span);
    // It is about to be read whether or not its branch is taken and its checks have passed.
    if (row != nullptr) guard(once_.not_negative(row), old.span);
    if (!element->is_const()) {
      const int64_t words = words_in(old.memory);
      if (words == 0) return refuse(Obstacle::ArrayArgument, old.span);
      load->set(&ir::Load::element,
                binary(Op::Min, binary(Op::Max, element, each_.integer(0)), each_.integer(words - 1)));
    }
    return add(load);
  }

  int64_t words_in(ir::Memory memory) const {
    const Program& program = unit_.plan.program();
    switch (memory.space) {
      case Space::Global: return program.globals[memory.id].type->words;
      case Space::Field: return program.object_types[memory.id].fields[memory.field].type->words;
      case Space::Local: return unit_.function.arrays[memory.id];
      case Space::Data: return std::ssize(unit_.module.data[memory.id]);
      case Space::Nowhere:
      case Space::Table:
      case Space::Random:
      case Space::Output:
      case Space::Bounds:
      case Space::Holes:
      case Space::Scratch:
      case Space::Variable:
      case Space::Parameter:
      case Space::Tally: break;
    }
    return 0;
  }

  /// Makes the present path go on from either itself or, where `condition` holds, `other`.
  void join(Node* condition, const Path& other) {
    if (other.reached == nullptr || flat_.obstacle != Obstacle::None) return;
    if (path_.reached == nullptr) {
      path_ = other;
      return;
    }
    for (const auto& entry : other.values) path_.values.emplace(entry.first, held(path_, entry.first));
    for (auto& [key, value] : path_.values) value = select(condition, held(other, key), value);
    path_.reached = binary(Op::Or, path_.reached, other.reached);
  }

  void branch(const Node& old) {
    Node* condition = values_(ir::condition_of(old));
    const Path before = path_;
    Node* taken = path_.reached = both(before.reached, condition);
    region(old.body);
    const Path then = std::exchange(path_, before);
    Node* not_taken = path_.reached = both(before.reached, negation(condition));
    region(old.otherwise);
    const bool nothing_left = then.reached == taken && path_.reached == not_taken;
    join(condition, then);
    if (nothing_left) path_.reached = before.reached;
  }

  void block(const Node& old) {
    exits_[&old];
    region(old.body);
    for (const Path& exit : exits_[&old]) join(exit.reached, exit);
  }

  /// What `value` folds into the total so far, or null if it is not of that form.
  Node* gain_of(Node* value, const FlatLoop::Cell& total) {
    if (value == total.before) return total.no_gain;
    // Setting a flag is `or true`, and clearing it `and false`.
    if (value->is_const() && value->type == Ty::Bool) return value != total.no_gain ? value : nullptr;
    if (!is_running(value) || value->op == Op::TotalSoFar) return nullptr;
    if (const auto known = gains_.find(value); known != gains_.end()) return known->second;
    if (value->op == Op::Select) {
      const auto [condition, if_true, if_false] = value->as<ir::Select>();
      Node* first = is_running(condition) ? nullptr : gain_of(if_true, total);
      Node* second = first == nullptr ? nullptr : gain_of(if_false, total);
      return second == nullptr ? nullptr : gains_[value] = select(condition, first, second);
    }
    if (value->op != total.fold && (value->op != Op::Sub || total.fold != Op::Add)) return nullptr;
    Node* so_far = value->left();
    Node* term = value->right();
    if (value->op == total.fold && is_running(term)) std::swap(so_far, term);
    Node* gained = is_running(term) ? nullptr : gain_of(so_far, total);
    return gained == nullptr ? nullptr : gains_[value] = binary(value->op, gained, term);
  }

  void find_gain(FlatLoop::Cell& total) {
    const Ty type = total.start->type;
    const ir::Range held = total.start->range;
    const std::map<Op, int64_t> of_integers = {{Op::Add, 0}, {Op::Min, held.high}, {Op::Max, held.low}};
    const std::map<Op, int64_t> of_bools = {{Op::Or, 0}, {Op::And, 1}};
    for (const auto& [fold, no_gain] : type == Ty::Bool ? of_bools : of_integers) {
      total.fold = fold;
      total.no_gain = unit_.function.constant(type, no_gain);
      gains_.clear();
      total.gain = gain_of(total.after, total);
      if (total.gain != nullptr) return;
    }
  }

  void finish_cell(FlatLoop::Cell cell, Node* value, Node* live) {
    if (cell.memory.space == Space::Nowhere || value == cell.before) return;
    cell.after = select(live, value, cell.before);
    if (cell.start != nullptr) find_gain(cell);
    if (cell.start != nullptr ? cell.gain == nullptr : is_running(value)) {
      refuse(Obstacle::RunningValue, cell.span);
    }
    (cell.start != nullptr ? flat_.totals : flat_.fields).push_back(cell);
  }

  const Unit& unit_;
  const std::vector<Node*>& loops_;
  ir::Memory table_;
  Effects effects_;
  FlatLoop flat_;
  ir::Builder once_;
  ir::Builder each_;
  ir::Renaming values_;
  Path path_;
  std::map<Key, FlatLoop::Cell> cells_;
  std::unordered_map<const Node*, std::vector<Path>> exits_;
  std::unordered_map<const Node*, Node*> gains_;
};

}  // namespace

FlatLoop flatten(const Unit& unit, const std::vector<Node*>& loops) { return Flattener(unit, loops).run(); }

}  // namespace relc::optimise
