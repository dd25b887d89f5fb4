// Functions, calls and the dispatch on operations.
#include "compiler/lower/functions.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/ir/print.h"
#include "compiler/ir/walk.h"
#include "compiler/lower/division.h"
#include "compiler/lower/lowerer.h"

namespace relc::lower {
namespace {

/// Arrays past these sizes, in words, go in the world's scratch block, so that rules run on a small stack.
constexpr int64_t kLargestStackArray = 128;
constexpr int64_t kMostStackWords = 512;  // With those of its callees.
constexpr int64_t kLongestUnhintedLoop = 256;

/// Whether the host's rounding or flush-to-zero mode could change its result.
bool computes_with_floats(const Node& node) {
  if (node.is<ir::IntrinsicCall>()) {
    const Intrinsic callee = node.as<ir::IntrinsicCall>().callee;
    if (callee >= Intrinsic::BigSum && callee <= Intrinsic::BigApply) return true;
  }
  const bool only_moves_bits =
      node.op == Op::Select || node.op == Op::Neg || node.op == Op::FloatBits || node.op == Op::BitsToFloat;
  const auto is_float = [](const Node* value) { return value->type == Ty::F32; };
  return ir::has_trait(node.op, ir::kPure) && !only_moves_bits &&
         (is_float(&node) || std::ranges::any_of(node.operands(), is_float));
}

}  // namespace

ModuleLowerer::ModuleLowerer(const ir::Module& source, const StoragePlan& storage, Options chosen, ir::Module& module)
    : plan(storage), options(chosen), effects(storage), undo(storage, effects, chosen.tracks_changes), target(module) {
  target.is_large = source.is_large;
  for (const ir::Function* function : source.functions) {
    ir::each_node(function->body, [&](const Node* node) {
      if (node->op == Op::Axis || node->op == Op::Peak) searched_.insert(node->memory);
    });
  }
}

ir::Function& ModuleLowerer::start(const ir::Function& like, std::string name, ir::Role role) {
  ir::Function& function = target.storage.emplace_back();
  function.name = std::move(name);
  function.role = role;
  function.source = like.source;
  function.mode = like.mode;
  function.is_cold = like.is_cold && role != ir::Role::Kernel;
  function.is_thrifty = like.is_thrifty;
  return function;
}

ir::Function& ModuleLowerer::finish_kernel(ir::Function& kernel, const KernelInputs& inputs, std::string_view caller) {
  // The text does not say how wide the elements of a local array are.
  const std::string widths = join(inputs.arrays, ",", [](ir::Memory array) { return concat(array.field); });
  const auto [known, is_new] = kernels_.emplace(widths + ir::print(kernel, plan.program()), &kernel);
  if (is_new) {
    kernel.name = concat("bulk", kernels_.size(), "_", caller);
    finish(kernel);
  }
  return *known->second;
}

const Lowered& ModuleLowerer::lowered(const ir::Function& source, bool traced) {
  Lowered& known = lowered_[{&source, traced}];
  if (known.function != nullptr) return known;
  ir::Function& function = start(source, traced ? "traced_" + source.name : source.name, source.role);
  function.is_cold |= traced && target.is_large;
  known = FunctionLowerer(*this, source, function, traced).write();
  finish(function);
  if (source.role == ir::Role::Entry && known.uses_floats) guard_floats(known);
  return known;
}

/// Puts a new entry around the old one, which sets the float modes and restores the host's.
void ModuleLowerer::guard_floats(Lowered& entry) {
  ir::Function& inner = *entry.function;
  ir::Function& outer = start(inner, inner.name, ir::Role::Entry);
  inner.name = "exactly_" + inner.name;
  inner.role = ir::Role::Internal;
  for (const Node* param : inner.params) outer.add_param(param->type, param->name);
  ir::Builder ir(outer, outer.body);
  Node* host = ir.intrinsic(Intrinsic::EnterFloats, {outer.params[0]});
  Node* status = ir.add(ir::Call{&inner, outer.params}, Ty::I32);
  ir.intrinsic(Intrinsic::LeaveFloats, {outer.params[0], host});
  ir.add(ir::Return{status});
  finish(outer);
  entry.function = &outer;
}

FunctionLowerer::FunctionLowerer(ModuleLowerer& module, const ir::Function& source, ir::Function& target, bool traced)
    : module_(module),
      plan_(module.plan),
      source_(source),
      ir_(target, target.body),
      undo_(module.undo.of(source)),
      tracing_(traced ? Tracing::Callee : Tracing::Off),
      result_{&target} {}

Lowered FunctionLowerer::write() {
  ir::Function& target = ir_.function();
  for (const Node* param : source_.params) values_[param] = target.add_param(param->type, param->name);
  world_ = target.params[0];
  if (source_.role != ir::Role::Entry && !(undo_.journaled.empty() && undo_.saved_columns.empty()))
    is_asked_ = target.add_param(Ty::Bool, "journals");
  ir::each_node(source_.body, [&](const Node* old) {
    result_.uses_floats |= computes_with_floats(*old);
    if (old->op != Op::Call) return;
    const Lowered& callee = module_.lowered(*old->as<ir::Call>().callee, false);
    result_.uses_floats |= callee.uses_floats;
    result_.scratch_words = std::max(result_.scratch_words, callee.scratch_words);
    result_.stack_words = std::max(result_.stack_words, callee.stack_words);
    first_list_ = std::max(first_list_, callee.lists);
  });
  result_.lists = first_list_ + source_.lists;
  if (source_.role == ir::Role::Entry) enter();
  allocate_arrays();
  region(source_.body);
  if (!ir::ends(target.body)) ir_.add(ir::Return{target.constant(Ty::I32, 0)});
  target.body.insert(target.body.begin(), stack_.begin(), stack_.end());
  return result_;
}

void FunctionLowerer::enter() {
  const bool changes = plan_.program().functions[source_.source].changes_world();
  const bool commits = changes && source_.mode != rel::CallMode::Dry;
  if (module_.options.lowers_interrupt) runtime(Intrinsic::SetInterrupt, {number(0)});
  if (commits) runtime(Intrinsic::Enter);
  if (changes && plan_.remembers_ended())
    goes_on_ = ir_.not_zero(runtime(Intrinsic::GoesOn, {number(commits ? 1 : 0)}));
}

void FunctionLowerer::allocate_arrays() {
  std::map<int32_t, int64_t> in_scratch;
  int64_t& stack_words = result_.stack_words;
  ir::each_node(source_.body, [&](const Node* old) {
    if (old->op == Op::Zeroed && tally_ == nullptr) tally_ = ir_.variable(Ty::Words, nullptr, "tally");
    const int32_t array = old->memory.id;
    if (old->memory.space != Space::Local || arrays_.contains(array) || in_scratch.contains(array)) return;
    const int64_t words = (source_.arrays[array] * rel::size_of(ir::storage_of(old->memory)) + 7) / 8;
    if (words == 1 || (words <= kLargestStackArray && stack_words + words <= kMostStackWords)) {
      arrays_[array] = buffer(words);
      stack_words += words;
    } else {
      in_scratch[array] = std::exchange(result_.scratch_words, result_.scratch_words + words);
    }
  });
  // An entry asks for all that its callees will, so the block never moves under them.
  if (in_scratch.empty() && (source_.role != ir::Role::Entry || result_.scratch_words == 0)) return;
  Node* scratch = runtime(Intrinsic::Scratch, {number(result_.scratch_words * 8)});
  need_memory(scratch, plan_.program().functions[source_.source].name_span);
  for (const auto& [array, word] : in_scratch)
    arrays_[array] = ir_.add(ir::Offset{scratch, number(word * 8)}, Ty::Words);
}

Node* FunctionLowerer::value(const Node* node) {
  return node->is_const() ? ir_.function().constant(node->type, node->constant()) : values_.at(node);
}

std::vector<Node*> FunctionLowerer::values(ir::OperandList nodes) {
  std::vector<Node*> result;
  result.reserve(nodes.size());
  for (const Node* node : nodes) result.push_back(value(node));
  return result;
}

Node* FunctionLowerer::runtime(Intrinsic callee, std::vector<Node*> arguments) {
  arguments.insert(arguments.begin(), world_);
  return ir_.intrinsic(callee, arguments);
}

Node* FunctionLowerer::buffer(int64_t words) {
  return stack_.emplace_back(ir_.function().make(Op::Buffer, Ty::Words, ir::Buffer{words}));
}

Node* FunctionLowerer::shared_buffer(BufferUse use, int64_t number, int64_t words) {
  Node*& known = shared_buffers_[{use, number}];
  if (known == nullptr) known = buffer(words);
  known->assign(ir::Buffer{std::max(words, known->as<ir::Buffer>().words)});
  return known;
}

void FunctionLowerer::region(const ir::Region& nodes) {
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

/// For an operation that is in the lowered IR already.
Node* FunctionLowerer::copy(const Node& old) {
  Node* result = ir_.make_like(old, old.type);
  for (Node*& operand : result->operands()) operand = value(operand);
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

Node* FunctionLowerer::node(const Node& old) {
  switch (old.op) {
    case RELC_ARITHMETIC_OPS:
    case RELC_MACHINE_OPS:
    case Op::Var:
    case Op::Get:
    case Op::Set:
    case Op::If:
    case Op::Block: return copy(old);
    case Op::FloorDiv:
    case Op::FloorMod: {
      const auto [left, right, is_natural] = old.as<ir::Division>();
      return write_division(ir_, old.op, {value(left), value(right), is_natural});
    }
    case Op::MulOverflows:
      return ir_.not_zero(ir_.intrinsic(Intrinsic::MulOverflows, {value(old.left()), value(old.right())}));
    case Op::For: {
      // An inner loop of constant length has been counted with the loop around it.
      const auto loop = old.as<ir::For>();
      if (!loop.end->is_const() || loop.end->constant() > kLongestUnhintedLoop) {
        expect_rows(old, [&] { return ir_.binary(Op::Sub, value(loop.end), value(loop.first)); });
      }
      return copy(old);
    }
    case Op::Load: return load(old);
    case Op::Address: return address(old.as<ir::Address>());
    case Op::Service: return runtime(old.as<ir::IntrinsicCall>().callee, values(old.as<ir::IntrinsicCall>().arguments));
    case Op::Atomic: return atomic(old);
    case Op::Row: return row_of(old);
    case Op::IsLive: return table_column(old.table(), rel::kLiveColumn, value(old.as<ir::IsLive>().row));
    case Op::IdOf: return id_of(old);
    case Op::TypeOf: return runtime(Intrinsic::TypeOf, {value(old.as<ir::TypeOf>().id)});
    case Op::Find: return find(old.as<ir::Find>());
    case Op::Count: return runtime(Intrinsic::Count, {number(old.table())});
    case Op::Extent: return runtime(Intrinsic::Rows, {number(old.table())});
    case Op::Spawn:
    case Op::Insert: return new_row(old);
    case Op::Erase: erase(old); break;
    case Op::EraseAny: need_memory(runtime(Intrinsic::EraseId, {value(old.as<ir::EraseAny>().id)}), old.span); break;
    case Op::Bound: return bound(old.as<ir::Bound>());
    case Op::SetBound:
      if (const auto set = old.as<ir::SetBound>(); tracing_ == Tracing::Off) {
        runtime(Intrinsic::SetBound, {bound_column(set.field, set.element), value(set.bound)});
      }
      break;
    case Op::Measure:
      if (tracing_ == Tracing::Off) {
        const auto measure = [&] {
          runtime(Intrinsic::MeasureBound, {bound_column(old.memory, old.as<ir::Measure>().element)});
        };
        lane_ == nullptr ? measure() : static_cast<void>(ir_.if_then(ir_.test(Op::Eq, lane_, int64_t{0}), measure));
      }
      break;
    case RELC_SHORTCUT_OPS: return shortcut(old);
    case Op::Store: store(old); break;
    case Op::Call: call(old); break;
    case Op::Break: leave(old); break;
    case Op::ForRows:
    case Op::ForMatches: row_loop(old); break;
    case Op::Bulk: bulk(old); break;
    case Op::FastForward: fast_forward(old); break;
    case Op::Check: fail_if(ir_.negation(value(ir::condition_of(old))), old.site()); break;
    case Op::Fail: fail(old.site()); break;
    case Op::Poll: fail_if(ir_.not_zero(runtime(Intrinsic::Poll)), old.site()); break;
    case Op::Output: need_memory(runtime(Intrinsic::Output, {value(old.as<ir::Output>().word)}), old.span); break;
    case Op::StartHoles: runtime(Intrinsic::TruncateHoles, {number(0)}); break;
    case Op::Hole: runtime(Intrinsic::Hole, {value(old.as<ir::Hole>().word)}); break;
    case Op::Zeroed: {
      Node* block = runtime(Intrinsic::ZeroedScratch, {value(old.as<ir::Zeroed>().words)});
      need_memory(block, old.span);
      ir_.set(tally_, ir_.add(ir::Offset{block, number(0)}, Ty::Words));
      break;
    }
    case Op::TotalSoFar: break;  // It stands in no region.
  }
  return nullptr;
}

void FunctionLowerer::call(const Node& old) {
  const auto call = old.as<ir::Call>();
  std::vector<Node*> arguments = values(call.arguments);
  arguments.insert(arguments.begin(), world_);
  ir::Function* callee = module_.lowered(*call.callee, tracing_ != Tracing::Off).function;
  if (arguments.size() < callee->params.size()) arguments.push_back(is_needed(undo_.need_of(old)));
  Node* status = ir_.add(ir::Call{callee, arguments}, Ty::I32);
  const optimise::Effects effects = module_.effects.of(old);
  if (!effects.may_fail() && !effects.writes_world()) return;
  ir_.if_rarely(ir_.not_zero(status), [&] { propagate(status, true); });
}

void lower_functions(ir::Module& source, const StoragePlan& plan, Options options, ir::Module& target) {
  ModuleLowerer writer(source, plan, options, target);
  for (const ir::Function* function : source.functions) {
    if (function->role == ir::Role::Entry) writer.lowered(*function, false);
  }
  target.data = std::move(source.data);
}

}  // namespace relc::lower
