#include <algorithm>

#include "compiler/optimise/flattener.h"

namespace relc::optimise {

FlatLoop Flattener::run() {
  Node* live = liveness();
  for (const Node* loop : loops_) {
    path_.reached = live;
    region(loop->body);
    if (path_.reached == nullptr) refuse(Obstacle::AlwaysFails, loop->span);
    if (flat_.obstacle != Obstacle::None) return std::move(flat_);
  }
  finish_path();
  if (flat_.escapes != nullptr) live = both(live, negation(flat_.escapes));
  for (const auto& [key, value] : path_.values) finish_cell(cells_.at(key), value, live);
  return std::move(flat_);
}

void Flattener::stop_at(const Node& old) {
  Obstacle obstacle = side_effect_of(old);
  if (old.op == Op::Call) obstacle = Obstacle::Call;
  if (old.op == Op::Atomic) obstacle = Obstacle::Savepoint;
  if (old.op == Op::Break) obstacle = Obstacle::EarlyExit;
  if (ir::has_trait(old.op, ir::kLoop) || old.op == Op::Extent) obstacle = Obstacle::InnerLoop;
  refuse(obstacle != Obstacle::None ? obstacle : Obstacle::Lookup, old.span);
}

void Flattener::write(const Node& old) {
  if (const std::optional<Key> key = cell_of(old)) path_.values[*key] = values_(ir::stored_value(old));
}

Node* Flattener::value(const Node& old) {
  if (!ir::has_trait(old.op, ir::kPure) && !is_lookup(old)) return nullptr;
  Node* node = copy(old);
  if (is_lookup(old) && !ir::is_id_of(*node, flat_.row) && has_varying_operand(*node)) return nullptr;
  node = add(node);
  if (old.op != Op::AddOverflows || !is_running(node)) return node;
  // An exact sum counts its carries. Have it proved that there are none.
  guard(negation(node), old.span);
  return each_.boolean(false);
}

bool Flattener::is_own_field(const Node& access) const {
  return access.memory.space == Space::Field && table_.space == Space::Table &&
         values_(ir::row_of(access)) == flat_.row;
}

Ty Flattener::type_of_access(const Node& access) {
  return ir::has_trait(access.op, ir::kWrites) ? ir::stored_value(access)->type : access.type;
}

std::optional<Linearizer::Key> Flattener::cell_of(const Node& access) {
  const bool is_own = is_own_field(access);
  Obstacle obstacle = why_not_a_cell(access, is_own);
  if (obstacle == Obstacle::None) {
    const Key key = access.target != nullptr ? Key{memory_of_variable(access.target), 0}
                                             : Key{access.memory, ir::element_of(access)->constant()};
    if (cells_.contains(key)) return key;
    if (is_own || (type_of_access(access) != Ty::F32 && !access.memory.is_words())) {
      cells_[key] = new_cell(access, key, is_own);
      return key;
    }
    obstacle = Obstacle::SharedCell;
  }
  refuse(obstacle, access.span);
  return std::nullopt;
}

Obstacle Flattener::why_not_a_cell(const Node& access, bool is_own) const {
  if (access.memory.space == Space::Field && !is_own) return Obstacle::OtherRowsField;
  if (access.target == nullptr && !ir::element_of(access)->is_const()) return Obstacle::VaryingIndex;
  if (is_own && unit_.plan.field(access.memory.id, access.memory.field).layout.width > 1)
    return Obstacle::LargeArrayField;
  return side_effect_of(access);
}

FlatLoop::Cell Flattener::new_cell(const Node& access, Key key, bool is_own) {
  const auto [memory, element] = key;
  const Ty type = type_of_access(access);
  FlatLoop::Cell cell{.memory = memory, .element = element, .variable = access.target, .span = access.span};
  if (is_own) {
    const Type* held = unit_.plan.program().object_types[memory.id].fields[memory.field].type->innermost();
    cell.before = each_.load(type, memory, each_.integer(element), flat_.row, {held->low, held->high});
    flat_.varying.insert(cell.before);
  } else {
    cell.start =
        cell.variable != nullptr ? once_.get(cell.variable) : once_.load(type, memory, once_.integer(element), nullptr);
    cell.before = running_value(type);
  }
  return cell;
}

Node* Flattener::read(const Node& old) {
  if (is_own_field(old) || effects_.writes.contains(old.op == Op::Get ? memory_of_variable(old.target) : old.memory)) {
    const std::optional<Key> key = cell_of(old);
    return key ? held(path_, *key) : nullptr;
  }
  Node* load = copy(old);
  if (old.op == Op::Get) return once_.append(load);
  if (old.memory.space == Space::Tally) return refuse(Obstacle::ScanResult, old.span);
  if (old.memory.space == Space::Found || varies(ir::row_of(*load))) return nullptr;
  if (varies(ir::element_of(*load)) && old.memory.space != Space::Data) return refuse(Obstacle::VaryingArray, old.span);
  Node* loaded = load_ahead(load);
  return loaded != nullptr ? loaded : refuse(Obstacle::ArrayArgument, old.span);
}

/// What `value` folds into the total so far, or null if it is not of that form.
Node* Flattener::gain_of(Node* value, const FlatLoop::Cell& total) {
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

void Flattener::find_gain(FlatLoop::Cell& total) {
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

void Flattener::finish_cell(FlatLoop::Cell cell, Node* value, Node* live) {
  if (cell.memory.space == Space::Nowhere || value == cell.before) return;
  cell.after = select(live, value, cell.before);
  if (cell.start != nullptr) find_gain(cell);
  if (cell.start != nullptr ? cell.gain == nullptr : is_running(cell.after)) refuse(Obstacle::RunningValue, cell.span);
  (cell.start != nullptr ? flat_.totals : flat_.fields).push_back(cell);
}

FlatLoop flatten(const Unit& unit, const std::vector<Node*>& loops) { return Flattener(unit, loops).run(); }

}  // namespace relc::optimise
