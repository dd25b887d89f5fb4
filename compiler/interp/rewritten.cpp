// Runs the nodes that no program can write, and with which `course` writes handlers and questions.
#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <numeric>
#include <span>

#include "compiler/interp/machine.h"

namespace relc::interp {
namespace {

void sort_rows(std::vector<Word>& words, size_t width) {
  const std::vector<Word> old = words;
  std::vector<std::span<const Word>> rows;
  for (size_t first = 0; first < old.size(); first += width) rows.emplace_back(&old[first], width);
  std::ranges::sort(rows, [&](auto a, auto b) {
    const auto [mine, theirs] = std::mismatch(a.begin(), a.end() - 1, b.begin());
    return mine == a.end() - 1 ? a.data() < b.data() : *mine < *theirs;
  });
  auto next = words.begin();
  for (const auto row : rows) next = std::ranges::copy(row, next).out;
}

}  // namespace

void Machine::compute(const Expr& expr, const expr::Scratch& work, Word* out) {
  std::vector<Word> operands;
  for (const Expr* operand : work.operands) {
    operands.resize(operands.size() + operand->type->words);
    evaluate(*operand, &operands[operands.size() - operand->type->words]);
  }
  std::vector<Word>& words = vectors_[work.vector];
  switch (work.op) {
    case ScratchOp::Size: *out = std::ssize(words); break;
    case ScratchOp::Read: copy({&words[operands[0]]}, *expr.type, {out}); break;
    case ScratchOp::Resize: words.resize(operands[0]); break;
    case ScratchOp::Write: words[operands[0]] = operands[1]; break;
    case ScratchOp::Push: words.insert(words.end(), operands.begin(), operands.end()); break;
    case ScratchOp::AddNew:
      if (std::ranges::count(words, operands[0]) == 0) words.push_back(operands[0]);
      break;
    case ScratchOp::Sort: sort_rows(words, operands[0]); break;
  }
}

void Machine::compute(const Expr& /*expr*/, const expr::Sequence& steps, Word* out) {
  if (execute(steps.block) == Flow::Refuse) throw Failure(refusal_);
  evaluate(*steps.value, out);
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::Reserve& reserve) {
  start(frame_->local_type(reserve.local), {frame_->local(reserve.local)});
  return Flow::Next;
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::Labelled& labelled) {
  const Flow flow = execute(labelled.body);
  return flow == Flow::Leave && label_ == labelled.label ? Flow::Next : flow;
}

Machine::Flow Machine::execute(const Stmt& /*stmt*/, const stmt::Leave& jump) {
  label_ = jump.label;
  return Flow::Leave;
}

Machine::Flow Machine::execute(const Stmt& stmt, const stmt::Check& check) {
  if (scalar(*check.condition) == 0) fault(check.cause, stmt.span);
  return Flow::Next;
}

}  // namespace relc::interp
