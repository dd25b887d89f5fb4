#include "compiler/lower/polls.h"

#include "compiler/ir/walk.h"

namespace relc::lower {

void insert_polls(ir::Function& function) {
  const auto poll_in = [&](ir::Region& region) {
    region.insert(region.begin(),
                  function.make(ir::Op::Poll, ir::Ty::Void, ir::Poll{rel::Site::make(rel::Cause::Interrupted)}));
  };
  ir::each_region(function.body, [&](const ir::Region& region) {
    for (ir::Node* loop : region) {
      if (!ir::has_trait(loop->op, ir::kLoop) || loop->op == ir::Op::Bulk) continue;
      bool is_long = loop->op == ir::Op::For || loop->op == ir::Op::FastForward;
      ir::each_node(loop->body, [&](const ir::Node* inner) { is_long |= ir::has_trait(inner->op, ir::kLoop); });
      if (is_long) poll_in(loop->body);
      if (!loop->otherwise.empty()) poll_in(loop->otherwise);
    }
  });
  if (function.role != ir::Role::Entry) poll_in(function.body);
}

}  // namespace relc::lower
