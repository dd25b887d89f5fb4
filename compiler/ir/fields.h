// Goes through the fields of a struct of operands.h, so that none of them needs code of its own.
#pragma once

#include <type_traits>

#include "compiler/ir/operands.h"

namespace relc::ir {

struct AnyField {
  template <typename Field>
  operator Field() const;
};

template <typename Struct, typename... Fields>
constexpr int count_fields() {
  if constexpr (requires { Struct{Fields{}..., AnyField{}}; }) {
    return count_fields<Struct, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

template <typename Struct, typename Visit>
void each_field(Struct& operands, Visit&& visit) {
  constexpr int kCount = count_fields<std::remove_const_t<Struct>>();
  if constexpr (kCount == 1) {
    auto& [a] = operands;
    visit(a);
  } else if constexpr (kCount == 2) {
    auto& [a, b] = operands;
    visit(a), visit(b);
  } else if constexpr (kCount == 3) {
    auto& [a, b, c] = operands;
    visit(a), visit(b), visit(c);
  } else if constexpr (kCount == 4) {
    auto& [a, b, c, d] = operands;
    visit(a), visit(b), visit(c), visit(d);
  } else if constexpr (kCount != 0) {
    auto& [a, b, c, d, e] = operands;
    visit(a), visit(b), visit(c), visit(d), visit(e);
  }
}

template <typename Field>
concept IsOperand = requires { Field::kIsOptional; };
template <typename Field>
concept IsTarget = requires { Field::kTargetOp; };

/// For each operation, whether `Struct` is its struct.
template <typename Struct>
inline constexpr bool kIsStructOf[] = {
#define RELC_OP(enumerator, name, operands, traits) std::is_same_v<Struct, operands>,
#include "compiler/ir/operations.def"
};

/// The one operation that has this struct.
template <typename Struct>
consteval Op op_with() {
  int found = -1;
  for (int op = 0; op < static_cast<int>(std::size(kIsStructOf<Struct>)); ++op) {
    if (!kIsStructOf<Struct>[op]) continue;
    if (found >= 0) throw "several operations share this struct, so name one";
    found = op;
  }
  return static_cast<Op>(found);
}

template <typename Struct>
constexpr Ty result_of() {
  if constexpr (requires { Struct::kResult; }) {
    return Struct::kResult;
  } else {
    return Ty::Void;
  }
}

}  // namespace relc::ir
