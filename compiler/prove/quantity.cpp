// Reads the weights off a formula's value, and weighs objects.
#include "compiler/prove/quantity.h"

#include <algorithm>

#include "compiler/prove/algebra.h"
#include "compiler/prove/binders.h"
#include "compiler/prove/values.h"

namespace relc::prove {
namespace {

class WeightReader {
 public:
  WeightReader(const World& world, Terms& terms) : world_(world), terms_(terms) {}

  /// Takes in `factor * term`. False if that is not linear.
  bool add(Term term, Term factor) {
    if (!has_slot(term)) return add_constant(term * factor);
    switch (term->op) {
      case Op::Linear: return add_parts(term, factor);
      case Op::Choice:
        return !has_slot(term.operand(0)) && add(term.operand(1), gate(term.operand(0), factor)) &&
               add(term.operand(2), gate(negation(term.operand(0)), factor));
      case Op::And:
      case Op::Product: return add_product(term->operands, factor);
      case Op::Quotient: return add_rounded(term, factor);
      case Op::Sum: return term->index == kIntegers ? add_range(term, factor) : add_objects(term, factor);
      case Op::Apply: return add_slot(term, factor);
      case Op::Variable:
      case Op::Floor:
      case Op::IsZero:
      case Op::NotNegative:
      case Op::Exists:
      case Op::Always: break;
    }
    return false;
  }

  Quantity finish() {
    for (auto& [cell, weights] : listed_) add_weight(cell, table(weights, world_.cell(cell).type->words));
    std::erase_if(quantity_.weights, [](const auto& entry) { return entry.second.equals(0); });
    quantity_.cells.resize(world_.size());
    for (const auto& [cell, weight] : quantity_.weights) quantity_.depend_on(world_, cell);
    for (const auto& [owner, value] : quantity_.rounded) {
      contains(value, [&](Term part) {
        if (is_slot(part)) quantity_.depend_on(world_, world_.initial_cell(part));
        return false;
      });
    }
    return quantity_;
  }

 private:
  bool is_slot(Term term) const {
    const int32_t cell = world_.initial_cell(term);
    return cell >= 0 && world_.cell(cell).kind != CellKind::Key;
  }

  bool has_slot(Term term) const {
    return contains(term, [&](Term part) { return is_slot(part); });
  }

  /// Whether this slot belongs to the globals or the object being read, and is at a fixed position there.
  bool is_own(Term slot) const {
    const Cell& cell = world_.cell(world_.initial_cell(slot));
    if (cell.type == nullptr || cell.owner != owner_ || cell.type->innermost()->is(TypeKind::Reference)) return false;
    if (cell.type->is_array() && has_slot(slot->operands.back())) return false;
    return owner_ == kNoOwner || slot.operand(0) == terms_.row();
  }

  static void accumulate(Term& so_far, Term more) { so_far = so_far.is_null() ? more : so_far + more; }

  void add_weight(int32_t cell, Term weight) {
    for (auto range = ranges_.rbegin(); range != ranges_.rend(); ++range) weight = sum(*range, weight);
    accumulate(quantity_.weights[cell], weight);
  }

  bool add_constant(Term value) {
    if (owner_ != kNoOwner) add_weight(world_.alive(owner_), value);
    return true;
  }

  bool add_parts(Term linear, Term factor) {
    const Combination all(linear);
    add_constant(factor * all.constant);
    return std::all_of(all.parts.begin(), all.parts.end(),
                       [&](const Combination::Part& part) { return add(part.atom, factor * part.weight); });
  }

  bool add_product(const std::vector<Term>& factors, Term factor) {
    Term varying;
    for (const Term next : factors) {
      if (!has_slot(next)) {
        factor = factor * next;
      } else if (std::exchange(varying, next) != Term()) {
        return false;
      }
    }
    return add(varying, factor);
  }

  bool add_rounded(Term term, Term factor) {
    if (contains(term, [&](Term part) { return is_slot(part) && !is_own(part); })) return false;
    Term value = term * factor;
    for (auto range = ranges_.rbegin(); range != ranges_.rend(); ++range) value = sum(*range, value);
    accumulate(quantity_.rounded[owner_], value);
    return true;
  }

  bool add_range(Term total, Term factor) {
    const Term position = terms_.new_variable();
    ranges_.push_back({position, kIntegers, open(total, 0, position)});
    const bool is_linear = !has_slot(ranges_.back().condition) && add(open(total, 1, position), factor);
    ranges_.pop_back();
    return is_linear;
  }

  bool add_objects(Term total, Term factor) {
    if (owner_ != kNoOwner) return false;
    owner_ = total->index;
    const Term filter = for_live_row(open(total, 0, terms_.row()));
    const bool is_linear = !has_slot(filter) && add(for_live_row(open(total, 1, terms_.row())), gate(filter, factor));
    owner_ = kNoOwner;
    return is_linear;
  }

  /// An object that is weighed is alive, and so are its keys.
  Term for_live_row(Term term) const {
    return replace_applications(term, [&](Term application) {
      const int32_t cell = world_.initial_cell(application);
      if (cell < 0 || world_.cell(cell).kind != CellKind::Alive) return application;
      const Term id = application.operand(0);
      if (id == terms_.row()) return terms_.truth(world_.cell(cell).owner == owner_);
      return world_.initial_cell(id) >= 0 && !has_slot(id) ? world_.has_type(id, world_.cell(cell).owner) : application;
    });
  }

  bool add_slot(Term slot, Term factor) {
    if (!is_slot(slot) || !is_own(slot)) return false;
    const int32_t cell = world_.initial_cell(slot);
    if (!world_.cell(cell).type->is_array()) {
      add_weight(cell, factor);
      return true;
    }
    const Term position = slot->operands.back();
    if (position.is_number() && ranges_.empty() && world_.cell(cell).type->words <= kLongestTable) {
      accumulate(listed_[cell][narrow(position->constant).value_or(-1)], factor);
    } else {
      add_weight(cell, gate(same(terms_.index(), position), factor));
    }
    return true;
  }

  /// Equal neighbours merge, so `sum(bag)` gets the one weight 1.
  Term table(const std::map<int64_t, Term>& weights, int64_t words) const {
    std::vector<Term> all(words, terms_.number(0));
    for (const auto& [position, weight] : weights) {
      if (position >= 0 && position < words) all[position] = weight;
    }
    return array_of(all, 1);
  }

  static constexpr int64_t kLongestTable = 1 << 14;

  const World& world_;
  Terms& terms_;
  Quantity quantity_;
  int32_t owner_ = kNoOwner;
  std::vector<Extent> ranges_;                         ///< The sums over ranges that are open.
  std::map<int32_t, std::map<int64_t, Term>> listed_;  ///< By cell and position.
};

}  // namespace

void Quantity::depend_on(const World& world, int32_t cell) {
  cells.set(cell);
  if (world.cell(cell).owner != kNoOwner) cells.set(world.alive(world.cell(cell).owner));
}

Term Quantity::rounded_part(const World& world, const Cells& now, int32_t owner, Term row) const {
  Terms& terms = now[0].terms();
  const auto found = rounded.find(owner);
  if (found == rounded.end()) return terms.number(0);
  const Term value = replace_applications(found->second, [&](Term application) {
    const int32_t cell = world.initial_cell(application);
    return cell < 0 ? application : with_operands_of(application, now[cell]);
  });
  return owner == kNoOwner ? value : substitute(value, terms.row(), row);
}

Term Quantity::worth(const World& world, const Cells& now, int32_t object_type, Term row) const {
  Terms& terms = row.terms();
  Term value = rounded_part(world, now, object_type, row);
  for (auto entry = weights.lower_bound(world.alive(object_type)); entry != weights.end(); ++entry) {
    const Cell& cell = world.cell(entry->first);
    if (cell.owner != object_type) break;
    const Term weight = substitute(entry->second, terms.row(), row);
    if (cell.kind == CellKind::Alive) {
      value = value + weight;
      continue;
    }
    const Term slots = world.read(now, entry->first, row);
    value = value + total(terms, cell.type->words, [&](Term at) { return word_at(weight, at) * word_at(slots, at); });
  }
  return value;
}

std::optional<Quantity> quantity_of(const World& world, Term value) {
  WeightReader reader(world, value.terms());
  if (!reader.add(value, value.terms().number(1))) return std::nullopt;
  return reader.finish();
}

}  // namespace relc::prove
