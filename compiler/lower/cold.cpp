#include "compiler/lower/cold.h"

#include <ranges>

#include "compiler/ir/walk.h"

namespace relc::lower {
namespace {

void note_calls_in_loops(const ir::Region& region, bool is_in_loop) {
  for (const ir::Node* node : region) {
    if (node->op == ir::Op::Call && is_in_loop) node->as<ir::Call>().callee->is_thrifty = false;
    note_calls_in_loops(node->body, is_in_loop || ir::has_trait(node->op, ir::kLoop));
    note_calls_in_loops(node->otherwise, is_in_loop);
  }
}

}  // namespace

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
    function->is_thrifty = true;
  }
  for (const ir::Function* caller : module.functions | std::views::reverse) {
    if (!caller->is_cold) note_calls_in_loops(caller->body, !caller->is_thrifty);
  }
}

}  // namespace relc::lower
