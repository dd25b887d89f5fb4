// Places, and arrays as views of them.
#include <algorithm>

#include "compiler/generate/generator.h"

namespace relc::generate {
namespace {

/// Work on more elements than this is a loop.
constexpr int64_t kUnrolledElements = 16;

}  // namespace

Ty Generator::type_of(const Type* type) {
  if (type->innermost()->is(TypeKind::Float)) return Ty::F32;
  return type->innermost()->is(TypeKind::Bool) ? Ty::Bool : Ty::I64;
}

rel::Site Generator::site(Cause cause, Span span, int32_t text) const { return plan_.site(cause, span, text); }

Node* Generator::literal(const Type* type, Word word) { return ir_.function().constant(type_of(type), word); }

Place Generator::place_in(ir::Slot slot, const Type* type) {
  return {
      .type = type, .slot = slot, .offset = ir_.integer(0), .range = {type->innermost()->low, type->innermost()->high}};
}

Place Generator::temporary(const Type* type, std::string_view name) {
  if (type->is_array()) return place_in(ir_.function().add_array(type->words), type);
  Place place = place_in({}, type);
  place.variable = ir_.variable(type_of(type), nullptr, name);
  place.variable->range = place.variable->declared = place.range;
  return place;
}

Place Generator::data(const Type* type, std::vector<Word> words) {
  Place place = place_in({Space::Data, static_cast<int32_t>(shared_.module.data.size())}, type);
  const auto [least, greatest] = std::minmax_element(words.begin(), words.end());
  place.range = {*least, *greatest};
  shared_.module.data.push_back(std::move(words));
  return place;
}

Place Generator::constant_table(const Constant& constant) {
  auto known = shared_.constants.find(&constant);
  if (known == shared_.constants.end()) {
    known = shared_.constants.emplace(&constant, data(constant.type, constant.value)).first;
  }
  Place place = known->second;
  place.offset = ir_.integer(0);  // The one that was kept may be another function's.
  return place;
}

Place Generator::element(const Place& array, const Type* type, Node* index) {
  Place place = array;
  place.type = type;
  place.offset = ir_.binary(Op::Add, array.offset, ir_.binary(Op::Mul, index, type->words));
  return place;
}

Node* Generator::load(const Place& place, Node* index) {
  if (place.variable != nullptr) return ir_.get(place.variable);
  if (place.filler != nullptr) return place.filler;
  Node* offset = ir_.binary(Op::Add, place.offset, index);
  return ir_.load(type_of(place.type), place.slot, offset, place.row, place.range);
}

void Generator::store(const Place& place, Node* index, Node* word) {
  if (place.variable != nullptr) return ir_.set(place.variable, word);
  ir_.store(place.slot, ir_.binary(Op::Add, place.offset, index), place.row, word)->number = step_;
}

Node* Generator::word_at(const Value& value, Node* index) {
  return value.scalar != nullptr ? value.scalar : load(value.array, index);
}

Value Generator::read(const Place& place) {
  if (place.type->is_array()) return {.array = place};
  return {load(place, ir_.integer(0))};
}

void Generator::write(const Place& place, const Value& value) {
  each_index(place.type->words, [&](Node* index) { store(place, index, word_at(value, index)); });
}

void Generator::write_constant(const Place& place, const std::vector<Word>& words) {
  if (words.size() > 1) return write(place, {.array = data(place.type, words)});
  write(place, {literal(place.type, words.empty() ? place.type->zero() : words[0])});
}

Value Generator::copy(const Value& value) {
  if (value.scalar != nullptr) return value;
  Place place = temporary(value.array.type);
  place.range = value.array.range;
  write(place, value);
  return {.array = place};
}

/// The value as it is now, whatever is stored later.
Value Generator::own(const Value& value) {
  const bool may_change = value.array.slot.is_world() || value.array.is_mutable;
  return may_change ? copy(value) : value;
}

void Generator::each_index(int64_t count, const std::function<void(Node*)>& body) {
  if (count > kUnrolledElements) {
    ir_.count(ir_.integer(0), ir_.integer(count), body);
    return;
  }
  for (int64_t index = 0; index < count; ++index) body(ir_.integer(index));
}

Value Generator::build(const Type* type, const std::function<Node*(Node*)>& word) {
  if (!type->is_array()) return {word(ir_.integer(0))};
  const Place place = temporary(type);
  each_index(type->words, [&](Node* index) { store(place, index, word(index)); });
  return {.array = place};
}

/// Only the outside can make up an enum member.
void Generator::check_range(const Value& value, const Type* type, rel::Site failure, bool from_outside) {
  const ir::Range range{type->innermost()->low, type->innermost()->high};
  const bool is_checked = type->innermost()->is_range() || (from_outside && type->innermost()->is(TypeKind::Enum));
  if (!is_checked || (value.scalar == nullptr && value.array.range.within(range))) return;
  each_index(type->words, [&](Node* index) { ir_.check(ir_.within(word_at(value, index), range), failure); });
}

/// A word as the outside sees it: a reference to an erased object is 0.
Node* Generator::outgoing_word(const Value& value, const Type* type, Node* index) {
  Node* word = word_at(value, index);
  return type->innermost()->is(TypeKind::Reference) ? alive(word, type->innermost()) : ir_.to_word(word);
}

}  // namespace relc::generate
