// Makes the nodes, locals and labels of rewritten code.
#include "compiler/desugar/writer.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

#include "compiler/sema/shapes.h"

namespace relc::desugaring {

const Expr* Writer::make(ExprNode node, const Type* type, Span at) {
  return &program_.expressions.emplace_back(Expr{std::move(node), sema::plain(types(), type), at, at});
}

const Expr* Writer::remake(const Expr& original, ExprNode node) {
  return &program_.expressions.emplace_back(Expr{std::move(node), original.type, original.span, original.at});
}

const Expr* Writer::moved_to(const Expr& value, const Expr& use) {
  return &program_.expressions.emplace_back(Expr{value, value.type, use.span, use.at});
}

const Stmt* Writer::statement(StmtNode node, Span span) {
  return &program_.statements.emplace_back(Stmt{std::move(node), span});
}

int32_t Writer::add_local(const Type* type, bool is_mutable, Span span, std::string name) {
  function_.locals.push_back({std::move(name), type, is_mutable, span});
  return static_cast<int32_t>(function_.locals.size() - 1);
}

const Expr* Writer::read(int32_t local, Span at) { return make(expr::Local{local}, function_.locals[local].type, at); }

const Expr* Writer::constant(const Type* type, std::span<const Word> words, Span at) {
  if (!type->is_array()) return make(expr::Literal{words[0]}, type, at);
  if (std::ranges::adjacent_find(words, std::not_equal_to()) == words.end()) words = words.first(1);
  if (std::ssize(words) < type->words) return make(expr::ArrayFill{constant(type->element, words, at)}, type, at);
  program_.constants.push_back({{"default", "", at}, type, {words.begin(), words.end()}});
  return make(expr::Constant{static_cast<int32_t>(program_.constants.size() - 1)}, type, at);
}

const Expr* Writer::element(const Expr* array, const Expr* index, Span at) {
  if (array->type->is_array()) return make(expr::Element{array, index}, array->type->element, at);
  return make(expr::ListElement{array, index, true}, array->type->element, at);
}

const Expr* Writer::binary(BinaryOperator op, const Expr* left, const Expr* right, Span at) {
  return make(expr::Binary{op, left, right}, left->type, at);
}

const Expr* Writer::compare(Comparison op, const Expr* left, const Expr* right, Span at) {
  return make(expr::Compare{op, left, right}, types().boolean(), at);
}

const Expr* Writer::negation(const Expr* condition) {
  return remake(*condition, expr::Unary{UnaryOperator::Not, condition});
}

const Expr* Writer::is_some(const Expr* reference) {
  return make(expr::Convert{reference}, types().boolean(), reference->at);
}

const Expr* Writer::join(bool is_and, std::span<const Expr* const> conditions) {
  if (conditions.size() == 1) return conditions[0];
  const size_t half = conditions.size() / 2;
  return remake(*conditions[0],
                expr::Logical{is_and, join(is_and, conditions.first(half)), join(is_and, conditions.subspan(half))});
}

const Expr* Writer::initial(const Type* type, Span at) {
  if (type->is_array()) return make(expr::ArrayFill{initial(type->element, at)}, type, at);
  return type->is_scalar() ? make(expr::Literal{type->zero()}, type, at) : make(expr::RecordOf{}, type, at);
}

const Expr* Writer::member(const Expr* whole, int32_t which, Span at) {
  return make(expr::RecordField{whole, which}, whole->type->members[which].type, at);
}

const Expr* Writer::length(const Expr* whole, Span at) {
  return whole->type->is_array() ? integer(whole->type->length, at) : member(whole, rel::kListLength, at);
}

const Expr* Writer::choice(const Expr* condition, const Expr* then, const Expr* otherwise) {
  return remake(*then, expr::If{condition, then, otherwise});
}

const Expr* Writer::builtin(Builtin which, Exprs arguments, Span at) {
  return make(expr::BuiltinCall{which, std::move(arguments)}, types().integer(), at);
}

const Expr* Writer::as(const Type* type, const Expr* value) {
  return sema::plain(types(), type) == value->type ? value : make(expr::Reinterpret{value}, type, value->at);
}

const Expr* Writer::sequence(Block block, const Expr* value) {
  return block.empty() ? value : remake(*value, expr::Sequence{std::move(block), value});
}

const Expr* Writer::scratch(ScratchOp op, int32_t vector, Exprs operands, const Type* type, Span at) {
  return make(expr::Scratch{op, vector, std::move(operands)}, type, at);
}

const Expr* Writer::call(int32_t function, Exprs arguments, Span at) {
  return make(expr::Call{function, std::move(arguments)}, program_.functions[function].result, at);
}

const Expr* Writer::variable(const Type* type, Span span, Block& out) {
  const int32_t local = add_local(type, true, span);
  add(stmt::Let{local}, span, out);
  return read(local, span);
}

void Writer::when(const Expr* condition, Block then, Block& out, Block otherwise) {
  add(stmt::If{condition, std::move(then), std::move(otherwise)}, condition->span, out);
}

void Writer::work(ScratchOp op, int32_t vector, Exprs operands, Span at, Block& out) {
  add(stmt::Evaluate{scratch(op, vector, std::move(operands), types().void_type(), at)}, at, out);
}

void Writer::forever(Block body, Span span, Block& out) {
  count(counter(span), integer(0, span), integer(std::numeric_limits<Word>::max(), span), std::move(body), span, out);
}

const Expr* Writer::let(const Expr* value, Block& out, bool is_mutable) {
  const int32_t local = add_local(sema::plain(types(), value->type), is_mutable, value->span);
  out.push_back(statement(stmt::Let{local, value}, value->span));
  return moved_to(*read(local, value->at), *value);
}

const Expr* Writer::reserve(const Type* type, Span span, Block& out) {
  const int32_t local = add_local(type, true, span);
  out.push_back(statement(stmt::Reserve{local}, span));
  return read(local, span);
}

void Writer::assign(const Expr* place, const Expr* value, Span span, Block& out) {
  out.push_back(statement(stmt::Assign{{place}, {value}}, span));
}

void Writer::check(const Expr* condition, rel::Cause cause, Span at, Block& out) {
  out.push_back(statement(stmt::Check{condition, cause}, at));
}

void Writer::check_index(const Expr* index, const Expr* end, Span at, Block& out) {
  const Expr* const tests[] = {compare(Comparison::GreaterEqual, index, integer(0, at), at),
                               compare(Comparison::Less, index, end, at)};
  check(make(expr::Binary{BinaryOperator::BitAnd, tests[0], tests[1]}, types().boolean(), at), rel::Cause::OutOfRange,
        at, out);
}

void Writer::count(const Expr* index, const Expr* first, const Expr* end, Block body, Span span, Block& out) {
  const Clause clause{.source = source::Range{first, end}, .local = local_of(index), .span = span};
  out.push_back(statement(stmt::For{clause, std::move(body)}, span));
}

}  // namespace relc::desugaring
