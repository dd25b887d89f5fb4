#include "compiler/ir/infer_range.h"

#include <bit>

namespace relc::ir {
namespace {

using Wide = __int128_t;

constexpr Range kFalse{0, 0};
constexpr Range kTrue{1, 1};
constexpr Range kEither{0, 1};

Range point(int64_t value) { return {value, value}; }

/// For an operation that is monotonic in each argument.
template <typename Operation>
ExactRange corners(Range a, Range b, Operation operation) {
  const auto [low, high] = std::minmax(
      {operation(a.low, b.low), operation(a.low, b.high), operation(a.high, b.low), operation(a.high, b.high)});
  return {low, high};
}

Wide floor_quotient(Wide a, Wide b) { return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0); }

/// Where there is no true result, lowering divides by 1 instead.
Range quotient_range(Range a, Range b) {
  if (!b.has(0)) return corners(a, b, floor_quotient).wrapped();
  if (a.low >= 0 && b.low >= 0) return {0, a.high};
  return a.magnitude() == kMaxInt ? Range{} : Range{-a.magnitude(), a.magnitude()};
}

Range modulo_range(Range a, Range b) {
  if (b.is_point() && b.low != 0) {
    const Wide quotient = floor_quotient(a.low, b.low);
    if (quotient == floor_quotient(a.high, b.low)) {
      return ExactRange{a.low - quotient * b.low, a.high - quotient * b.low}.clamped();
    }
  }
  const Range result{b.low < 0 ? b.low + 1 : 0, b.high > 0 ? b.high - 1 : 0};
  return a.low >= 0 && b.low >= 0 ? result.meet({0, a.high}) : result;
}

Range bitwise_range(Op op, Range a, Range b) {
  if (a.is_point() && b.is_point()) {
    if (op == Op::And) return point(a.low & b.low);
    return point(op == Op::Or ? a.low | b.low : a.low ^ b.low);
  }
  if (op == Op::And) {
    if (a.low < 0 && b.low < 0) return {};
    return {0, std::min(a.low >= 0 ? a.high : kMaxInt, b.low >= 0 ? b.high : kMaxInt)};
  }
  if (a.low < 0 || b.low < 0) return {};
  const auto ones = static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(std::max(a.high, b.high)) + 1) - 1);
  return {op == Op::Or ? std::max(a.low, b.low) : 0, ones};
}

Range shift_range(Op op, Range a, Range b) {
  if (!b.within({0, 63})) b = {0, 63};
  const auto bits = static_cast<uint64_t>(a.low);
  if (op == Op::Shl) {
    if (a.is_point() && b.is_point()) return point(static_cast<int64_t>(bits << b.low));
    return corners(a, b, [](Wide value, Wide count) { return value * (Wide{1} << count); }).wrapped();
  }
  if (op == Op::Shr || a.low >= 0)
    return corners(a, b, [](Wide value, Wide count) { return value >> count; }).wrapped();
  if (a.is_point() && b.is_point()) return point(static_cast<int64_t>(bits >> b.low));
  return b.low == 0 ? Range{} : Range{0, static_cast<int64_t>(~uint64_t{0} >> b.low)};
}

Range comparison_range(Op op, Range a, Range b) {
  if (op == Op::Eq) {
    if (a.meet(b).is_empty()) return kFalse;
    return a.is_point() && b.is_point() ? kTrue : kEither;
  }
  if (op == Op::Lt ? a.high < b.low : a.high <= b.low) return kTrue;
  return (op == Op::Lt ? a.low >= b.high : a.low > b.high) ? kFalse : kEither;
}

Range overflow_range(ExactRange exact) {
  if (exact.fits()) return kFalse;
  return exact.low > kMaxInt || exact.high < kMinInt ? kTrue : kEither;
}

Range computed_range(const Node& node, const std::function<Range(const Node*)>& range_of) {
  const Range a = node.has_two_sides() ? range_of(node.left()) : Range{};
  const Range b = node.has_two_sides() ? range_of(node.right()) : Range{};
  const auto row_with_id = [&](const Node* id) { return range_of(id).high < 1 ? point(-1) : Range{-1, INT32_MAX}; };
  const auto counted = [&](const Node* first, const Node* end) {
    const int64_t low = range_of(first).low;
    return low < range_of(end).high ? Range{low, range_of(end).high - 1} : point(low);
  };
  switch (node.op) {
    case Op::Add:
    case Op::Sub:
    case Op::Mul: {
      const ExactRange exact = exact_range(node.op, a, b);
      return exact.low == exact.high ? point(static_cast<int64_t>(exact.low)) : exact.wrapped();
    }
    case Op::FloorDiv: return quotient_range(a, b);
    case Op::FloorMod: return modulo_range(a, b);
    case Op::Min: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Op::Max: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    case Op::And:
    case Op::Or:
    case Op::Xor: return bitwise_range(node.op, a, b);
    case Op::Not: {
      const Range operand = range_of(node.operand());
      return {1 - operand.high, 1 - operand.low};
    }
    case Op::Shl:
    case Op::Shr:
    case Op::ShrUnsigned: return shift_range(node.op, a, b);
    case Op::Select: {
      const auto select = node.as<Select>();
      const Range condition = range_of(select.condition);
      if (!condition.is_point()) return range_of(select.if_true).join(range_of(select.if_false));
      return range_of(condition.low != 0 ? select.if_true : select.if_false);
    }
    case Op::Eq:
    case Op::Lt:
    case Op::Le: return node.left()->type == Ty::F32 ? kEither : comparison_range(node.op, a, b);
    case Op::AddOverflows:
    case Op::SubOverflows:
    case Op::MulOverflows: return overflow_range(exact_range(node.op, a, b));
    case Op::Resize: return node.type == Ty::I64 ? range_of(node.operand()) : Range{};
    case Op::FloatBits: return {0, UINT32_MAX};
    case Op::Get: return node.target->range;
    case Op::For: return counted(node.as<For>().first, node.as<For>().end);
    case Op::Bulk:
      return node.operands().empty() ? Range{0, INT32_MAX} : counted(node.as<Bulk>().first, node.as<Bulk>().end);
    case Op::IdOf: {
      const Range row = range_of(node.as<IdOf>().row);
      return row.high < 0 ? point(0) : Range{row.low < 0 ? 0 : 1, kMaxInt};
    }
    case Op::Row: return row_with_id(node.as<Row>().id);
    case Op::TypeOf: return row_with_id(node.as<TypeOf>().id);
    case Op::Find: return {-1, INT32_MAX};
    case Op::Count:
    case Op::Extent:
    case Op::Spawn:
    case Op::Insert:
    case Op::Order:
    case Op::ForRows:
    case Op::ForMatches: return {0, INT32_MAX};
    case Op::Search: return {-INT32_MAX, INT32_MAX};
    case Op::Peak:
    case Op::Bound: return {0, kMaxInt};
    // These have no integer for a value, or only the range that is declared for it.
    case RELC_MACHINE_OPS:
    case Op::Const:
    case Op::Param:
    case Op::Div:
    case Op::Rem:
    case Op::Neg:
    case Op::IntToFloat:
    case Op::BitsToFloat:
    case Op::Helper:
    case Op::Var:
    case Op::Set:
    case Op::Call:
    case Op::If:
    case Op::Block:
    case Op::Break:
    case Op::Load:
    case Op::Store:
    case Op::Address:
    case Op::IsLive:
    case Op::Erase:
    case Op::EraseAny:
    case Op::TotalSoFar:
    case Op::FastForward:
    case Op::Output:
    case Op::StartHoles:
    case Op::Hole:
    case Op::Check:
    case Op::Fail:
    case Op::Atomic:
    case Op::SetBound:
    case Op::Measure:
    case Op::Zeroed:
    case Op::Service:
    case Op::MaySearch:
    case Op::Axis:
    case Op::GoesOn:
    case Op::Poll: break;
  }
  return {};
}

}  // namespace

ExactRange exact_range(Op op, Range a, Range b) {
  if (op == Op::Add || op == Op::AddOverflows) return {Wide{a.low} + b.low, Wide{a.high} + b.high};
  if (op == Op::Sub || op == Op::SubOverflows) return {Wide{a.low} - b.high, Wide{a.high} - b.low};
  return corners(a, b, [](Wide left, Wide right) { return left * right; });
}

Range infer_range(const Node& node, const std::function<Range(const Node*)>& range_of) {
  if (node.type != Ty::Bool && node.type != Ty::I64) return {};
  const Range computed = computed_range(node, range_of);
  // The two can only disagree in code that never runs.
  return computed.meet(node.declared).is_empty() ? node.declared : computed.meet(node.declared);
}

}  // namespace relc::ir
