// Calls, inlined or not, and the entry points through which the outside makes them.
#include "compiler/base/text.h"
#include "compiler/generate/generate.h"
#include "compiler/generate/generator.h"

namespace relc::generate {
namespace {

/// Past so many nodes, a function inlines nothing more.
constexpr int32_t kFunctionBudget = 12000;

std::string name_for(const Program& program, int32_t function, std::string_view prefix) {
  const Function& source = program.functions[function];
  const bool is_named = source.kind <= FunctionKind::Action && source.owner < 0;
  if (is_named) return concat(prefix, "_", source.name);
  // A number straight after the prefix keeps these apart from every name above.
  if (source.owner >= 0) return concat(prefix, function, "_", source.name);
  return concat(prefix, function, source.kind == FunctionKind::Test ? "_test" : "_internal");
}

}  // namespace

Node* Generator::atomic(ir::Scope scope, const Action& body) {
  Node* node = ir_.make(Op::Atomic, Ty::Bool);
  node->scope = scope;
  return ir_.nest(node, [&](Node*) { body(); });
}

std::vector<Value> Generator::arguments(const Expr& expr) {
  std::vector<Value> values = evaluate_all(expr.operands);
  if (!program_.functions[expr.index].changes_world()) return values;
  for (Value& value : values) {
    if (value.array.slot.is_world()) value = copy(value);
  }
  return values;
}

Value Generator::call(const Expr& expr, Node* gap) {
  const Function& callee = program_.functions[expr.index];
  if (expr.kind == ExprKind::FieldFormula) {
    const Value self = evaluate(*expr.operands[0], gap);
    need(is_some(self.scalar, expr.operands[0]->type), expr.at, gap);
    return invoke(expr.index, {self});
  }
  const std::vector<Value> values = arguments(expr);
  admit(callee, values, Caller::Plain, expr.at, true);
  const Value result = invoke(expr.index, values);
  check_invariants_in_test(callee);
  return result;
}

Value Generator::attempt(const Expr& expr) {
  const Function& callee = program_.functions[expr.index];
  const std::vector<Value> values = arguments(expr);
  Node* outer = std::exchange(quiet_, ir_.boolean(true));
  Node* ok = atomic(expr.kind == ExprKind::Try ? ir::Scope::Try : ir::Scope::Can, [&] {
    admit(callee, values, Caller::Trying, expr.at, !expr.skips_ended_check);
    invoke(expr.index, values);
  });
  quiet_ = outer;
  if (expr.kind == ExprKind::Try) ir_.if_then(ok, [&] { check_invariants_in_test(callee); });
  return {ok};
}

void Generator::check_invariants_in_test(const Function& callee) {
  if (frame_->function->kind == FunctionKind::Test && callee.changes_world() && !in_expect_fault_) {
    invoke(program_.check_invariants, {});
  }
}

/// Checks the arguments, and for an action that the game goes on.
void Generator::admit(const Function& callee, const std::vector<Value>& values, Caller caller, Span at,
                      bool check_ended) {
  for (size_t index = 0; index < values.size(); ++index) {
    const Parameter& parameter = callee.parameters[index];
    const Type* type = callee.locals[index].type;
    const bool refuses = caller != Caller::Plain && parameter.refusal >= 0;
    const Cause fault = type->is(TypeKind::Reference) ? Cause::None : Cause::OutOfRange;
    const rel::Site failure = refuses ? site(Cause::BadArgument, callee.name_span, parameter.refusal) : site(fault, at);
    if (!parameter.takes_none) ir_.check(is_some(values[index].scalar, type), failure);
    check_range(values[index], type, failure, caller == Caller::Outside);
  }
  if (callee.kind == FunctionKind::Action && check_ended) {
    ir_.check(ir_.negation(invoke(program_.ended, {}).scalar),
              site(Cause::Ended, callee.name_span, program_.ended_text));
  }
}

Value Generator::invoke(int32_t function, const std::vector<Value>& values) {
  const Function& callee = program_.functions[function];
  if (shared_.inline_calls && plan_.inlines(function, in_repeat_) && ir_.function().node_count() < kFunctionBudget) {
    return expand(callee, values);
  }
  Node* node = ir_.make(Op::Call, Ty::Void);
  node->callee = &out_of_line(function);
  const auto address = [&](const Place& place) { return ir_.emit(Op::Address, Ty::Words, place.slot); };
  for (const Value& value : values) {
    const bool in_place = value.array.slot.space == Space::Local && value.array.offset->is_const(0);
    node->args.push_back(value.scalar != nullptr ? value.scalar : address((in_place ? value : copy(value)).array));
  }
  if (callee.changes_world()) node->args.push_back(quiet_);
  if (callee.result->words == 0) {
    ir_.append(node);
    return {};
  }
  const Place result = place_in(ir_.function().add_array(callee.result->words), callee.result);
  node->args.push_back(address(result));
  node->slot = result.slot;
  ir_.append(node);
  return read(result);
}

Value Generator::expand(const Function& callee, const std::vector<Value>& values) {
  Frame frame{.function = &callee, .values = values, .places = std::vector<Place>(callee.locals.size())};
  frame.values.resize(callee.locals.size());
  if (callee.result->words > 0) frame.result = temporary(callee.result, callee.name);
  Frame* outer = std::exchange(frame_, &frame);
  const bool was_in_aggregate = std::exchange(in_aggregate_, false);
  ir_.block([&](Node* done) {
    done->name = "return";
    frame.done = done;
    block(callee.body);
  });
  in_aggregate_ = was_in_aggregate;
  frame_ = outer;
  return callee.result->words > 0 ? read(frame.result) : Value{};
}

ir::Function& Generator::out_of_line(int32_t function) {
  ir::Function*& known = shared_.out_of_line[function];
  if (known == nullptr) {
    known = &shared_.module.storage.emplace_back();
    Generator(shared_, *known).define(function);
    shared_.module.functions.push_back(known);
  }
  return *known;
}

/// It takes the world, the checked arguments, whether refusals are quiet, and where to put the result.
void Generator::define(int32_t function) {
  const Function& source = program_.functions[function];
  ir::Function& target = ir_.function();
  target.name = name_for(program_, function, "run");
  target.source = function;
  target.add_param(Ty::World, "world");
  const auto words_param = [&](std::string_view name, const Type* type) {
    return place_in({Space::Parameter, static_cast<int32_t>(target.add_param(Ty::Words, name)->number)}, type);
  };
  std::vector<Value> values;
  for (const Local& local : std::span(source.locals).first(source.parameters.size())) {
    if (local.type->is_array()) {
      values.push_back({.array = words_param(local.name, local.type)});
      continue;
    }
    Node* param = target.add_param(type_of(local.type), local.name);
    param->range = param->declared = {local.type->low, local.type->high};
    values.push_back({param});
  }
  quiet_ = source.changes_world() ? target.add_param(Ty::Bool, "quiet") : ir_.boolean(true);
  const Value result = expand(source, values);
  if (source.result->words > 0) write(words_param("result", source.result), result);
}

/// The outside may pass any words at all, so references are looked up, and nothing is assumed of the rest.
std::vector<Value> Generator::entry_arguments(const Function& callee, Place& words) {
  std::vector<Value> values;
  for (const Local& local : std::span(callee.locals).first(callee.parameters.size())) {
    const Type* scalar_type = local.type->innermost();
    words.type = local.type;
    Value& value = values.emplace_back(build(local.type, [&](Node* index) {
      Node* word = load(words, index);
      if (!local.type->is_array()) word->name = local.name;
      return scalar_type->is(TypeKind::Reference) ? validated(word, scalar_type->declaration) : word;
    }));
    if (!scalar_type->is(TypeKind::Reference)) value.array.range = {};
    words.offset = ir_.binary(Op::Add, words.offset, local.type->words);
  }
  return values;
}

void Generator::entry(ir::EntryPoint point) {
  constexpr std::string_view kPrefixes[] = {"do", "check", "repeat"};
  const Function& callee = program_.functions[point.function];
  ir::Function& target = ir_.function();
  target.name =
      name_for(program_, point.function, callee.changes_world() ? kPrefixes[static_cast<int>(point.mode)] : "get");
  target.role = ir::Role::Entry;
  target.source = point.function;
  target.mode = point.mode;
  target.add_param(Ty::World, "world");
  Place words{.slot = {Space::Parameter, 1}, .offset = ir_.integer(0)};
  target.add_param(Ty::Words, "arguments");
  target.add_param(Ty::Words, "result");
  quiet_ = ir_.boolean(false);
  atomic(point.mode == rel::CallMode::Dry ? ir::Scope::Dry : ir::Scope::Commit, [&] {
    const std::vector<Value> values = entry_arguments(callee, words);
    if (callee.owner >= 0) ir_.check(ir_.not_zero(values[0].scalar), site(Cause::None, {}));
    const auto call_once = [&] {
      admit(callee, values, Caller::Outside, {}, true);
      if (callee.kind == FunctionKind::Test) invoke(program_.check_invariants, {});
      return expand(callee, values);
    };
    if (point.mode == rel::CallMode::Repeat) {
      Node* turns = ir_.load(Ty::I64, words.slot, words.offset, nullptr);
      ir_.set_span(callee.name_span);
      in_repeat_ = true;
      ir_.count(ir_.integer(0), turns, [&](Node*) { call_once(); })->number = ir::kRepeat;
      return;
    }
    const Value result = call_once();
    if (point.mode != rel::CallMode::Commit) return;
    each_index(callee.result->words, [&](Node* index) {
      ir_.store({Space::Parameter, 2}, index, nullptr, outgoing_word(result, callee.result, index));
    });
  });
}

void generate(const StoragePlan& plan, const std::vector<ir::EntryPoint>& entries, bool inline_calls,
              ir::Module& module) {
  ModuleGenerator shared{.plan = plan, .inline_calls = inline_calls, .module = module};
  for (const ir::EntryPoint point : entries) {
    ir::Function& function = module.storage.emplace_back();
    Generator(shared, function).entry(point);
    module.functions.push_back(&function);
  }
}

}  // namespace relc::generate
