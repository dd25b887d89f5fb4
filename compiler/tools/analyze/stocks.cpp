// Turns globals, fields and counts into stocks.
#include "compiler/tools/analyze/stocks.h"

#include <algorithm>
#include <set>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"
#include "compiler/prove/leaves.h"
#include "runtime/engine/course.h"
#include "runtime/engine/lookup.h"
#include "runtime/text/format.h"

namespace relc::analyze {
namespace {

using prove::Term;

class StockLister {
 public:
  StockLister(prove::Session& session, const rel::Schema& schema, const std::map<int32_t, std::set<int64_t>>& elements)
      : elements_(elements),
        program_(session.program()),
        world_(session.world()),
        terms_(session.terms()),
        schema_(schema),
        written_(world_.size()) {
    for (const int32_t rule : rules_of(program_, schema)) written_ |= session.effects().of_function(rule).cells;
    for (const Function& function : program_.functions) {
      for_each_effect(program_, function.body, [&](const Effect& effect) {
        const auto* write = effect.as<effect::WriteField>();
        if (write != nullptr) assigned_.insert(world_.field(write->object_type, write->field));
      });
    }
  }

  std::vector<Stock> list() {
    const std::vector<prove::WrittenLeaf> globals = prove::written_leaves(program_.as_written().globals);
    for (int32_t i = 0; i < std::ssize(globals); ++i) add_global(i, globals[i]);
    for (int32_t i = 0; i < std::ssize(program_.object_types); ++i) add_object_type(i);
    for (int32_t i = 0; i < std::ssize(globals); ++i) add_flag(i, globals[i]);
    return stocks_;
  }

 private:
  void add_global(int32_t index, const prove::WrittenLeaf& written) {
    if (!is_amount(*written.leaf->type)) return;
    add_elements({{}, StockRole::Resource, prove::World::global(index)}, schema_.globals, written);
  }

  void add_flag(int32_t index, const prove::WrittenLeaf& written) {
    const int32_t cell = prove::World::global(index);
    if (!written_[cell] || !written.leaf->scalar()->is(TypeKind::Bool)) return;
    add_elements({{}, StockRole::Flag, cell}, schema_.globals, written);
  }

  void add_object_type(int32_t index) {
    const ObjectType& type = program_.object_types[index];
    const auto fields = type.fields.begin() + type.keys;
    const bool has_amounts =
        std::any_of(fields, type.fields.end(), [](const Field& one) { return is_amount(*one.type); });
    const std::vector<Stock> groups = groups_of(index);
    // A fact with amounts only holds them.
    for (Stock group : groups) {
      group.cell = world_.alive(index);
      group.resource.name = concat("count(", group.resource.name, ')');
      if (written_[group.cell] && !(type.is_relation() && has_amounts)) stocks_.push_back(group);
    }
    const auto leaves = prove::written_leaves(program_.as_written().object_types[index].fields);
    for (int32_t field = type.keys; field < std::ssize(leaves); ++field) {
      if (!is_amount(*type.fields[field].type)) continue;
      for (Stock group : groups) {
        group.cell = world_.field(index, field);
        group.resource.name += '.';
        if (!type.is_relation() && !assigned_.contains(group.cell)) group.role = StockRole::Attribute;
        add_elements(group, schema_.object_types[index].fields, leaves[field]);
      }
    }
  }

  /// All of a type's objects, or for a relation with an enum key, the facts of each member.
  std::vector<Stock> groups_of(int32_t index) {
    const ObjectType& type = program_.object_types[index];
    for (int32_t key = 0; key < type.keys; ++key) {
      const Type& key_type = *type.fields[key].type;
      if (!key_type.is(TypeKind::Enum) || key_type.high >= kMostParts) continue;
      std::vector<Stock> groups;
      std::vector<std::string> pattern(type.keys, "_");
      for (const Declaration& member : program_.enums[key_type.declaration].members) {
        pattern[key] = member.name;
        groups.push_back({.resource = {concat(type.name, '(', join(pattern, ", "), ')')},
                          .key = world_.key(index, key, terms_.row()),
                          .member = terms_.number(std::ssize(groups))});
      }
      return groups;
    }
    return {{.resource = {type.name}}};
  }

  /// Adds a stock for each scalar of a leaf of one of `variables`. Their names go on from that of `whole`.
  void add_elements(Stock whole, const rel::List<rel::VariableInfo>& variables, const prove::WrittenLeaf& written) {
    const rel::VariableInfo& variable = variables[written.variable];
    const Leaf& leaf = *written.leaf;
    if (leaf.is_list_start || rel::is_waiting_state(variable.name)) return;
    whole.resource.is_fixed = leaf.scalar()->is(TypeKind::Fixed);
    whole.resource.name += variable.name.begin();
    const bool is_long = leaf.count() > kMostParts;
    if (is_long && !elements_.contains(whole.cell)) {
      whole.resource.name = concat("sum(", whole.resource.name, leaf.path, ')');
      return stocks_.push_back(whole);
    }
    for (int64_t word = 0; word < leaf.count(); ++word) {
      if (is_long && !elements_.at(whole.cell).contains(word)) continue;
      rel::TextBuffer subscripts;
      rel::write_subscripts(subscripts, schema_, schema_.types[variable.type], leaf.offset + word);
      Stock& element = stocks_.emplace_back(whole);
      element.resource.name += to_string(subscripts);
      element.element = word;
      if (leaf.type->is_array()) element.position = terms_.number(word);
    }
  }

  const std::map<int32_t, std::set<int64_t>>& elements_;
  const Program& program_;
  const prove::World& world_;
  prove::Terms& terms_;
  const rel::Schema& schema_;
  prove::CellSet written_;
  std::set<int32_t> assigned_;  ///< The fields that a statement stores to.
  std::vector<Stock> stocks_;
};

}  // namespace

bool is_amount(const Type& type) {
  return type.innermost()->is(TypeKind::Int) || type.innermost()->is(TypeKind::Fixed);
}

std::vector<int32_t> rules_of(const Program& program, const rel::Schema& schema) {
  const int32_t tick = rel::find_tick(schema);
  std::vector<int32_t> rules;
  for (int32_t i = 0; i < std::ssize(program.functions); ++i) {
    if (i == tick || prove::is_public_rule(program.functions[i])) rules.push_back(i);
  }
  return rules;
}

std::vector<Stock> stocks_of(prove::Session& session, const rel::Schema& schema,
                             const std::map<int32_t, std::set<int64_t>>& elements) {
  return StockLister(session, schema, elements).list();
}

prove::Quantity quantity_of(prove::Session& session, const Stock& stock) {
  Term weight = session.terms().number(1);
  if (!stock.position.is_null()) weight = same(session.terms().index(), stock.position);
  if (!stock.key.is_null()) weight = both(weight, same(stock.key, stock.member));
  prove::Quantity quantity{.weights = {{stock.cell, weight}}, .cells = prove::CellSet(session.world().size())};
  quantity.depend_on(session.world(), stock.cell);
  return quantity;
}

std::optional<Row> weights_of(const prove::Quantity& quantity, const std::vector<Stock>& stocks) {
  Row weights;
  std::set<int32_t> cells;
  for (int32_t i = 0; i < std::ssize(stocks); ++i) {
    const Stock& stock = stocks[i];
    const auto found = quantity.weights.find(stock.cell);
    if (found == quantity.weights.end()) continue;
    cells.insert(stock.cell);
    Term weight = found->second;
    if (!stock.position.is_null()) weight = substitute(weight, weight.terms().index(), stock.position);
    if (!stock.key.is_null()) weight = substitute(weight, stock.key, stock.member);
    if (!weight.is_number()) return std::nullopt;
    if (!weight.equals(0)) weights[i] = weight->constant;
  }
  if (cells.size() < quantity.weights.size() || !quantity.rounded.empty()) return std::nullopt;
  return weights;
}

}  // namespace relc::analyze
