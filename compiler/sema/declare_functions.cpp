// The declarations that become functions, and the functions that the checker adds.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/declarations.h"
#include "compiler/sema/linear_form.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/summary.h"

namespace relc::sema {
namespace {

constexpr std::string_view kEndedAdvice =
    "a call of an action reads `ended`, unless it is a `can` written in the `end when` itself";
constexpr std::string_view kInferenceAdvice = "write the global's type, so that it need not be inferred";

/// Whether a `break` in the block leaves the loop around it.
bool breaks(const syntax::Block& block) {
  return std::ranges::any_of(block.statements, [](const syntax::Stmt* stmt) {
    using enum syntax::StmtKind;
    if (stmt->kind == For || stmt->kind == Repeat || stmt->kind == While) return false;
    return stmt->kind == Break || breaks(stmt->body) || breaks(stmt->otherwise) ||
           std::ranges::any_of(stmt->arms, breaks, &syntax::Arm::body);
  });
}

bool always_returns(const syntax::Block& block) {
  using enum syntax::StmtKind;
  if (block.statements.empty()) return false;
  const syntax::Stmt& last = *block.statements.back();
  const bool arms_return = std::ranges::all_of(last.arms, always_returns, &syntax::Arm::body);
  if (last.kind == If) return always_returns(last.body) && always_returns(last.otherwise);
  if (last.kind == Match) return arms_return;
  if (last.kind == Ask) {
    const auto is_sure = [](const syntax::Arm& arm) {
      return arm.guard == nullptr && std::ranges::all_of(arm.parameters, [](const syntax::Field& parameter) {
               return parameter.type != nullptr && parameter.type->kind == syntax::TypeKind::Range;
             });
    };
    return arms_return && (always_returns(last.otherwise) || std::ranges::any_of(last.arms, is_sure));
  }
  if (last.kind == While) {
    return last.values[0]->kind == syntax::ExprKind::Bool && last.values[0]->value != 0 && !breaks(last.body);
  }
  // What did not parse may have been a `return`.
  return last.kind == Return || last.kind == Error;
}

bool is_listable(const Type* type) {
  return type->is_range() || type->is(TypeKind::Enum) || type->is(TypeKind::Bool) || type->is(TypeKind::Reference);
}

bool is_bounded(const Leaf& leaf) { return leaf.scalar()->is_bounded() || leaf.scalar()->is(TypeKind::Enum); }

}  // namespace

int32_t Declarer::add_function(FunctionKind kind, Declaration declaration, Span span, const Type* result) {
  Function& function = program_.functions.emplace_back(Function{std::move(declaration)});
  function.kind = kind;
  function.span = span;
  function.result = result;
  session_.summaries.emplace_back();
  return static_cast<int32_t>(program_.functions.size() - 1);
}

Task Declarer::add_body(int32_t index, const std::string& name, Setting setting,
                        std::function<Block(CodeChecker&)> check, std::string_view advice) {
  const auto check_body = [this, index, setting, check = std::move(check)] {
    Function& function = program_.functions[index];
    CodeChecker checker(session_, function, setting);
    Block body = check(checker);
    if (!session_.agenda.is_waiting()) function.body = std::move(body);
  };
  const Task body = session_.agenda.add(name, check_body, advice);
  const auto follow_calls = [this, index, body] {
    session_.need(body, {});
    summarise(session_, index);
  };
  session_.summaries[index].task = session_.agenda.add(name, follow_calls, advice);
  return body;
}

Block Declarer::short_body(CodeChecker& checker, SymbolId id, const syntax::Expr& value, bool infers) {
  Function& function = program_.functions[session_.symbol(id).index];
  const Expr* result = infers ? checker.value(value) : checker.value_as(value, function.result);
  if (infers) set_type(id, function.result, plain(session_.types, result->type));
  return {session_.build.statement(stmt::Return{result}, value.span)};
}

void Declarer::declare_function(const syntax::Decl& decl, FunctionKind kind) {
  const SymbolId id = add_top_level(decl, SymbolKind::Function, program_.functions.size());
  const int32_t index = add_function(kind, declaration_of(id), decl.span, session_.types.error());
  Function& function = program_.functions[index];
  function.is_private = decl.is_private;
  function.parameters.resize(decl.parameters.size());
  for (const syntax::Field& parameter : decl.parameters) {
    const bool is_var = parameter.is_var && kind != FunctionKind::Action;
    if (is_var) function.parameters[function.locals.size()].passing = Passing::InOut;
    function.locals.push_back({std::string(parameter.name.text), session_.types.error(), is_var, parameter.name.span});
    function.is_private = function.is_private || is_var;
  }
  const bool infers = decl.value != nullptr && decl.type == nullptr;
  const Task signature = session_.agenda.add(function.name, [this, &decl, id] { check_signature(decl, id); });
  const auto check = [this, &decl, &function, id, signature, infers](CodeChecker& checker) -> Block {
    session_.need(signature, {});
    checker.declare_parameters(decl.parameters);
    if (decl.value != nullptr) return short_body(checker, id, *decl.value, infers);
    Block body = checker.block(decl.body);
    const bool is_explained = !body.empty() && body.back()->is<stmt::Evaluate>() && session_.diagnostics.has_errors();
    if (!function.result->is(TypeKind::Void) && !failed(function.result) && !always_returns(decl.body) &&
        !is_explained) {
      const Span end = {decl.body.span.file, decl.body.span.end - 1, decl.body.span.end};
      session_.diagnostics.report(diag::kMissingReturn, end, function.name)
          .label(decl.type->span, "its result is declared here")
          .note("a block must end in `return`, or in an `if` and `else` whose blocks all do");
    }
    return body;
  };
  const Task body = add_body(index, function.name, {.pure_as = kind == FunctionKind::Fn ? "a `fn`" : ""}, check);
  session_.declared[id].task = infers ? body : signature;
  if (decl.player != nullptr) declare_mover(decl, index, signature);
  declare_secret_parameters(decl.parameters, index, signature);
}

void Declarer::check_signature(const syntax::Decl& decl, SymbolId id) {
  Function& function = program_.functions[session_.symbol(id).index];
  int64_t words = 0;
  for (size_t i = 0; i < decl.parameters.size(); ++i) {
    check_parameter(decl.parameters[i], function, i);
    words += function.locals[i].type->words;
    function.is_private = function.is_private || function.locals[i].type->has_text();
  }
  if (words > kMaxRowWords) {
    session_.diagnostics.report(diag::kTypeTooLarge, decl.name.span, "this list of parameters",
                                counted(kMaxRowWords, "scalar"));
  }
  if (decl.type != nullptr) {
    set_type(id, function.result, written_type(decl.type));
    if (function.kind != FunctionKind::Action) return;
    session_.diagnostics.report(diag::kActionResult, decl.type->span).help("`emit` an event, or use a `transaction`");
  } else if (function.changes_world() || (decl.value == nullptr && function.has_var_parameter())) {
    set_type(id, function.result, session_.types.void_type());
  } else if (decl.value == nullptr) {
    session_.diagnostics.report(diag::kMissingResultType, decl.name.span, function.name)
        .help("add `-> T`; a `fn` changes nothing, so one without a result should be a `transaction`");
  }
}

void Declarer::check_parameter(const syntax::Field& written, Function& function, size_t position) {
  const Type* type = function.locals[position].type = written_type(written.type);
  if (failed(type) || !function.changes_world()) return;
  if (function.kind == FunctionKind::Action && !is_listable(type)) {
    session_.diagnostics.report(diag::kBadActionParameter, written.type->span, session_.build.name_of(type))
        .help("moves must be few enough to list: use a range such as `0..10`, or make this a `transaction`");
  }
  Parameter& parameter = function.parameters[position];
  parameter.takes_none = !type->is(TypeKind::Reference) || written.type->optional;
  if (!parameter.takes_none) {
    parameter.refusal = session_.build.text({.pieces = {concat(written.name.text, " is none")}});
  } else if (std::ranges::any_of(type->leaves, is_bounded)) {
    parameter.refusal = session_.build.text({.pieces = {concat(written.name.text, " is out of range")}});
  } else {
    parameter.refusal = -1;
  }
}

void Declarer::declare_formula(SymbolId id, FunctionKind kind, const syntax::Type* type, const syntax::Expr& value,
                               Span span) {
  const int32_t index = add_function(kind, declaration_of(id), span, session_.types.error());
  Function& function = program_.functions[index];
  std::string name = function.name;
  function.owner = session_.symbol(id).owner;
  if (function.owner >= 0) {
    const ObjectType& owner = program_.object_types[function.owner];
    function.parameters.emplace_back();
    function.locals.push_back({"self", owner.type, false, function.name_span});
    name = concat(owner.name, '.', name);
  }
  Task signature = -1;
  if (type != nullptr) {
    signature =
        session_.agenda.add(name, [this, &function, id, type] { set_type(id, function.result, written_type(type)); });
  }
  const auto check = [this, &value, id, signature](CodeChecker& checker) {
    session_.need(signature, {});
    return short_body(checker, id, value, signature < 0);
  };
  const Task body =
      add_body(index, name, {.pure_as = kind == FunctionKind::Formula ? "a formula" : "a `conserve`"}, check);
  session_.declared[id].task = type != nullptr ? signature : body;
}

void Declarer::declare_global(const syntax::Decl& decl) {
  const auto index = static_cast<int32_t>(program_.globals.size());
  const SymbolId id = globals_.emplace_back(add_top_level(decl, SymbolKind::Global, index));
  Global& global = program_.globals.emplace_back(Global{declaration_of(id), session_.types.error()});
  const bool infers = decl.type == nullptr && decl.value != nullptr;
  if (!infers) {
    session_.declared[id].task = session_.agenda.add(global.name, [this, &decl, id, index] {
      set_type(id, program_.globals[index].type, stored_type(written_type(decl.type), decl.name));
    });
  }
  declare_secret(decl.secrecy, {rel::SecretHolder::Globals, -1, index}, {}, {id});
  if (decl.value == nullptr) return;

  global.initialiser = initialisers_.emplace_back(add_function(
      FunctionKind::Initialiser, {"init " + global.name, "", decl.name.span}, decl.span, session_.types.void_type()));
  const auto check = [this, &decl, id, index, infers](CodeChecker& checker) -> Block {
    Builder& build = session_.build;
    const Expr* value = infers ? checker.value(*decl.value) : checker.value_as(*decl.value, session_.type_of(id, {}));
    if (infers) set_type(id, program_.globals[index].type, stored_type(plain(session_.types, value->type), decl.name));
    const Expr* place = build.make(expr::Global{index}, program_.globals[index].type, decl.name.span);
    return {build.statement(stmt::Assign{{place}, {value}}, decl.span)};
  };
  const Task body =
      add_body(global.initialiser, global.name, {.initialised_global = index}, check, infers ? kInferenceAdvice : "");
  if (infers) session_.declared[id].task = body;
}

void Declarer::declare_block(const syntax::Decl& decl) {
  const bool is_test = decl.kind == syntax::DeclKind::Test;
  const Declaration declaration = {is_test ? decl.string : "init block", decl.doc, decl.name.span};
  const int32_t index = add_function(is_test ? FunctionKind::Test : FunctionKind::Initialiser, declaration, decl.span,
                                     session_.types.void_type());
  if (!is_test) initialisers_.push_back(index);
  add_body(index, declaration.name, {}, [&decl](CodeChecker& checker) { return checker.block(decl.body); });
}

int32_t Declarer::declare_condition(const syntax::Decl& decl) {
  const bool is_end = decl.kind == syntax::DeclKind::EndWhen;
  Declaration declaration = {"end when", decl.doc, decl.name.span};
  if (!is_end) {
    const SymbolId id = add_top_level(decl, SymbolKind::Function, program_.functions.size());
    session_.table.symbols[id].type = session_.types.boolean();
    declaration = declaration_of(id);
  }
  const int32_t index = add_function(is_end ? FunctionKind::Internal : FunctionKind::Invariant, declaration, decl.span,
                                     session_.types.boolean());
  const auto check = [this, &decl](CodeChecker& checker) -> Block {
    return {session_.build.statement(stmt::Return{checker.condition(*decl.value)}, decl.value->span)};
  };
  add_body(index, declaration.name, {.pure_as = is_end ? "an `end when`" : "an invariant", .is_end_condition = is_end},
           check, is_end ? kEndedAdvice : "");
  return index;
}

void Declarer::declare_conservation(const syntax::Decl& decl) {
  const auto function = static_cast<int32_t>(program_.functions.size());
  declare_formula(add_top_level(decl, SymbolKind::Function, function), FunctionKind::Conserved, nullptr, *decl.value,
                  decl.span);
  const size_t index = program_.conservations.size();
  program_.conservations.push_back({.function = function});
  session_.agenda.add(std::string(decl.name.text), [this, &decl, function, index] {
    const auto fits = [this](SymbolId id) {
      const Symbol& symbol = session_.symbol(id);
      return symbol.kind == SymbolKind::Function && program_.functions[symbol.index].changes_world();
    };
    std::vector<int32_t> exceptions;
    for (const syntax::Name& name : decl.names) {
      const SymbolId id = session_.resolve(name, "a transaction", fits);
      if (id != kNoSymbol) exceptions.push_back(session_.symbol(id).index);
    }
    program_.conservations[index].exceptions = std::move(exceptions);
    if (!session_.need(session_.summaries[function].task, {})) return;
    check_linear_form(session_, *program_.functions[function].body[0]->as<stmt::Return>()->value);
  });
}

void Declarer::add_built_in_functions() {
  Builder& build = session_.build;
  TypeTable& types = session_.types;
  const Span start = {.file = 0};
  const auto call = [&](int32_t index) {
    const Function& callee = program_.functions[index];
    return build.make(expr::Call{index}, callee.result, callee.name_span);
  };
  const auto answer = [&](bool value, Span span) {
    return build.statement(stmt::Return{build.literal(types.boolean(), value ? 1 : 0, span)}, span);
  };
  const auto add = [&](FunctionKind kind, const Declaration& declaration, const Type* result, const Block& body) {
    const int32_t index = add_function(kind, declaration, start, result);
    add_body(
        index, declaration.name, {}, [body](CodeChecker&) { return body; },
        kind == FunctionKind::Formula ? kEndedAdvice : "");
    return index;
  };

  Block setup;
  for (const int32_t index : initialisers_) {
    setup.push_back(build.statement(stmt::Evaluate{call(index)}, program_.functions[index].span));
  }
  program_.setup = add(FunctionKind::Initialiser, {"new world", "", start}, types.void_type(), setup);

  Block ended;
  for (const int32_t index : end_conditions_) {
    const Span span = program_.functions[index].span;
    ended.push_back(build.statement(stmt::If{call(index), {answer(true, span)}}, span));
  }
  ended.push_back(answer(false, start));
  program_.ended = add(FunctionKind::Formula, {"ended", "Whether the game is over.", start}, types.boolean(), ended);
  program_.ended_text = build.text({.pieces = {"the game has ended"}});

  Block checks;
  for (const int32_t index : invariants_) {
    const Function& invariant = program_.functions[index];
    const int32_t text = build.text({.pieces = {concat("invariant ", invariant.name, " does not hold")}});
    checks.push_back(build.statement(stmt::Expect{call(index), {text}}, invariant.span));
  }
  program_.check_invariants = add(FunctionKind::Internal, {"check invariants", "", start}, types.void_type(), checks);
}

}  // namespace relc::sema
