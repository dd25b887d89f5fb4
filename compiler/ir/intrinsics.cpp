#include "compiler/ir/intrinsics.h"

#include <type_traits>

#include "runtime/table/arithmetic.h"
#include "runtime/table/big_steps.h"
#include "runtime/table/distance.h"
#include "runtime/table/intrinsics.h"
#include "runtime/table/lanes.h"
#include "runtime/table/search.h"
#include "runtime/table/vectors.h"

namespace relc::ir {
namespace {

template <typename C>
constexpr Ty type_for() {
  if constexpr (std::is_same_v<C, void>) return Ty::Void;
  if constexpr (std::is_same_v<C, int64_t>) return Ty::I64;
  if constexpr (std::is_same_v<C, float>) return Ty::F32;
  if constexpr (std::is_same_v<C, rel::World*>) return Ty::World;
  if constexpr (std::is_same_v<C, int64_t*> || std::is_same_v<C, const int64_t*>) return Ty::Words;
  if constexpr (std::is_same_v<C, void*> || std::is_same_v<C, const void*>) return Ty::Pointer;
  throw "the IR has no such type";
}

template <typename Declaration>
struct Signature;

template <typename Result, typename... Parameters>
struct Signature<Result(Parameters...)> {
  static constexpr Ty kResult = type_for<Result>();
  static constexpr Ty kParameters[] = {type_for<Parameters>()...};
};

constexpr Range kAnything{};
constexpr Range kFlag{0, 1};
constexpr Range kAlways{1, 1};
constexpr Range kMemorySize{0, int64_t{1} << 56};
constexpr Range kBitCount{0, 64};
constexpr Range kIntRoot{0, UINT32_MAX};
constexpr Range kFixedRoot{0, int64_t{1} << 42};
constexpr Range kWholePart{-(kMaxInt / rel::kFixedOne + 1), kMaxInt / rel::kFixedOne + 1};

constexpr IntrinsicInfo kIntrinsics[] = {
#define RELC_INTRINSIC(enumerator, symbol, effects, range) \
  {#symbol, effects, range, Signature<decltype(rel::symbol)>::kResult, Signature<decltype(rel::symbol)>::kParameters},
#include "compiler/ir/intrinsics.def"
};

}  // namespace

const IntrinsicInfo& info_of(Intrinsic intrinsic) { return kIntrinsics[static_cast<int>(intrinsic)]; }

}  // namespace relc::ir
