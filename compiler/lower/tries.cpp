#include "compiler/lower/tries.h"

#include <algorithm>

#include "compiler/ir/builder.h"
#include "compiler/ir/walk.h"
#include "runtime/engine/moves.h"

namespace relc::lower {
namespace {

using ir::Node;
using ir::Op;
using ir::Ty;

/// What a word of the list counts as, so that the limit also bounds its memory.
constexpr int64_t kTriesForWord = 64;

bool may_have_too_many(const Function& action) {
  double candidates = 1;
  for (size_t i = 0; i < action.parameters.size(); ++i) {
    const Type& type = *action.locals[i].type;
    candidates *= type.is(TypeKind::Reference) ? INT32_MAX : static_cast<double>(__int128_t{type.high} - type.low + 1);
  }
  return candidates > rel::MoveList::kMostCandidates;
}

class TryCounter {
 public:
  TryCounter(ir::Function& lister, const Program& program) : lister_(lister), program_(program) {}

  void count_in(ir::Region& region) {
    ir::Builder ir(lister_, region);
    for (Node* node : std::exchange(region, {})) {
      const int32_t action = ir::has_trait(node->op, ir::kLoop) ? action_at(node->span) : -1;
      if (action >= 0 && may_have_too_many(program_.functions[action])) {
        ir.store({ir::Space::Parameter, 2}, ir.integer(0), nullptr, ir.integer(action));
        count_iterations(*node,
                         ir.variable(Ty::I64, ir.load(Ty::I64, {ir::Space::Parameter, 1}, ir.integer(0), nullptr)));
      } else if (action < 0) {
        count_in(node->body);
        count_in(node->otherwise);
      }
      ir.keep(node);
    }
  }

 private:
  /// The loops over an action's arguments are written at its name.
  int32_t action_at(Span span) const {
    const auto found = std::ranges::find_if(program_.functions, [&](const Function& function) {
      return function.is_public_action() && function.name_span == span;
    });
    return found == program_.functions.end() ? -1 : static_cast<int32_t>(found - program_.functions.begin());
  }

  void count_iterations(Node& outermost, Node* left) {
    ir::Region nest = {&outermost};
    ir::each_region(nest, [&](ir::Region& region) {
      const auto words = std::ranges::count_if(region, [&](const Node* node) {
        return node->calls(ir::Intrinsic::VectorWrite) && node->span == outermost.span;
      });
      if (words > 0) charge(region, left, words * kTriesForWord);
      for (Node* node : region) {
        if (ir::has_trait(node->op, ir::kLoop) && node->op != Op::Bulk && node->span == outermost.span)
          charge(node->body, left, 1);
      }
    });
  }

  void charge(ir::Region& region, Node* left, int64_t tries) {
    const ir::Region rest = std::exchange(region, {});
    ir::Builder ir(lister_, region);
    Node* after = ir.binary(Op::Sub, ir.get(left), tries);
    ir.check(ir.not_negative(after), rel::Site::make(rel::Cause::Runaway));
    ir.set(left, after);
    region.insert(region.end(), rest.begin(), rest.end());
  }

  ir::Function& lister_;
  const Program& program_;
};

}  // namespace

void limit_tries(ir::Function& lister, const Program& program) { TryCounter(lister, program).count_in(lister.body); }

}  // namespace relc::lower
