// Functions, calls and the dispatch on operations.
#include "compiler/lower/kernel_form.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"
#include "compiler/lower/division.h"
#include "compiler/lower/kernel_writer.h"

namespace relc::lower {
namespace {

/// Arrays past these sizes, in words, go in the world's scratch block, so that rules run on a small stack.
constexpr int64_t kLargestStackArray = 128;
constexpr int64_t kMostStackWords = 512;
constexpr int64_t kLongestUnhintedLoop = 256;

/// Whether the host's rounding or flush-to-zero mode could change its result.
bool computes_with_floats(const Node& node) {
  const bool only_moves_bits =
      node.op == Op::Select || node.op == Op::Neg || node.op == Op::FloatBits || node.op == Op::BitsToFloat;
  return ir::has_trait(node.op, ir::kPure) && !only_moves_bits &&
         (node.type == Ty::F32 || node.args[0]->type == Ty::F32);
}

}  // namespace

ir::Function& ModuleWriter::start(const ir::Function& like, std::string name, ir::Role role) {
  ir::Function& function = target.storage.emplace_back();
  function.name = std::move(name);
  function.role = role;
  function.source = like.source;
  function.mode = like.mode;
  return function;
}

ir::Function& ModuleWriter::finish_kernel(ir::Function& kernel, std::string_view caller) {
  const auto [known, is_new] = kernels_.emplace(ir::print(kernel, plan.program()), &kernel);
  if (is_new) {
    kernel.name = concat("bulk", kernels_.size(), "_", caller);
    finish(kernel);
  }
  return *known->second;
}

const Written& ModuleWriter::written(const ir::Function& source, bool traced) {
  Written& known = written_[{&source, traced}];
  if (known.function != nullptr) return known;
  ir::Function& function = start(source, traced ? "traced_" + source.name : source.name, source.role);
  known = KernelWriter(*this, source, function, traced).write();
  finish(function);
  if (source.role == ir::Role::Entry && known.uses_floats) guard_floats(known);
  return known;
}

/// Puts a new entry around the old one, which sets the float modes and restores the host's.
void ModuleWriter::guard_floats(Written& entry) {
  ir::Function& inner = *entry.function;
  ir::Function& outer = start(inner, inner.name, ir::Role::Entry);
  inner.name = "exactly_" + inner.name;
  inner.role = ir::Role::Internal;
  for (const Node* param : inner.params) outer.add_param(param->type, param->name);
  ir::Builder ir(outer, outer.body);
  Node* host = ir.emit(Op::Runtime, Ty::I64, {outer.params[0]});
  host->symbol = "rel_enter_floats";
  Node* status = ir.emit(Op::Call, Ty::I32, outer.params);
  status->callee = &inner;
  ir.emit(Op::Runtime, Ty::Void, {outer.params[0], host})->symbol = "rel_leave_floats";
  ir.emit(Op::Return, Ty::Void, {status});
  finish(outer);
  entry.function = &outer;
}

KernelWriter::KernelWriter(ModuleWriter& module, const ir::Function& source, ir::Function& target, bool traced)
    : module_(module),
      plan_(module.plan),
      source_(source),
      ir_(target, target.body),
      undo_(plan_undo(source, module.plan, module.effects)),
      tracing_(traced ? Tracing::Callee : Tracing::Off),
      result_{&target} {}

Written KernelWriter::write() {
  ir::Function& target = ir_.function();
  for (const Node* param : source_.params) values_[param] = target.add_param(param->type, param->name);
  world_ = target.params[0];
  ir::each_node(source_.body, [&](const Node* old) {
    result_.uses_floats |= computes_with_floats(*old);
    if (old->op != Op::Call) return;
    const Written& callee = module_.written(*old->callee, false);
    result_.uses_floats |= callee.uses_floats;
    result_.scratch_words = std::max(result_.scratch_words, callee.scratch_words);
  });
  const bool commits = source_.mode != rel::CallMode::Dry && plan_.program().functions[source_.source].changes_world();
  if (source_.role == ir::Role::Entry && commits) runtime("rel_enter", Ty::Void);
  place_arrays();
  region(source_.body);
  if (!ir::ends(target.body)) ir_.emit(Op::Return, Ty::Void, {target.constant(Ty::I32, 0)});
  target.body.insert(target.body.begin(), stack_.begin(), stack_.end());
  return result_;
}

void KernelWriter::place_arrays() {
  std::map<int32_t, int64_t> in_scratch;
  int64_t stack_words = 0;
  ir::each_node(source_.body, [&](const Node* old) {
    if (old->op == Op::Zeroed && tally_ == nullptr) tally_ = ir_.variable(Ty::Words, nullptr, "tally");
    const int32_t array = old->slot.id;
    if (old->slot.space != Space::Local || arrays_.contains(array) || in_scratch.contains(array)) return;
    const int64_t words = source_.arrays[array];
    if (words == 1 || (words <= kLargestStackArray && stack_words + words <= kMostStackWords)) {
      arrays_[array] = buffer(words);
      stack_words += words;
    } else {
      in_scratch[array] = std::exchange(result_.scratch_words, result_.scratch_words + words);
    }
  });
  // An entry asks for all that its callees will, so the block never moves under them.
  if (in_scratch.empty() && (source_.role != ir::Role::Entry || result_.scratch_words == 0)) return;
  Node* scratch = runtime("rel_scratch", Ty::Pointer, {number(result_.scratch_words * 8)});
  need_memory(scratch, plan_.program().functions[source_.source].name_span);
  for (const auto& [array, word] : in_scratch)
    arrays_[array] = ir_.emit(Op::Offset, Ty::Words, {scratch, number(word * 8)});
}

Node* KernelWriter::value(const Node* node) {
  return node->is_const() ? ir_.function().constant(node->type, node->number) : values_.at(node);
}

std::vector<Node*> KernelWriter::values(const std::vector<Node*>& nodes) {
  std::vector<Node*> result;
  result.reserve(nodes.size());
  for (const Node* node : nodes) result.push_back(value(node));
  return result;
}

Node* KernelWriter::runtime(std::string_view symbol, Ty type, std::vector<Node*> args) {
  args.insert(args.begin(), world_);
  Node* call = ir_.emit(Op::Runtime, type, std::move(args));
  call->symbol = symbol;
  return call;
}

Node* KernelWriter::buffer(int64_t words) {
  Node* node = stack_.emplace_back(ir_.function().make(Op::Buffer, Ty::Words));
  node->number = words;
  return node;
}

void KernelWriter::region(const ir::Region& nodes) {
  const Span outer = ir_.span();
  for (const Node* old : nodes) {
    ir_.set_span(old->span);
    // A loop's ends are noted before its body, and everything else once it has its value.
    const bool is_loop = ir::has_trait(old->op, ir::kLoop);
    if (tracing_ != Tracing::Off && is_loop) trace(*old);
    Node* result = node(*old);
    if (result != nullptr) values_[old] = result;
    if (result != nullptr && !result->is_const() && result->name.empty()) result->name = old->name;
    if (tracing_ != Tracing::Off && !is_loop) trace(*old);
    if (ir::has_trait(old->op, ir::kEnds)) break;
  }
  ir_.set_span(outer);
}

/// For an operation that is in the kernel form already.
Node* KernelWriter::copy(const Node& old) {
  Node* result = ir_.make(old.op, old.type, values(old.args));
  result->number = old.number;
  result->symbol = old.symbol;
  result->name = old.name;
  result->declared = old.range;
  if (old.target != nullptr) result->target = value(old.target);
  result = ir_.append(result);
  if (!ir::has_trait(old.op, ir::kControl)) return result;
  values_[&old] = result;
  opened_.push_back({.block = &old});
  ir_.fill(result->body, [&] { region(old.body); });
  ir_.fill(result->otherwise, [&] { region(old.otherwise); });
  opened_.pop_back();
  return result;
}

Node* KernelWriter::node(const Node& old) {
  const auto arg = [&](size_t index) { return value(old.args[index]); };
  switch (old.op) {
    case Op::FloorDiv:
    case Op::FloorMod: return write_division(ir_, old, arg(0), arg(1));
    case Op::MulOverflows: return ir_.not_zero(ir_.helper("rel_mul_overflows", Ty::I64, values(old.args)));
    case Op::For:
      // An inner loop of constant length has been counted with the loop around it.
      if (!old.args[1]->is_const() || old.args[1]->number > kLongestUnhintedLoop) {
        expect_rows(old, [&] { return ir_.binary(Op::Sub, arg(1), arg(0)); });
      }
      return copy(old);
    case Op::Load: return load(old);
    case Op::Address: return arrays_.at(old.slot.id);
    case Op::Atomic: return atomic(old);
    case Op::Bound:
    case Op::SetBound:
    case Op::Measure: return bound_operation(old);
    case Op::Store: store(old); break;
    case Op::Call: call(old); break;
    case Op::Break: leave(old); break;
    case Op::ForRows:
    case Op::ForMatches: row_loop(old); break;
    case Op::Bulk: bulk(old); break;
    case Op::FastForward: fast_forward(old); break;
    case Op::Check: fail_if(ir_.negation(arg(0)), ir::site_of(old)); break;
    case Op::Fail: fail(ir::site_of(old)); break;
    case Op::Poll: fail_if(ir_.not_zero(runtime("rel_poll", Ty::I64)), ir::site_of(old)); break;
    case Op::Output: need_memory(runtime("rel_output", Ty::I64, {arg(0)}), old.span); break;
    case Op::StartHoles: runtime("rel_truncate_holes", Ty::Void, {number(0)}); break;
    case Op::Hole: runtime("rel_hole", Ty::I64, {arg(0)}); break;
    case Op::Zeroed: {
      Node* block = runtime("rel_zeroed_scratch", Ty::Pointer, {arg(0)});
      need_memory(block, old.span);
      ir_.set(tally_, ir_.emit(Op::Offset, Ty::Words, {block, number(0)}));
      break;
    }
    default: return ir::is_kernel_form(old.op) ? copy(old) : object_operation(old);
  }
  return nullptr;
}

void KernelWriter::call(const Node& old) {
  std::vector<Node*> args = values(old.args);
  args.insert(args.begin(), world_);
  Node* status = ir_.emit(Op::Call, Ty::I32, std::move(args));
  status->callee = module_.written(*old.callee, tracing_ != Tracing::Off).function;
  const optimise::Effects effects = module_.effects.of(old);
  if (!effects.may_fail() && !effects.writes_world()) return;
  ir_.if_then(ir_.not_zero(status), [&] { propagate(status, true); })->number = ir::kRare;
}

void write_kernel_form(ir::Module& source, const StoragePlan& plan, ir::Module& target) {
  ModuleWriter writer(plan, target);
  for (const ir::Function* function : source.functions) {
    if (function->role == ir::Role::Entry) writer.written(*function, false);
  }
  target.data = std::move(source.data);
}

}  // namespace relc::lower
