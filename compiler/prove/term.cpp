// Interns terms.
#include "compiler/prove/term.h"

#include <llvm/ADT/Hashing.h>

#include <algorithm>
#include <utility>

namespace relc::prove {
namespace {

size_t hash_node(const Node& node) {
  size_t hash = static_cast<size_t>(node.op) * 31 + static_cast<uint32_t>(node.index);
  const auto mix = [&](size_t part) { hash = (hash ^ part ^ hash >> 29) * 0x9E3779B97F4A7C15; };
  mix(hash_value(node.constant));
  for (const Term operand : node.operands) mix(operand->id);
  for (const Integer& weight : node.weights) mix(hash_value(weight));
  return hash;
}

bool same_node(const Node& left, const Node& right) {
  return left.op == right.op && left.index == right.index && left.operands == right.operands &&
         left.weights == right.weights && left.constant == right.constant;
}

/// Squaring a number 40 times would fill the memory within a few steps.
bool is_huge(const Integer& number) {
  if (narrow(number)) return false;
  Integer limit(INT64_MAX);
  for (int squarings = 0; squarings < 3; ++squarings) limit = limit * limit;
  return abs(number) > limit;
}

bool is_linear_truth(const Node& node) {
  if (node.operands.empty()) return node.constant == 0 || node.constant == 1;
  return node.operands.size() == 1 && node.constant == 1 && node.weights[0] == -1 && node.operands[0]->is_truth;
}

std::vector<int32_t> free_variables(const Node& node) {
  if (node.op == Op::Variable) return {node.index};
  std::vector<int32_t> all;
  for (const Term operand : node.operands) all.insert(all.end(), operand->variables.begin(), operand->variables.end());
  if (all.empty()) return all;
  std::sort(all.begin(), all.end());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  if (node.op >= Op::Sum) std::erase(all, -node.height);
  return all;
}

}  // namespace

std::string decimal(const Integer& number) {
  std::string text;
  llvm::raw_string_ostream(text) << number;
  return text;
}

std::optional<int64_t> narrow(const Integer& number) {
  if (number < INT64_MIN || number > INT64_MAX) return std::nullopt;
  return static_cast<int64_t>(number);
}

bool Term::equals(int64_t number) const { return is_number() && node_->constant == number; }

bool Term::mentions(Term variable) const {
  return std::binary_search(node_->variables.begin(), node_->variables.end(), variable->index);
}

bool Term::has_placeholder() const {
  const auto first = std::lower_bound(node_->variables.begin(), node_->variables.end(), 0);
  return first != node_->variables.end() && *first < Terms::kFirstVariable;
}

Term Terms::number(const Integer& value) { return intern({.constant = value}); }

Term Terms::new_symbol(std::vector<Term> parameters, bool is_truth) {
  const auto number = static_cast<int32_t>(symbols_.size());
  symbols_.push_back({.is_truth = is_truth, .parameters = parameters});
  return intern({.op = Op::Apply, .index = number, .operands = std::move(parameters)});
}

Term Terms::opaque(const std::string& name, std::vector<Term> operands, bool is_truth) {
  const auto [named, is_new] = named_symbols_.try_emplace(name, static_cast<int32_t>(symbols_.size()));
  if (is_new) symbols_.push_back({.is_truth = is_truth});
  return intern({.op = Op::Apply, .index = named->second, .operands = std::move(operands)});
}

Term Terms::intern(Node node) {
  spend(1 + node.operands.size());
  const size_t hash = hash_node(node);
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known) {
    if (same_node(*known->second, node)) return Term(known->second);
  }
  if (is_huge(node.constant) || std::any_of(node.weights.begin(), node.weights.end(), is_huge)) throw OutOfSteps();
  describe(node);
  const Node* kept = &nodes_.emplace_back(std::move(node));
  by_hash_.emplace(hash, kept);
  return Term(kept);
}

void Terms::describe(Node& node) {
  node.terms = this;
  node.id = static_cast<uint32_t>(nodes_.size());
  bool only_tables = true;
  for (const Term operand : node.operands) {
    node.depth = std::max(node.depth, operand->depth + 1);
    node.height = std::max(node.height, operand->height);
    only_tables = only_tables && operand->is_table;
  }
  if (node.op >= Op::Sum) node.height = static_cast<int32_t>(static_cast<int64_t>(node.constant));
  switch (node.op) {
    case Op::Linear: node.is_truth = is_linear_truth(node); break;
    case Op::Apply: node.is_truth = symbols_[node.index].is_truth; break;
    case Op::IsZero:
    case Op::NotNegative:
    case Op::And:
    case Op::Exists:
    case Op::Always: node.is_truth = true; break;
    case Op::Variable:
    case Op::Product:
    case Op::Floor:
    case Op::Quotient:
    case Op::Choice:
    case Op::Sum: node.is_truth = false; break;
  }
  node.is_table = node.is_truth || (only_tables && (node.op == Op::Linear || node.op == Op::Choice));
  node.variables = free_variables(node);
}

int64_t Terms::set_steps(int64_t steps) { return std::exchange(steps_, steps); }

void Terms::spend(size_t steps) {
  steps_ -= static_cast<int64_t>(steps);
  if (steps_ < 0) throw OutOfSteps();
}

}  // namespace relc::prove
