// A masked loop still mispredicts its one branch. Sifting takes a batch of rows at a time: a vector kernel finishes
// those that neither take the branch nor fail, and flags the others, for which the body then runs as it stands.
#include "compiler/lower/sift.h"

#include <algorithm>

#include "compiler/ir/walk.h"
#include "compiler/lower/lowerer.h"
#include "runtime/table/intrinsics.h"

namespace relc::lower {
namespace {

/// A value from outside the loop's own row.
bool is_outer_read(const Node& node) {
  return node.op == Op::Get || (node.op == Op::Load && ir::row_of(node) == nullptr);
}

/// The kernel leaves its stores until it knows whether the row is flagged, so nothing may look at one.
bool fits_kernel(const Node& loop) {
  std::set<std::pair<ir::Memory, int64_t>> stored;
  return std::all_of(loop.body.begin(), loop.body.end(), [&](const Node* node) {
    if (is_outer_read(*node)) return node->op == Op::Get || ir::element_of(*node)->is_const();
    if (node->op == Op::IsLive) return node->as<ir::IsLive>().row == &loop;
    if (node->op == Op::IdOf) return ir::is_id_of(*node, &loop);
    if (node->op == Op::If) return node->otherwise.empty();
    if (node->op != Op::Load && node->op != Op::Store) {
      return node->op == Op::Check || node->op == Op::Poll || ir::has_trait(node->op, ir::kPure);
    }
    if (ir::row_of(*node) != &loop || !ir::element_of(*node)->is_const()) return false;
    const std::pair element = {node->memory, ir::element_of(*node)->constant()};
    return node->op == Op::Load ? !stored.contains(element) : stored.insert(element).second;
  });
}

/// Whether the branch, taken for one row, neither sees nor changes what `node` does for another.
bool is_independent(const Node& node, const Node& branch, const Node& loop, optimise::EffectAnalysis& effects) {
  if (node.op != Op::Get && node.op != Op::Load && node.op != Op::Store) return true;
  const ir::Memory memory = node.op == Op::Get ? optimise::memory_of_variable(node.target) : node.memory;
  bool independent = true;
  ir::each_node(branch.body, [&](const Node* inner) {
    if (ir::has_trait(inner->op, ir::kControl)) return;
    const bool is_access = inner->op == Op::Load || inner->op == Op::Store;
    const Node* row = is_access ? ir::row_of(*inner) : nullptr;
    if (row == &loop || (row != nullptr && row->op == Op::Spawn)) return;
    const optimise::Effects own = effects.of(*inner);
    independent &= node.op == Op::Store ? !own.touches(memory) : !own.writes.contains(memory);
  });
  return independent;
}

}  // namespace

bool can_sift(const Node& loop, const StoragePlan& plan, const UndoPlan& undo, optimise::EffectAnalysis& effects) {
  if (!ir::is_row_loop(loop, ir::RowLoopRole::Masked)) return false;
  if (!fits_kernel(loop) || !effects.of(loop.body).exits.empty()) return false;
  return std::all_of(loop.body.begin(), loop.body.end(), [&](const Node* node) {
    if (node->memory.space == Space::Field) {
      const FieldPlan& field = plan.field(node->memory.id, node->memory.field);
      if (field.layout.width != 1 || undo.journaled.contains(node) || (node->op == Op::Store && field.bounded))
        return false;
    }
    return std::all_of(loop.body.begin(), loop.body.end(), [&](const Node* branch) {
      return branch->op != Op::If || is_independent(*node, *branch, loop, effects);
    });
  });
}

void FunctionLowerer::sift(const Node& old) {
  ir::Region rest = old.body;
  std::erase_if(rest, [&](const Node* read) {
    if (is_outer_read(*read)) values_[read] = node(*read);
    return is_outer_read(*read) || read->op == Op::Poll;
  });
  ir::Function& function = module_.start(source_, "", ir::Role::Kernel);
  const KernelInputs inputs = write_sift_kernel(old, rest, plan_, function);
  ir::Function& kernel = module_.finish_kernel(function, source_.name);

  Node* flags = buffer(rel::kSiftRows / 8);
  Node* flagged = buffer(rel::kSiftRows / 4 + 1);
  Node* rows = runtime(Intrinsic::Rows, {number(old.memory.id)});
  Node* batches = ir_.binary(Op::Div, ir_.binary(Op::Add, rows, rel::kSiftRows - 1), rel::kSiftRows);
  ir_.count(number(0), batches, [&](Node* batch) {
    Node* first = ir_.binary(Op::Mul, batch, rel::kSiftRows);
    Node* end = ir_.binary(Op::Min, ir_.binary(Op::Add, first, rel::kSiftRows), rows);
    std::vector<Node*> args = {first, end};
    add_inputs(inputs, args);
    args.push_back(flags);
    ir_.add(ir::Call{&kernel, args});
    ir_.count(number(0), runtime(Intrinsic::ListFlagged, {flags, ir_.binary(Op::Sub, end, first), flagged}),
              [&](Node* index) {
                values_[&old] =
                    ir_.binary(Op::Add, first, read(ir::kBufferWords, {flagged, index, rel::Storage::U16}, Ty::I64));
                region(old.body);
              });
  });
}

}  // namespace relc::lower
