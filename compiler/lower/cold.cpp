#include "compiler/lower/cold.h"

#include "compiler/ir/walk.h"

namespace relc::lower {

void mark_cold_functions(ir::Module& module, const Program& program) {
  for (ir::Function* function : module.functions) {
    const ir::Function* body = nullptr;
    ir::each_node(function->body, [&](const ir::Node* node) {
      const ir::Function* callee = node->op == ir::Op::Call ? node->as<ir::Call>().callee : nullptr;
      if (callee != nullptr && function->role == ir::Role::Entry && callee->source == function->source) body = callee;
    });
    const bool runs_once =
        program.functions[function->source].kind == FunctionKind::Initialiser && !ir::has_loop(function->body);
    const bool is_wrapper = body != nullptr && function->mode != rel::CallMode::Moves;
    function->is_cold =
        runs_once || (is_wrapper && (function->mode != rel::CallMode::Commit || ir::has_loop(body->body)));
  }
}

}  // namespace relc::lower
