#include "compiler/lower/division.h"

#include <bit>

namespace relc::lower {

using ir::Node;
using ir::Op;

ir::Node* write_division(ir::Builder& ir, Op op, const ir::Division& division) {
  Node* a = division.left;
  Node* b = division.right;
  const bool is_quotient = op == Op::FloorDiv;
  if (b->is_const() && b->constant() > 0 && std::has_single_bit(static_cast<uint64_t>(b->constant()))) {
    if (!is_quotient) return ir.binary(Op::And, a, b->constant() - 1);
    return ir.binary(Op::Shr, a, std::countr_zero(static_cast<uint64_t>(b->constant())));
  }
  if (division.is_natural) return ir.binary(is_quotient ? Op::Div : Op::Rem, a, b);
  Node* is_least = ir.test(Op::Eq, a, ir::kMinInt);
  Node* overflows = ir.binary(Op::And, is_least, ir.test(Op::Eq, b, -1));
  Node* divisor = ir.select(ir.binary(Op::Or, overflows, ir.test(Op::Eq, b, int64_t{0})), ir.integer(1), b);
  Node* rest = ir.binary(Op::Rem, a, divisor);
  Node* signs_differ = ir.test(Op::Lt, ir.binary(Op::Xor, rest, divisor), int64_t{0});
  Node* rounded_up =
      divisor->range.low > 0 ? ir.test(Op::Lt, rest, int64_t{0}) : ir.binary(Op::And, signs_differ, ir.not_zero(rest));
  if (!is_quotient) return ir.binary(Op::Add, rest, ir.select(rounded_up, divisor, ir.integer(0)));
  Node* quotient = ir.binary(Op::Div, a, divisor);
  return ir.binary(Op::Sub, quotient, ir.to_word(rounded_up));
}

}  // namespace relc::lower
