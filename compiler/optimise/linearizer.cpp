#include "compiler/optimise/linearizer.h"

#include <algorithm>

#include "compiler/optimise/algebra.h"

namespace relc::optimise {

Region FlatLoop::slice(const std::vector<Node*>& roots) const {
  std::set<const Node*> needed(roots.begin(), roots.end());
  Region nodes;
  for (auto node = body.rbegin(); node != body.rend(); ++node) {
    if (!needed.contains(*node)) continue;
    needed.insert((*node)->operands().begin(), (*node)->operands().end());
    nodes.push_back(*node);
  }
  std::reverse(nodes.begin(), nodes.end());
  return nodes;
}

bool is_lookup(const Node& node) {
  return node.op == Op::Row || node.op == Op::Find || node.op == Op::Count || node.op == Op::TypeOf ||
         node.op == Op::IdOf;
}

Linearizer::Linearizer(const Unit& unit, const std::vector<Node*>& loops)
    : unit_(unit),
      loops_(loops),
      table_(loops[0]->memory),
      effects_(unit.effects.of(loops)),
      once_(unit.function, flat_.prelude),
      each_(unit.function, flat_.body) {
  flat_.give_up = unit_.function.make(Op::Block, Ty::Void, ir::NoOperands{});
  flat_.row = unit_.function.make(Op::Bulk, Ty::I64, ir::Bulk{table_});
  flat_.row->range = loops[0]->op == Op::For ? loops[0]->range : ir::Range{0, INT32_MAX};
  flat_.varying.insert(flat_.row);
  for (const Node* loop : loops_) values_.add(loop, flat_.row);
}

Node* Linearizer::liveness() {
  const bool may_be_dead = table_.space == Space::Table && unit_.plan.table(table_.id).erasable;
  return may_be_dead ? add(each_.make(ir::IsLive{table_, flat_.row})) : each_.boolean(true);
}

Node* Linearizer::refuse(Obstacle reason, Span span) {
  if (flat_.obstacle == Obstacle::None) {
    flat_.obstacle = reason;
    flat_.obstacle_span = span;
  }
  return nullptr;
}

bool Linearizer::has_varying_operand(const Node& node) const {
  return std::ranges::any_of(node.operands(), [&](const Node* operand) { return varies(operand); });
}

Node* Linearizer::add(Node* node) {
  if (!has_varying_operand(*node)) return once_.append(node);
  if (std::ranges::any_of(node->operands(), [&](const Node* operand) { return is_running(operand); })) {
    flat_.running.insert(node);
  }
  flat_.varying.insert(node);
  return each_.append(node);
}

/// The variable of an `and` or an `or` comes back as that.
Node* Linearizer::select(Node* condition, Node* a, Node* b) {
  if (a->type == Ty::Bool && !is_running(a) && !is_running(b)) {
    if (b == condition) return both(condition, a);
    if (are_opposite(condition, b)) return binary(Op::Or, b, a);
  }
  return add(each_.make(ir::Select{condition, a, b}, a->type));
}

Node* Linearizer::running_value(Ty type) {
  Node* value = unit_.function.make(Op::TotalSoFar, type, ir::NoOperands{});
  flat_.running.insert(value);
  flat_.varying.insert(value);
  return value;
}

void Linearizer::region(const Region& nodes) {
  // What comes before a failure is for its message, which the plain loop will give.
  if (!nodes.empty() && nodes.back()->op == Op::Fail && unit_.effects.of(nodes).exits.empty())
    return step(*nodes.back());
  for (const Node* node : nodes) {
    if (flat_.obstacle == Obstacle::None && path_.reached != nullptr) step(*node);
  }
}

void Linearizer::step(const Node& old) {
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
    write(old);
  } else if (Node* result = old.op == Op::Load || old.op == Op::Get ? read(old) : value(old)) {
    values_.add(&old, result);
  } else {
    stop_at(old);
  }
}

void Linearizer::guard(Node* condition, Span span) {
  if (varies(condition)) return flat_.guards.push_back({condition, path_.reached, span});
  once_.leave_if(once_.negation(condition), flat_.give_up);
}

Node* Linearizer::load_ahead(Node* load) {
  Node* element = ir::element_of(*load);
  if (Node* row = ir::row_of(*load)) guard(once_.not_negative(row), load->span);
  if (element->is_const()) return add(load);
  const int64_t words = words_in(load->memory);
  if (words == 0) return nullptr;
  load->set(&ir::Load::element, binary(Op::Min, binary(Op::Max, element, each_.integer(0)), each_.integer(words - 1)));
  return add(load);
}

int64_t Linearizer::words_in(ir::Memory memory) const {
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
    case Space::Found:
    case Space::Variable:
    case Space::Parameter:
    case Space::Tally: break;
  }
  return 0;
}

Node* Linearizer::held(const Path& path, const Key& key) const {
  const auto found = path.values.find(key);
  return found == path.values.end() ? cells_.at(key).before : found->second;
}

/// Makes the present path go on from either itself or, where `condition` holds, `other`.
void Linearizer::join(Node* condition, const Path& other) {
  if (other.reached == nullptr || flat_.obstacle != Obstacle::None) return;
  if (path_.reached == nullptr) {
    path_ = other;
    return;
  }
  for (const auto& entry : other.values) path_.values.emplace(entry.first, held(path_, entry.first));
  for (auto& [key, value] : path_.values) value = select(condition, held(other, key), value);
  path_.reached = binary(Op::Or, path_.reached, other.reached);
}

void Linearizer::arm(const Node& branch, const Region& nodes, Node* reached_before) {
  if (!leaves_out(branch, nodes, reached_before)) return region(nodes);
  path_ = {};
}

void Linearizer::branch(const Node& old) {
  Node* condition = values_(ir::condition_of(old));
  const Path before = path_;
  Node* taken = path_.reached = both(before.reached, condition);
  arm(old, old.body, before.reached);
  const Path then = std::exchange(path_, before);
  Node* not_taken = path_.reached = both(before.reached, negation(condition));
  arm(old, old.otherwise, before.reached);
  const bool nothing_left = then.reached == taken && path_.reached == not_taken;
  join(condition, then);
  if (nothing_left) path_.reached = before.reached;
}

void Linearizer::block(const Node& old) {
  exits_[&old];
  region(old.body);
  for (const Path& exit : exits_[&old]) join(exit.reached, exit);
}

}  // namespace relc::optimise
