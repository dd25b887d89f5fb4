// The functions of the runtime that generated code calls. intrinsics.def lists them.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "compiler/ir/op.h"
#include "compiler/ir/range.h"

namespace relc::ir {

enum class Intrinsic : uint8_t {
#define RELC_INTRINSIC(enumerator, symbol, effects, range) enumerator,
#include "compiler/ir/intrinsics.def"
};

struct IntrinsicInfo {
  std::string_view symbol;
  Trait effects;
  Range range;  ///< Of the result.
  Ty result;
  std::span<const Ty> parameters;
};

const IntrinsicInfo& info_of(Intrinsic intrinsic);

}  // namespace relc::ir
