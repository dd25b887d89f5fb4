// Groups a flat run of operands and operators by precedence.
#include "compiler/syntax/chain.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "compiler/base/diagnostics/syntax.def"

namespace relc::syntax {

struct OperatorRow {
  TokenKind sign;
  int precedence;
  ExprKind kind;
  Operator op;
};

namespace {

enum Precedence : int {
  kLoosest,
  kOr,
  kAnd,
  kNot,
  kComparison,
  kRange,
  kCoalesce,
  kBitOr,
  kBitXor,
  kBitAnd,
  kShift,
  kSum,
  kProduct,
  kCast,
  kNegation,
};

constexpr OperatorRow kOperators[] = {
    {TokenKind::Or, kOr, ExprKind::Binary, Operator::Or},
    {TokenKind::And, kAnd, ExprKind::Binary, Operator::And},
    {TokenKind::Not, kNot, ExprKind::Unary, Operator::Not},
    {TokenKind::Equal, kComparison, ExprKind::Binary, Operator::Equal},
    {TokenKind::NotEqual, kComparison, ExprKind::Binary, Operator::NotEqual},
    {TokenKind::Less, kComparison, ExprKind::Binary, Operator::Less},
    {TokenKind::LessEqual, kComparison, ExprKind::Binary, Operator::LessEqual},
    {TokenKind::Greater, kComparison, ExprKind::Binary, Operator::Greater},
    {TokenKind::GreaterEqual, kComparison, ExprKind::Binary, Operator::GreaterEqual},
    {TokenKind::DotDot, kRange, ExprKind::Range, {}},
    {TokenKind::DotDotEqual, kRange, ExprKind::Range, {}},
    {TokenKind::Coalesce, kCoalesce, ExprKind::Binary, Operator::Coalesce},
    {TokenKind::Bar, kBitOr, ExprKind::Binary, Operator::BitOr},
    {TokenKind::Caret, kBitXor, ExprKind::Binary, Operator::BitXor},
    {TokenKind::Ampersand, kBitAnd, ExprKind::Binary, Operator::BitAnd},
    {TokenKind::ShiftLeft, kShift, ExprKind::Binary, Operator::ShiftLeft},
    {TokenKind::ShiftRight, kShift, ExprKind::Binary, Operator::ShiftRight},
    {TokenKind::Plus, kSum, ExprKind::Binary, Operator::Add},
    {TokenKind::Minus, kSum, ExprKind::Binary, Operator::Subtract},
    {TokenKind::Star, kProduct, ExprKind::Binary, Operator::Multiply},
    {TokenKind::Slash, kProduct, ExprKind::Binary, Operator::Divide},
    {TokenKind::Percent, kProduct, ExprKind::Binary, Operator::Modulo},
    {TokenKind::At, kProduct, ExprKind::Binary, Operator::MatrixProduct},
    {TokenKind::Minus, kNegation, ExprKind::Unary, Operator::Negate},
    {TokenKind::Tilde, kNegation, ExprKind::Unary, Operator::BitNot},
};

const OperatorRow* find_operator(TokenKind sign, bool is_prefix) {
  return std::find_if(std::begin(kOperators), std::end(kOperators), [&](const OperatorRow& row) {
    return row.sign == sign && (row.kind == ExprKind::Unary) == is_prefix;
  });
}

}  // namespace

std::string_view spelling(Operator op) {
  return spelling(std::find_if(std::begin(kOperators), std::end(kOperators), [&](const OperatorRow& row) {
                    return row.op == op && row.kind != ExprKind::Range;
                  })->sign);
}

Operator updating_operator(TokenKind sign) {
  const std::string_view written = spelling(sign);
  return find_operator(kind_spelled(written.substr(0, written.size() - 1), TokenKind::Invalid), false)->op;
}

void Chain::push(Builder& builder, const Pending& pending) {
  pending_.push_back(pending);
  builder.check_height(pending_.size(), pending.at);
}

void Chain::prefix(Builder& builder, const Token* sign) {
  const OperatorRow* row = find_operator(sign->kind, true);
  const bool is_too_loose = !pending_.empty() && pending_.back().row->precedence > row->precedence;
  if (is_too_loose && !sign->is_faulty) {
    builder.report(diag::kLooseNot, builder.span(sign), spelling(pending_.back().row->sign))
        .help("put it in parentheses: `(not …)`");
  }
  push(builder, {row, builder.span(sign), nullptr, is_too_loose});
}

void Chain::suffix(Builder& builder, Expr* suffix) {
  if (suffix->kind == ExprKind::As) reduce_above(builder, kCast);
  if (suffix->kind == ExprKind::Is) {
    reduce_above(builder, kComparison);
    if (refuse_chaining(builder, kComparison, suffix->at)) suffix->kind = ExprKind::Error;
  }
  suffix->operands.insert(suffix->operands.begin(), current_);
  suffix->span.begin = current_->span.begin;
  suffix->height = std::max(suffix->height, current_->height + 1);
  builder.check_height(suffix->height, suffix->at);
  current_ = suffix;
}

void Chain::infix(Builder& builder, const Token* sign) {
  const OperatorRow* row = find_operator(sign->kind, false);
  reduce_above(builder, row->precedence);
  const bool is_reported = refuse_chaining(builder, row->precedence, builder.span(sign));
  if (row->precedence != kCoalesce) reduce_above(builder, row->precedence - 1);
  push(builder, {row, builder.span(sign), current_, is_reported});
}

bool Chain::refuse_chaining(Builder& builder, int precedence, Span at) const {
  const bool follows_is = current_->kind == ExprKind::Is && precedence >= kComparison;
  const bool follows_same = !pending_.empty() && pending_.back().row->precedence == precedence &&
                            (precedence == kComparison || precedence == kRange);
  if (!follows_is && !follows_same) return false;
  if (follows_same && pending_.back().is_reported) return true;
  const Span first = follows_is ? current_->at : pending_.back().at;
  const SourceSet& sources = builder.sources();
  Diagnostic& error = builder.report(diag::kChainedComparison, at, sources.text(at), sources.text(first));
  if (follows_same && precedence == kComparison) {
    error.fix("compare twice", at, concat("and ", sources.text(current_->span), ' ', sources.text(at)));
  } else {
    error.help("put one of them in parentheses");
  }
  return true;
}

void Chain::reduce_above(Builder& builder, int precedence) {
  for (; !pending_.empty() && pending_.back().row->precedence > precedence; pending_.pop_back()) {
    const Pending& top = pending_.back();
    Expr node{.kind = top.is_reported ? ExprKind::Error : top.row->kind,
              .op = top.row->op,
              .inclusive = top.row->sign == TokenKind::DotDotEqual,
              .span = {top.at.file, (top.left != nullptr ? top.left->span : top.at).begin, current_->span.end},
              .at = top.at};
    node.operands = top.left != nullptr ? std::vector{top.left, current_} : std::vector{current_};
    current_ = builder.keep(std::move(node));
  }
}

const Expr* Chain::finish(Builder& builder) {
  reduce_above(builder, kLoosest);
  return current_;
}

}  // namespace relc::syntax
