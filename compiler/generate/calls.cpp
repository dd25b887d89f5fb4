// Calls, inlined or not, and the entry points through which the outside makes them.
#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/generate/generate.h"
#include "compiler/generate/generator.h"
#include "runtime/table/distance.h"

namespace relc::generate {
namespace {

/// Past so many nodes, a function inlines nothing more.
constexpr int32_t kFunctionBudget = 12000;
constexpr int32_t kMoveBudget = 40000;
/// A function gets a copy for each long array of the world that it is given, up to so many.
constexpr size_t kMostCopies = 8;
constexpr int64_t kLongestCopiedArgument = 16;

/// A copy of a function is not in line for the name of the original, nor is one of the standard library's helpers.
std::string name_for(const Program& program, int32_t function, std::string_view prefix) {
  const Function& source = program.functions[function];
  if (source.kind > FunctionKind::Action)
    return concat(prefix, function, source.kind == FunctionKind::Test ? "_test" : "_internal");
  std::string name = source.name;
  std::ranges::replace_if(name, [](char c) { return !rel::is_name_part(c); }, '_');
  // A number straight after the prefix keeps these apart from every plain name.
  const bool is_plain = source.owner < 0 && source.copy_of < 0 && name == source.name;
  return is_plain ? concat(prefix, "_", name) : concat(prefix, function, "_", name);
}

/// Whether a function that is not inlined gives the parameter's last value back beside its result.
bool is_returned(const Function& function, size_t parameter) {
  return function.parameters[parameter].passing != Passing::Value && function.locals[parameter].type->is_scalar();
}

/// Of what it returns, or else of all its `Passing::Result` parameters.
int64_t result_words(const Function& function) {
  int64_t words = function.result->words;
  for (size_t parameter = 0; parameter < function.parameters.size(); ++parameter)
    words += is_returned(function, parameter) ? 1 : 0;
  return words;
}

}  // namespace

Node* Generator::atomic(ir::Scope scope, const Action& body) {
  return ir_.nest(ir_.make(ir::Atomic{scope}), [&](Node*) { body(); });
}

Generator::Arguments Generator::evaluate_arguments(const Function& callee, Operands operands) {
  Exprs values(operands.begin(), operands.end());
  for (size_t i = 0; i < values.size(); ++i) {
    if (callee.parameters[i].passing != Passing::Value) values[i] = nullptr;
  }
  Arguments arguments = evaluate_all(values);
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == nullptr) {
      arguments[i].array = find_place(*operands[i]);
    } else if (callee.changes_world() && arguments[i].array.memory.is_world()) {
      arguments[i] = copy(arguments[i]);
    }
  }
  return arguments;
}

Value Generator::evaluate(const Expr& expr, const expr::FieldFormula& formula, Node* gap) {
  const Value self = evaluate(*formula.object, gap);
  need(is_some(self.scalar, formula.object->type), expr.at, gap);
  return invoke(formula.function, {self});
}

Value Generator::evaluate(const Expr& expr, const expr::Call& call, Node* /*gap*/) {
  const Function& callee = program_.functions[call.function];
  const Arguments arguments = evaluate_arguments(callee, call.arguments);
  admit(callee, arguments, Caller::Plain, expr.at, true);
  return invoke(call.function, arguments);
}

Value Generator::evaluate(const Expr& expr, const expr::Attempt& call, Node* /*gap*/) {
  const Function& callee = program_.functions[call.function];
  const Arguments arguments = evaluate_arguments(callee, call.arguments);
  Node* outer = std::exchange(quiet_, ir_.boolean(true));
  const bool is_move =
      call.is_dry_run && callee.kind == FunctionKind::Action && (in_aggregate_ || !frame_->loops.empty());
  const bool was_trying_move = std::exchange(is_trying_move_, is_move);
  Node* ok = atomic(call.is_dry_run ? ir::Scope::Can : ir::Scope::Try, [&] {
    admit(callee, arguments, Caller::Trying, expr.at, !call.skips_ended_check);
    // Only guards that are in sight can be hoisted out of the loop.
    is_move&& shared_.inline_calls&& ir_.function().node_count() < kMoveBudget ? expand(callee, arguments)
                                                                               : invoke(call.function, arguments);
  });
  is_trying_move_ = was_trying_move;
  quiet_ = outer;
  return {ok};
}

/// Checks the arguments, and for an action that the game goes on.
void Generator::admit(const Function& callee, const std::vector<Value>& values, Caller caller, Span at,
                      bool check_ended) {
  for (size_t index = 0; index < values.size(); ++index) {
    const Parameter& parameter = callee.parameters[index];
    const Type* type = callee.locals[index].type;
    if (parameter.passing == Passing::Result) continue;
    const Value value = parameter.passing == Passing::Value ? values[index] : read(values[index].array);
    const bool refuses = caller != Caller::Plain && parameter.refusal >= 0;
    const Cause fault = type->is(TypeKind::Reference) ? Cause::None : Cause::OutOfRange;
    const rel::Site failure = refuses ? site(Cause::BadArgument, callee.name_span, parameter.refusal) : site(fault, at);
    if (!parameter.takes_none) ir_.check(is_some(value.scalar, type), failure);
    check_range(value, type, failure, caller == Caller::Outside);
  }
  if (callee.kind == FunctionKind::Action && check_ended) {
    const auto check = [&] {
      ir_.check(ir_.negation(invoke(program_.ended).scalar), site(Cause::Ended, callee.name_span, program_.ended_text));
    };
    if (caller != Caller::Outside || in_repeat_ || !plan_.remembers_ended() || !shared_.inline_calls) return check();
    ir_.if_then(ir_.negation(ir_.add(Op::GoesOn, ir::NoOperands{}, Ty::Bool)), check);
  }
}

Value Generator::invoke(int32_t function, const Arguments& arguments) {
  if (shared_.inline_calls && function == plan_.inlining().standard_length()) return standard_length(arguments);
  const bool is_move = is_trying_move_ && frame_->function->is_wrapper && program_.functions[function].copy_of >= 0;
  const int32_t budget = is_trying_move_ ? kMoveBudget : kFunctionBudget;
  const bool is_inlined = shared_.inline_calls && (is_move || plan_.inlining().inlines(function, in_repeat_)) &&
                          ir_.function().node_count() < budget;
  return is_inlined ? expand(program_.functions[function], arguments) : call_out_of_line(function, arguments);
}

/// As one operation, the planner can see that it bounds each element.
Value Generator::standard_length(const Arguments& arguments) {
  std::vector<Node*> elements;
  Node* are_short = ir_.boolean(true);
  for (int64_t axis = 0; axis < 3; ++axis) {
    Node* element = elements.emplace_back(word_at(arguments[0], ir_.integer(axis)));
    are_short =
        ir_.binary(Op::And, are_short, ir_.within(element, {-rel::kLongestQuickElement, rel::kLongestQuickElement}));
  }
  Node* length = ir_.variable(Ty::I64);
  const auto as_written = [&] {
    const View vector = temporary(arguments[0].array.type);
    for (int64_t axis = 0; axis < 3; ++axis) store(vector, ir_.integer(axis), elements[axis]);
    ir_.set(length, call_out_of_line(plan_.inlining().standard_length(), {{.array = vector}}).scalar);
  };
  ir_.if_else(
      ir_.negation(are_short), as_written, [&] { ir_.set(length, ir_.intrinsic(Intrinsic::FixedLength, elements)); },
      ir::kRarely);
  return {ir_.get(length)};
}

Value Generator::call_out_of_line(int32_t function, Arguments arguments) {
  const Function& callee = program_.functions[function];
  auto& copies = shared_.out_of_line[function];
  std::vector<ir::Memory> arrays;
  std::vector<Node*> passed;
  std::vector<Node*> rows;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Passing passing = callee.parameters[i].passing;
    Value& value = arguments[i];
    if (callee.locals[i].type->is_scalar()) {
      if (passing != Passing::Result)
        passed.push_back(passing == Passing::Value ? value.scalar : read(value.array).scalar);
      continue;
    }
    const bool is_worth_a_copy = value.array.type->words > kLongestCopiedArgument && copies.size() < kMostCopies;
    if (passing == Passing::Value && !value.array.memory.is_words() &&
        !(value.array.memory.is_world() && is_worth_a_copy)) {
      value.array.range =
          value.array.range.meet({callee.locals[i].type->innermost()->low, callee.locals[i].type->innermost()->high});
      if (value.array.filler != nullptr)
        value.array.range = {callee.locals[i].type->innermost()->low, callee.locals[i].type->innermost()->high};
      value = copy(value);
    }
    const View& view = value.array;
    if (view.memory.is_world()) {
      arrays.push_back(view.memory);
      passed.push_back(view.offset);
      if (view.row != nullptr) rows.push_back(view.row);
      continue;
    }
    const ir::Lending lending = passing == Passing::Value    ? ir::Lending::Reads
                                : passing == Passing::Result ? ir::Lending::Fills
                                                             : ir::Lending::Changes;
    arrays.push_back(
        ir::array_memory(Space::Parameter, static_cast<int32_t>(passed.size()) + 1, ir::storage_of(view.memory)));
    passed.push_back(ir_.add(ir::Address{view.memory, view.offset, lending}));
  }
  passed.insert(passed.end(), rows.begin(), rows.end());
  if (callee.changes_world()) passed.push_back(quiet_);
  View results;
  if (result_words(callee) > 0) {
    results = view_of(ir_.function().add_array(result_words(callee)), callee.result);
    passed.push_back(ir_.add(ir::Address{results.memory, results.offset, ir::Lending::Fills}));
  }
  if (!copies.contains(arrays)) {
    ir::Function& made = shared_.module.storage.emplace_back();
    made.name = name_for(program_, function, copies.empty() ? "run" : concat("copy", copies.size(), "of"));
    Generator(shared_, made).define(function, arrays);
    shared_.module.functions.push_back(copies[arrays] = &made);
  }
  ir_.add(ir::Call{copies[arrays], passed});
  int64_t next = callee.result->words;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (is_returned(callee, i))
      write(arguments[i].array, {load(view_of(results.memory, callee.locals[i].type), ir_.integer(next++))});
  }
  return callee.result->words > 0 ? read(results) : Value{};
}

/// Generates the body here. It works on the caller's own places.
Value Generator::expand(const Function& callee, const Arguments& arguments) {
  Frame frame{.function = &callee, .values = arguments, .variables = std::vector<View>(callee.locals.size())};
  frame.values.resize(callee.locals.size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (callee.parameters[i].passing == Passing::Value) continue;
    frame.variables[i] = arguments[i].array;
    frame.variables[i].type = callee.locals[i].type;
    frame.variables[i].is_mutable = true;
    frame.variables[i].object = nullptr;  // Its row stays where it is.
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

/// It takes the world, the checked arguments, their rows, whether refusals are quiet, and where to put the result. An
/// array is its address, or if it is in the world, its offset.
void Generator::define(int32_t function, const std::vector<ir::Memory>& arrays) {
  const Function& source = program_.functions[function];
  ir::Function& target = ir_.function();
  target.source = function;
  target.add_param(Ty::World, "world");
  const auto add_param = [&](Ty type, std::string_view name, ir::Range range) {
    Node* param = target.add_param(type, name);
    param->range = param->declared = range;
    return param;
  };
  Arguments arguments(source.parameters.size());
  auto next_array = arrays.begin();
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Local& local = source.locals[i];
    const Passing passing = source.parameters[i].passing;
    View& view = arguments[i].array;
    if (local.type->is_array()) {
      view = view_of(*next_array++, local.type);
      view.memory.is_world() ? view.offset = add_param(Ty::I64, local.name, {0, INT32_MAX})
                             : target.add_param(Ty::Words, local.name);
      continue;
    }
    if (passing != Passing::Value) view = temporary(local.type, local.name);
    if (passing != Passing::Result)
      arguments[i].scalar = add_param(type_of(local.type), local.name, {local.type->low, local.type->high});
    if (passing == Passing::InOut) write(view, {std::exchange(arguments[i].scalar, nullptr)});
  }
  for (Value& argument : arguments) {
    if (argument.array.memory.space == Space::Field) argument.array.row = add_param(Ty::I64, "row", {0, INT32_MAX});
  }
  quiet_ = source.changes_world() ? target.add_param(Ty::Bool, "quiet") : ir_.boolean(true);
  ir::Memory words;
  if (result_words(source) > 0)
    words = {Space::Parameter, target.add_param(Ty::Words, "result")->as<ir::Param>().position};
  const Value result = expand(source, arguments);
  if (source.result->words > 0) write(view_of(words, source.result), result);
  int64_t next = source.result->words;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (is_returned(source, i))
      store(view_of(words, source.locals[i].type), ir_.integer(next++), read(arguments[i].array).scalar);
  }
}

/// The outside may pass any words at all, so references are looked up, and nothing is assumed of the rest.
Generator::Arguments Generator::entry_arguments(const Function& callee, View& words) {
  Arguments values;
  for (size_t i = 0; i < callee.parameters.size(); ++i) {
    const Local& local = callee.locals[i];
    const Type* scalar_type = local.type->innermost();
    if (callee.parameters[i].passing == Passing::Result) {
      // A list leaves some of its items unwritten.
      write(values.emplace_back(Value{.array = temporary(local.type)}).array,
            {literal(local.type, local.type->zero())});
      continue;
    }
    words.type = local.type;
    const auto word_at = [&](Node* index) {
      if (callee.kind == FunctionKind::Action && scalar_type->is(TypeKind::Bool))
        ir_.check(ir_.within(ir_.load(Ty::I64, words.memory, words.offset, nullptr), {0, 1}),
                  site(Cause::OutOfRange, {}));
      Node* word = load(words, index);
      if (!local.type->is_array()) word->name = local.name;
      return scalar_type->is(TypeKind::Reference) ? validated(word, scalar_type->declaration) : word;
    };
    if (local.type->is_array()) {
      const View view =
          local_array(local.type, scalar_type->is(TypeKind::Reference) ? ir::Range{0, ir::kMaxInt} : ir::Range{});
      each_index(local.type->words, [&](Node* index) { store(view, index, word_at(index)); });
      values.push_back({.array = view});
    } else {
      values.push_back({word_at(ir_.integer(0))});
    }
    words.offset = ir_.binary(Op::Add, words.offset, local.type->words);
  }
  return values;
}

void Generator::entry(ir::EntryPoint point) {
  constexpr std::string_view kPrefixes[] = {"do", "check", "repeat"};
  const bool lists_moves = point.mode == rel::CallMode::Moves;
  const Function& callee = program_.functions[lists_moves ? program_.move_lister : point.function];
  ir::Function& target = ir_.function();
  target.name = lists_moves ? "list_moves"
                            : name_for(program_, point.function,
                                       callee.changes_world() ? kPrefixes[static_cast<int>(point.mode)] : "get");
  target.role = ir::Role::Entry;
  target.source = point.function;
  target.mode = point.mode;
  target.add_param(Ty::World, "world");
  View words{.memory = {Space::Parameter, 1}, .offset = ir_.integer(0)};
  target.add_param(Ty::Words, "arguments");
  target.add_param(Ty::Words, "result");
  quiet_ = ir_.boolean(false);
  atomic(point.mode == rel::CallMode::Dry ? ir::Scope::Dry : ir::Scope::Commit, [&] {
    const Arguments arguments = entry_arguments(callee, words);
    const bool shares_body = shared_.shares_bodies && !lists_moves && !plan_.inlining().inlines(point.function, false);
    if (callee.owner >= 0) ir_.check(ir_.not_zero(arguments[0].scalar), site(Cause::None, {}));
    const auto call_once = [&] {
      admit(callee, arguments, Caller::Outside, {}, true);
      if (callee.kind == FunctionKind::Test) invoke(program_.check_invariants);
      return shares_body ? call_out_of_line(point.function, arguments) : expand(callee, arguments);
    };
    if (point.mode == rel::CallMode::Repeat) {
      Node* iterations = ir_.load(Ty::I64, words.memory, words.offset, nullptr);
      ir_.set_span(callee.name_span);
      in_repeat_ = true;
      ir_.repeat(iterations, [&] { call_once(); });
      return;
    }
    const Value result = call_once();
    if (point.mode == rel::CallMode::Dry) return;
    int64_t offset = 0;
    const auto give = [&](const Value& value, const Type* type) {
      each_index(type->words, [&](Node* index) {
        ir_.store({Space::Parameter, 2}, ir_.binary(Op::Add, index, offset), nullptr,
                  outgoing_word(value, type, index));
      });
      offset += type->words;
    };
    give(result, callee.result);
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (callee.parameters[i].passing == Passing::Result) give(read(arguments[i].array), arguments[i].array.type);
    }
  });
}

void generate(const StoragePlan& plan, const std::vector<ir::EntryPoint>& entries, Options options,
              ir::Module& module) {
  ModuleGenerator shared{plan, options.inline_calls, options.shares_bodies, module};
  for (const ir::EntryPoint point : entries) {
    ir::Function& function = module.storage.emplace_back();
    Generator(shared, function).entry(point);
    module.functions.push_back(&function);
  }
}

}  // namespace relc::generate
