// The operations that the runtime does for rewritten code: on scratch vectors, and on bigs.
#include <cstdlib>

#include "compiler/generate/generator.h"

namespace relc::generate {

Node* Generator::service(Intrinsic callee, const std::vector<Node*>& arguments) {
  Node* node = ir_.make(Op::Service, Ty::I64, ir::IntrinsicCall{callee, arguments});
  node->declared = ir::info_of(callee).range;
  return ir_.append(node);
}

Value Generator::evaluate(const Expr& expr, const expr::Scratch& work, Node* /*gap*/) {
  const std::vector<Value> operands = evaluate_all(work.operands);
  Node* vector = ir_.integer(work.vector);
  const auto change = [&](Intrinsic callee, std::vector<Node*> words) -> Value {
    words.insert(words.begin(), vector);
    ir_.check(ir_.not_zero(service(callee, words)), site(Cause::OutOfMemory, expr.at));
    return {};
  };
  switch (work.op) {
    case ScratchOp::Size: return {service(Intrinsic::VectorSize, {vector})};
    case ScratchOp::Read:
      return build(expr.type, [&](Node* index) {
        Node* word = service(Intrinsic::VectorRead, {vector, ir_.binary(Op::Add, operands[0].scalar, index)});
        return ir_.from_word(word, type_of(expr.type));
      });
    case ScratchOp::Resize: return change(Intrinsic::VectorResize, {operands[0].scalar});
    case ScratchOp::Write: return change(Intrinsic::VectorWrite, {operands[0].scalar, operands[1].scalar});
    case ScratchOp::Push: {
      int64_t words = 0;
      for (const Expr* operand : work.operands) words += operand->type->words;
      Node* next = service(Intrinsic::VectorExtend, {vector, ir_.integer(words)});
      ir_.check(ir_.not_negative(next), site(Cause::OutOfMemory, expr.at));
      for (size_t i = 0; i < operands.size(); ++i) {
        const Value value = whole(operands[i]);
        each_index(work.operands[i]->type->words, [&](Node* index) {
          change(Intrinsic::VectorWrite, {ir_.binary(Op::Add, next, index), ir_.to_word(word_at(value, index))});
        });
        next = ir_.binary(Op::Add, next, work.operands[i]->type->words);
      }
      return {};
    }
    case ScratchOp::AddNew: return change(Intrinsic::VectorAddNew, {operands[0].scalar});
    case ScratchOp::Sort: return change(Intrinsic::VectorSort, {operands[0].scalar, operands[1].scalar});
  }
  std::abort();
}

Value Generator::evaluate(const Expr& /*expr*/, const expr::BigStep& step, Node* /*gap*/) {
  std::vector<Node*> words;
  for (const Value& operand : evaluate_all(step.operands)) words.push_back(operand.scalar);
  switch (step.op) {
    case BigStepOp::Sum: return {ir_.intrinsic(Intrinsic::BigSum, words)};
    case BigStepOp::Negated: return {ir_.intrinsic(Intrinsic::BigNegated, words)};
    case BigStepOp::Product: return {ir_.intrinsic(Intrinsic::BigProduct, words)};
    case BigStepOp::Quotient: return {ir_.intrinsic(Intrinsic::BigQuotient, words)};
    case BigStepOp::OfInt: return {ir_.intrinsic(Intrinsic::BigOfInt, words)};
    case BigStepOp::Significand: return {ir_.intrinsic(Intrinsic::BigSignificand, words)};
    case BigStepOp::Scale: return {ir_.intrinsic(Intrinsic::BigScale, words)};
    case BigStepOp::Less: return {ir_.intrinsic(Intrinsic::BigLess, words)};
    case BigStepOp::Apply: return {service(Intrinsic::BigApply, words)};
    case BigStepOp::Applied: return {service(Intrinsic::BigApplied, words)};
  }
  std::abort();
}

}  // namespace relc::generate
