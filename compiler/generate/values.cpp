// Views of memory and of variables, and reading, writing and copying the values in them.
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

View Generator::view_of(ir::Memory memory, const Type* type) {
  return {.type = type,
          .memory = memory,
          .offset = ir_.integer(0),
          .range = {type->innermost()->low, type->innermost()->high}};
}

View Generator::temporary(const Type* type, std::string_view name) {
  if (type->is_array()) return local_array(type, {type->innermost()->low, type->innermost()->high});
  View view = view_of({}, type);
  view.variable = ir_.variable(type_of(type), nullptr, name);
  view.variable->range = view.variable->declared = view.range;
  return view;
}

/// In the narrowest elements that hold the range.
View Generator::local_array(const Type* type, ir::Range range) {
  const rel::ValueKind kind = type_of(type) == Ty::F32 ? rel::ValueKind::Float : rel::ValueKind::Int;
  View view = view_of(
      ir_.function().add_array(type->words, rel::storage_of(rel::scalar_type(kind, -1, range.low, range.high))), type);
  view.range = range;
  return view;
}

View Generator::data(const Type* type, std::vector<Word> words) {
  View view = view_of({Space::Data, static_cast<int32_t>(shared_.module.data.size())}, type);
  const auto [least, greatest] = std::minmax_element(words.begin(), words.end());
  view.range = {*least, *greatest};
  shared_.module.data.push_back(std::move(words));
  return view;
}

/// A scalar, or an array that is `word` throughout.
Value Generator::filled(const Type* type, Node* word) {
  if (!type->is_array()) return {word};
  return {.array = {.type = type, .filler = word, .offset = ir_.integer(0), .range = word->range}};
}

View Generator::constant_table(const Constant& constant) {
  auto known = shared_.constants.find(&constant);
  if (known == shared_.constants.end()) {
    known = shared_.constants.emplace(&constant, data(constant.type, constant.value)).first;
  }
  View view = known->second;
  view.offset = ir_.integer(0);  // The one that was kept may be another function's.
  return view;
}

View Generator::element(const View& array, const Type* type, Node* index) {
  View view = array;
  view.type = type;
  view.window_words = view.window_first = nullptr;
  view.offset = ir_.binary(Op::Add, array.offset, ir_.binary(Op::Mul, index, type->words));
  return view;
}

Node* Generator::load(const View& view, Node* index) {
  if (view.variable != nullptr) return ir_.get(view.variable);
  if (view.filler != nullptr) return view.filler;
  Node* offset = ir_.binary(Op::Add, view.offset, index);
  return ir_.load(type_of(view.type), view.memory, offset, view.row, view.range);
}

void Generator::store(const View& view, Node* index, Node* word) {
  if (view.variable != nullptr) return ir_.set(view.variable, word);
  ir_.store(view.memory, ir_.binary(Op::Add, view.offset, index), view.row, word, step_);
}

Node* Generator::word_at(const Value& value, Node* index) {
  return value.scalar != nullptr ? value.scalar : load(value.array, index);
}

Value Generator::read(const View& view) {
  if (view.type->is_array()) return {.array = view};
  return {load(view, ir_.integer(0))};
}

void Generator::write(const View& view, const Value& value) {
  const auto move = [&](Node* index) { store(view, index, word_at(value, index)); };
  Node* first = value.array.window_first;
  if (first == nullptr) return each_index(view.type->words, move);
  Node* end = ir_.binary(Op::Add, first, value.array.window_words);
  ir_.count(first, ir_.binary(Op::Min, end, view.type->words), move);
  if (!first->is_const(0)) ir_.count(ir_.integer(0), ir_.binary(Op::Sub, end, view.type->words), move);
}

/// With every word defined, outside its window too.
Value Generator::whole(const Value& value) {
  if (value.array.window_first == nullptr) return value;
  const View view = local_array(value.array.type, value.array.range);
  write(view, {literal(view.type, view.range.has(0) ? 0 : view.range.low)});
  write(view, value);
  return {.array = view};
}

void Generator::write_constant(const View& view, const std::vector<Word>& words) {
  if (words.size() > 1) return write(view, {.array = data(view.type, words)});
  write(view, {literal(view.type, words.empty() ? view.type->zero() : words[0])});
}

Value Generator::copy(const Value& value) {
  if (value.scalar != nullptr) return value;
  View view = local_array(value.array.type, value.array.range);
  write(view, value);
  view.window_first = value.array.window_first;
  view.window_words = value.array.window_words;
  return {.array = view};
}

/// The value as it is now, whatever is stored later.
Value Generator::own(const Value& value) {
  const bool may_change = value.array.memory.is_world() || value.array.is_mutable;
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
  const View view = temporary(type);
  each_index(type->words, [&](Node* index) { store(view, index, word(index)); });
  return {.array = view};
}

/// Only the outside can make up an enum member. The items of a list were checked as they went in.
void Generator::check_range(const Value& value, const Type* type, rel::Site failure, bool from_outside) {
  const Type* scalar = type->innermost();
  const bool is_checked = scalar->is_bounded() || (from_outside && scalar->is(TypeKind::Enum));
  const bool is_known =
      value.scalar == nullptr && !scalar->float_range && value.array.range.within({scalar->low, scalar->high});
  if (!is_checked || is_known || value.array.window_first != nullptr) return;
  each_index(type->words, [&](Node* index) { ir_.check(holds(scalar, word_at(value, index)), failure); });
}

Node* Generator::holds(const Type* scalar, Node* word) {
  if (!scalar->float_range) return ir_.within(word, {scalar->low, scalar->high});
  Node* above = ir_.test(Op::Le, literal(scalar, scalar->float_range->first), word);
  return ir_.binary(Op::And, above, ir_.test(Op::Le, word, literal(scalar, scalar->float_range->second)));
}

/// A word as the outside sees it: a reference to an erased object is 0.
Node* Generator::outgoing_word(const Value& value, const Type* type, Node* index) {
  Node* word = word_at(value, index);
  return type->innermost()->is(TypeKind::Reference) ? alive(word, type->innermost()) : ir_.to_word(word);
}

}  // namespace relc::generate
