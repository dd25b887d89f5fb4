// Calls, inlined or not, and the entry points through which the outside makes them.
#include <algorithm>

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

/// The parameters that are passed in one way. Those for results come last.
std::span<const Local> parameters_of(const Function& function, Passing passing) {
  const auto values = static_cast<size_t>(std::ranges::count(function.parameters, Passing::Value, &Parameter::passing));
  const std::span<const Local> all = std::span(function.locals).first(function.parameters.size());
  return passing == Passing::Value ? all.first(values) : all.subspan(values);
}

/// Of what it returns, or else of all its `Passing::Result` parameters.
int64_t result_words(const Function& function) {
  int64_t words = function.result->words;
  for (const Local& leaf : parameters_of(function, Passing::Result)) words += leaf.type->words;
  return words;
}

}  // namespace

Node* Generator::atomic(ir::Scope scope, const Action& body) {
  return ir_.nest(ir_.make(ir::Atomic{scope}), [&](Node*) { body(); });
}

Generator::Arguments Generator::evaluate_arguments(const Function& callee, Operands operands) {
  Arguments arguments{evaluate_all(operands.first(parameters_of(callee, Passing::Value).size()))};
  for (Value& value : arguments.values) {
    if (callee.changes_world() && value.array.memory.is_world()) value = copy(value);
  }
  for (const Expr* result : operands.subspan(arguments.values.size())) arguments.results.push_back(find_place(*result));
  return arguments;
}

Value Generator::evaluate(const Expr& expr, const expr::FieldFormula& formula, Node* gap) {
  const Value self = evaluate(*formula.object, gap);
  need(is_some(self.scalar, formula.object->type), expr.at, gap);
  return invoke(formula.function, {.values = {self}});
}

Value Generator::evaluate(const Expr& expr, const expr::Call& call, Node* /*gap*/) {
  const Function& callee = program_.functions[call.function];
  const Arguments arguments = evaluate_arguments(callee, call.arguments);
  admit(callee, arguments.values, Caller::Plain, expr.at, true);
  const Value result = invoke(call.function, arguments);
  check_invariants_in_test(callee);
  return result;
}

Value Generator::evaluate(const Expr& expr, const expr::Attempt& call, Node* /*gap*/) {
  const Function& callee = program_.functions[call.function];
  const Arguments arguments = evaluate_arguments(callee, call.arguments);
  Node* outer = std::exchange(quiet_, ir_.boolean(true));
  Node* ok = atomic(call.is_dry_run ? ir::Scope::Can : ir::Scope::Try, [&] {
    admit(callee, arguments.values, Caller::Trying, expr.at, !call.skips_ended_check);
    invoke(call.function, arguments);
  });
  quiet_ = outer;
  if (!call.is_dry_run) ir_.if_then(ok, [&] { check_invariants_in_test(callee); });
  return {ok};
}

void Generator::check_invariants_in_test(const Function& callee) {
  if (frame_->function->kind == FunctionKind::Test && callee.changes_world() && !in_expect_fault_) {
    invoke(program_.check_invariants);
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
    ir_.check(ir_.negation(invoke(program_.ended).scalar), site(Cause::Ended, callee.name_span, program_.ended_text));
  }
}

Value Generator::invoke(int32_t function, const Arguments& arguments) {
  const Function& callee = program_.functions[function];
  if (shared_.inline_calls && plan_.inlines(function, in_repeat_) && ir_.function().node_count() < kFunctionBudget) {
    return expand(callee, arguments);
  }
  ir::Function* target = &out_of_line(function);
  std::vector<Node*> passed;
  const auto address = [&](ir::Memory words) { return ir_.add(ir::Address{words}); };
  for (const Value& value : arguments.values) {
    const bool is_whole_local = value.array.memory.space == Space::Local && value.array.offset->is_const(0);
    passed.push_back(value.scalar != nullptr ? value.scalar
                                             : address((is_whole_local ? value : copy(value)).array.memory));
  }
  if (callee.changes_world()) passed.push_back(quiet_);
  ir::Memory result;
  if (result_words(callee) > 0) {
    result = ir_.function().add_array(result_words(callee));
    passed.push_back(address(result));
  }
  ir_.add(ir::Call{target, result, passed});
  const std::vector<View> leaves = result_views(callee, result);
  for (size_t leaf = 0; leaf < leaves.size(); ++leaf) write(arguments.results[leaf], read(leaves[leaf]));
  return callee.result->words > 0 ? read(view_of(result, callee.result)) : Value{};
}

/// The `Passing::Result` parameters, one after another in `words`.
std::vector<View> Generator::result_views(const Function& callee, ir::Memory words) {
  std::vector<View> views;
  int64_t offset = 0;
  for (const Local& leaf : parameters_of(callee, Passing::Result)) {
    views.emplace_back(view_of(words, leaf.type)).offset =
        ir_.integer(std::exchange(offset, offset + leaf.type->words));
  }
  return views;
}

/// Generates the body here. It fills the caller's own variables with its results.
Value Generator::expand(const Function& callee, const Arguments& arguments) {
  Frame frame{.function = &callee, .values = arguments.values, .variables = std::vector<View>(callee.locals.size())};
  frame.values.resize(callee.locals.size());
  size_t parameter = arguments.values.size();
  for (View result : arguments.results) {
    result.type = callee.locals[parameter].type;
    frame.variables[parameter++] = result;
  }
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
  const auto words_param = [&](std::string_view name) {
    return ir::Memory{Space::Parameter, target.add_param(Ty::Words, name)->as<ir::Param>().position};
  };
  Arguments arguments;
  for (const Local& local : parameters_of(source, Passing::Value)) {
    if (local.type->is_array()) {
      arguments.values.push_back({.array = view_of(words_param(local.name), local.type)});
      continue;
    }
    Node* param = target.add_param(type_of(local.type), local.name);
    param->range = param->declared = {local.type->low, local.type->high};
    arguments.values.push_back({param});
  }
  quiet_ = source.changes_world() ? target.add_param(Ty::Bool, "quiet") : ir_.boolean(true);
  const ir::Memory words = result_words(source) > 0 ? words_param("result") : ir::Memory{};
  arguments.results = result_views(source, words);
  const Value result = expand(source, arguments);
  if (source.result->words > 0) write(view_of(words, source.result), result);
}

/// The outside may pass any words at all, so references are looked up, and nothing is assumed of the rest.
std::vector<Value> Generator::entry_arguments(const Function& callee, View& words) {
  std::vector<Value> values;
  for (const Local& local : parameters_of(callee, Passing::Value)) {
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
  View words{.memory = {Space::Parameter, 1}, .offset = ir_.integer(0)};
  target.add_param(Ty::Words, "arguments");
  target.add_param(Ty::Words, "result");
  quiet_ = ir_.boolean(false);
  atomic(point.mode == rel::CallMode::Dry ? ir::Scope::Dry : ir::Scope::Commit, [&] {
    Arguments arguments{entry_arguments(callee, words)};
    for (const Local& leaf : parameters_of(callee, Passing::Result)) arguments.results.push_back(temporary(leaf.type));
    if (callee.owner >= 0) ir_.check(ir_.not_zero(arguments.values[0].scalar), site(Cause::None, {}));
    const auto call_once = [&] {
      admit(callee, arguments.values, Caller::Outside, {}, true);
      if (callee.kind == FunctionKind::Test) invoke(program_.check_invariants);
      return expand(callee, arguments);
    };
    if (point.mode == rel::CallMode::Repeat) {
      Node* iterations = ir_.load(Ty::I64, words.memory, words.offset, nullptr);
      ir_.set_span(callee.name_span);
      in_repeat_ = true;
      ir_.repeat(iterations, [&] { call_once(); });
      return;
    }
    const Value result = call_once();
    if (point.mode != rel::CallMode::Commit) return;
    int64_t offset = 0;
    const auto give = [&](const Value& value, const Type* type) {
      each_index(type->words, [&](Node* index) {
        ir_.store({Space::Parameter, 2}, ir_.binary(Op::Add, index, offset), nullptr,
                  outgoing_word(value, type, index));
      });
      offset += type->words;
    };
    give(result, callee.result);
    for (const View& leaf : arguments.results) give(read(leaf), leaf.type);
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
