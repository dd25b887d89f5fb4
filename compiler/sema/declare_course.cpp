// Players, payoffs, handlers, answers, `flow` and secrets.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/declarations.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/walk.h"

namespace relc::sema {
namespace {

/// The names after a handler's event, as parameters.
std::vector<syntax::Field> as_parameters(std::span<const syntax::Name> names) {
  std::vector<syntax::Field> parameters;
  for (const syntax::Name& name : names) parameters.push_back({.name = name});
  return parameters;
}

void copy_parameter_types(const Function& from, Function& to) {
  for (size_t i = 0; i < from.parameters.size(); ++i) to.locals[i].type = from.locals[i].type;
}

}  // namespace

void Declarer::declare_players(const syntax::Decl& decl) {
  if (session_.players != kNoSymbol) {
    session_.diagnostics.report(diag::kDuplicateName, decl.name.span, "players")
        .label(session_.symbol(session_.players).name_span, "first declared here");
    return;
  }
  Names own;
  const SymbolId id = session_.players = add_symbol(own, {"_players", decl.name.span}, decl.doc, SymbolKind::Alias, 0);
  session_.declared[id].task = session_.agenda.add("players", [this, &decl, id] {
    const Type* type = written_type(decl.type);
    if (failed(type)) return;
    const bool are_few = static_cast<uint64_t>(type->high) - static_cast<uint64_t>(type->low) < kMaxPlayers;
    if ((type->is(TypeKind::Enum) || type->is_range()) && are_few) return set_type(id, program_.course.players, type);
    session_.diagnostics.report(diag::kBadPlayers, decl.type->span, session_.build.name_of(type));
  });
}

void Declarer::declare_payoff(const syntax::Decl& decl) {
  const SymbolId id = add_top_level(decl, SymbolKind::Function, program_.functions.size());
  const int32_t index = add_function(FunctionKind::Fn, declaration_of(id), decl.span, session_.types.error());
  program_.course.payoff = index;
  Function& function = program_.functions[index];
  function.parameters.emplace_back();
  function.locals.push_back({std::string(decl.names[0].text), session_.types.error(), false, decl.names[0].span});
  const auto check = [this, &decl, &function, id](CodeChecker& checker) {
    function.locals[0].type = session_.player_type("`payoff`", decl.name.span);
    checker.declare_parameters(as_parameters(decl.names));
    Block body = short_body(checker, id, *decl.value, true);
    if (!failed(function.result) && (!is_number(function.result) || !function.result->is_scalar())) {
      session_.diagnostics.report(diag::kBadOperand, decl.value->span, "payoff", "an `int`, `fixed` or `float`",
                                  session_.build.name_of(function.result));
    }
    return body;
  };
  session_.declared[id].task = add_body(index, function.name, {.pure_as = "a `payoff`"}, check);
}

void Declarer::declare_flow(const syntax::Decl& decl) {
  if (flow_.valid()) {
    session_.diagnostics.report(diag::kDuplicateName, decl.name.span, "flow").label(flow_, "first declared here");
  }
  flow_ = decl.name.span;
  const int32_t index = add_function(FunctionKind::Initialiser, {"flow", decl.doc, decl.name.span}, decl.span,
                                     session_.types.void_type());
  program_.course.flow = index;
  add_body(index, "flow", {}, [&decl](CodeChecker& checker) { return checker.block(decl.body); });
}

void Declarer::declare_handler(const syntax::Decl& decl) {
  const syntax::Name& event = decl.names[0];
  const std::string name = concat("on ", event.text);
  const int32_t index =
      add_function(FunctionKind::Transaction, {name, decl.doc, event.span}, decl.span, session_.types.void_type());
  Function& function = program_.functions[index];
  function.is_private = true;
  const size_t position = program_.course.handlers.size();
  program_.course.handlers.push_back({.function = index});
  const std::vector<syntax::Field> names = as_parameters(std::span(decl.names).subspan(1));
  function.parameters.resize(names.size());
  for (const syntax::Field& one : names) {
    function.locals.push_back({std::string(one.name.text), session_.types.error(), false, one.name.span});
  }
  const auto check = [this, &decl, &event, &function, names, position](CodeChecker& checker) -> Block {
    const SymbolId id = session_.resolve(event, "an event",
                                         [&](SymbolId one) { return session_.symbol(one).kind == SymbolKind::Event; });
    if (id != kNoSymbol) {
      const std::vector<SymbolId>& fields = session_.event_fields[session_.symbol(id).index];
      program_.course.handlers[position].event = session_.symbol(id).index;
      if (!names.empty() && fields.size() != names.size()) {
        session_.diagnostics
            .report(diag::kArgumentCount, event.span, event.text, counted(std::ssize(fields), "name"), names.size())
            .label(session_.symbol(id).name_span, "declared here");
      }
      for (size_t i = 0; i < std::min(fields.size(), names.size()); ++i) {
        function.locals[i].type = session_.type_of(fields[i], event.span);
      }
    }
    checker.declare_parameters(names);
    if (decl.value == nullptr) return checker.block(decl.body);
    return {session_.build.statement(stmt::If{checker.guard(*decl.value), checker.block(decl.body)}, decl.value->span)};
  };
  add_body(index, name, {}, check);
}

void Declarer::declare_answers(const syntax::Block& body) {
  for (const syntax::Stmt* stmt : body.statements) {
    declare_answers(stmt->body);
    for (const syntax::Arm& arm : stmt->arms) {
      if (stmt->kind == syntax::StmtKind::Ask && !arm.name.empty()) declare_answer(arm);
      declare_answers(arm.body);
    }
    declare_answers(stmt->otherwise);
  }
}

/// Its body is left empty, for `course` to write.
void Declarer::declare_answer(const syntax::Arm& arm) {
  SymbolId id = find_in(session_.own_names, arm.name.text);
  const auto is_answer = [&] {
    return id != kNoSymbol && session_.symbol(id).kind == SymbolKind::Function &&
           program_.functions[session_.symbol(id).index].is_answer();
  };
  if (!is_answer()) {
    id = add_symbol(session_.own_names, arm.name, arm.doc, SymbolKind::Function, program_.functions.size());
    const int32_t index = add_function(FunctionKind::Action, declaration_of(id), arm.span, session_.types.void_type());
    Function& function = program_.functions[index];
    session_.table.symbols[id].type = function.result;
    function.mover = rel::kWhoIsAsked;
    function.parameters.resize(arm.parameters.size());
    for (const syntax::Field& parameter : arm.parameters) {
      function.locals.push_back({std::string(parameter.name.text), session_.types.error(), false, parameter.name.span});
    }
    session_.declared[id].task = session_.agenda.add(function.name, [this, &arm, &function] {
      for (size_t i = 0; i < arm.parameters.size(); ++i) check_parameter(arm.parameters[i], function, i);
    });
    add_body(index, function.name, {}, [](CodeChecker&) { return Block{}; });
  }
  const int32_t index = session_.symbol(id).index;
  if (program_.functions[index].parameters.size() != arm.parameters.size()) return;
  declare_secret_parameters(arm.parameters, index, session_.declared[id].task);
}

int32_t Declarer::add_helper(const std::string& name, Span span, const std::vector<syntax::Field>& written,
                             size_t extra) {
  const int32_t index = add_function(FunctionKind::Internal, {name, "", span}, span, session_.types.error());
  Function& function = program_.functions[index];
  for (const syntax::Field& one : written) {
    function.locals.push_back({std::string(one.name.text), session_.types.error(), false, one.name.span});
  }
  function.locals.resize(written.size() + extra, {"", session_.types.integer(), false, span});
  function.parameters.resize(function.locals.size());
  return index;
}

void Declarer::declare_mover(const syntax::Decl& decl, int32_t action, Task signature) {
  const int32_t index = add_helper(concat("player of ", decl.name.text), decl.player->span, decl.parameters, 0);
  program_.functions[action].mover = index;
  const auto check = [this, &decl, action, index, signature](CodeChecker& checker) -> Block {
    Function& function = program_.functions[index];
    session_.need(signature, {});
    copy_parameter_types(program_.functions[action], function);
    checker.declare_parameters(decl.parameters);
    function.result = session_.player_type("`by`", decl.player->span);
    const Expr* player = checker.value_as(*decl.player, function.result);
    bool reads_argument = false;
    walk_expressions(*player, [&](const Expr& part) {
      const auto* variable = part.as<expr::Local>();
      reads_argument |= variable != nullptr && variable->local < std::ssize(decl.parameters);
    });
    // The runtime then asks once for all of the action's moves.
    if (!reads_argument && !session_.agenda.is_waiting()) function.parameters.clear();
    return {session_.build.statement(stmt::Return{player}, decl.player->span)};
  };
  add_body(index, program_.functions[index].name, {.pure_as = "a `by`"}, check);
}

void Declarer::declare_secret_parameters(const std::vector<syntax::Field>& parameters, int32_t function,
                                         Task signature) {
  const bool is_move = program_.functions[function].kind == FunctionKind::Action;
  for (int32_t i = 0; i < std::ssize(parameters); ++i) {
    const syntax::Field& parameter = parameters[i];
    if (is_move) {
      reject_marks({parameter}, "", true);
      declare_secret(parameter.secrecy, {rel::SecretHolder::Move, function, i}, parameters, {}, signature);
    } else if (parameter.secrecy.present()) {
      session_.diagnostics.report(diag::kMisplacedSecret, parameter.secrecy.span, "a parameter that is not a move's");
    }
  }
}

void Declarer::declare_secret(const syntax::Secrecy& secrecy, rel::SecretInfo secret,
                              const std::vector<syntax::Field>& written, const std::vector<SymbolId>& variables,
                              Task signature) {
  if (!secrecy.present()) return;
  const bool is_of_object = secret.holder == rel::SecretHolder::Object;
  secret.unless =
      secrecy.condition == nullptr ? -1 : add_helper("secret unless", secrecy.span, written, is_of_object ? 3 : 2);
  program_.course.secrets.push_back(secret);
  if (secret.unless < 0) return;
  Function& function = program_.functions[secret.unless];
  function.result = session_.types.boolean();
  if (is_of_object) {
    function.owner = secret.owner;
    function.locals[0] = {"self", program_.object_types[secret.owner].type, false, secrecy.span};
  }
  const auto check = [=, this, &function, condition = secrecy.condition](CodeChecker& checker) -> Block {
    const Type* hidden = nullptr;
    if (secret.holder == rel::SecretHolder::Move) {
      session_.need(signature, {});
      copy_parameter_types(program_.functions[secret.owner], function);
    } else if (secret.holder == rel::SecretHolder::Event) {
      for (size_t i = 0; i < variables.size(); ++i) function.locals[i].type = session_.type_of(variables[i], {});
      hidden = function.locals[secret.variable].type;
    } else if (!variables.empty()) {
      hidden = session_.type_of(variables[0], {});
    }
    checker.declare_parameters(written);
    const auto viewer = static_cast<int32_t>(function.parameters.size() - 2);
    if (session_.players != kNoSymbol) checker.name_parameter(viewer, "viewer", session_.type_of(session_.players, {}));
    if (hidden != nullptr && (hidden->element != nullptr || failed(hidden))) {
      const bool is_by_member = hidden->is_array() && hidden->declaration >= 0;
      checker.name_parameter(viewer + 1, "index",
                             failed(hidden) ? hidden
                             : is_by_member ? program_.enums[hidden->declaration].type
                                            : session_.types.integer());
    }
    return {session_.build.statement(stmt::Return{checker.condition(*condition)}, condition->span)};
  };
  add_body(secret.unless, function.name, {.pure_as = "an `unless`"}, check);
}

void Declarer::reject_marks(const std::vector<syntax::Field>& fields, std::string_view what, bool takes_secret) {
  for (const syntax::Field& field : fields) {
    if (field.is_var) session_.diagnostics.report(diag::kMisplacedVar, field.name.span);
    if (field.secrecy.present() && !takes_secret) {
      session_.diagnostics.report(diag::kMisplacedSecret, field.secrecy.span, what);
    }
  }
}

/// In a game without players or secrets, the name means nothing.
void Declarer::find_imagine() {
  const SymbolId id = find_in(session_.own_names, "imagine");
  const bool is_special = session_.players != kNoSymbol || !program_.course.secrets.empty();
  if (id == kNoSymbol || !is_special || session_.symbol(id).kind != SymbolKind::Function) return;
  program_.course.imagine = session_.symbol(id).index;
  session_.agenda.add("imagine", [this, id] {
    const Function& function = program_.functions[program_.course.imagine];
    const Type* players = session_.players != kNoSymbol ? session_.type_of(session_.players, {}) : nullptr;
    if (failed(session_.type_of(id, {})) || (players != nullptr && failed(players))) return;
    const bool takes_player =
        function.parameters.size() == 1 && !function.has_var_parameter() &&
        (players == nullptr ? function.locals[0].type->is(TypeKind::Int) : widens(players, function.locals[0].type));
    if (function.kind != FunctionKind::Transaction || !function.is_private || !function.result->is(TypeKind::Void) ||
        !(takes_player || (players == nullptr && function.parameters.empty()))) {
      session_.diagnostics.report(diag::kBadImagine, function.name_span);
    }
  });
}

}  // namespace relc::sema
