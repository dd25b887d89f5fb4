// Calls of functions, relations, records and events; `spawn`, `link`, `try` and `can`.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"

namespace relc::sema {
namespace {

bool is_placeholder(const syntax::Argument& argument) { return argument.value->kind == syntax::ExprKind::Placeholder; }

/// The object type that a symbol names, directly or as an alias; -1 if it names none; or nothing if that is not known.
std::optional<int32_t> object_type_named(Session& session, SymbolId id, Span where) {
  if (!is_type(session.symbol(id).kind)) return -1;
  const Type* type = session.type_of(id, where);
  if (failed(type)) return std::nullopt;
  return type->is(TypeKind::Reference) ? type->declaration : -1;
}

bool may_name_object_type(Session& session, SymbolId id, Span where, bool is_relation) {
  const std::optional<int32_t> index = object_type_named(session, id, where);
  return !index || (*index >= 0 && session.program.object_types[*index].is_relation() == is_relation);
}

bool names_record(Session& session, SymbolId id, Span where) {
  return is_type(session.symbol(id).kind) && session.type_of(id, where)->is(TypeKind::Record);
}

}  // namespace

std::vector<int32_t> match_arguments(Session& session, const syntax::Name& callee,
                                     const std::vector<syntax::Argument>& arguments, const Names& members,
                                     size_t fields) {
  std::vector<int32_t> targets(arguments.size(), -1);
  std::unordered_map<int32_t, Span> given;
  bool after_named = false;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const syntax::Name& name = arguments[i].name;
    const Span span = name.empty() ? arguments[i].value->span : name.span;
    const SymbolId id = find_in(members, name.text);
    if (arguments[i].is_var) session.diagnostics.report(diag::kMisplacedVar, arguments[i].value->span);
    if (name.empty() && after_named) {
      session.diagnostics.report(diag::kPositionalAfterNamed, span).help("name it too, or move it to the front");
    } else if (name.empty() && i >= fields) {
      session.diagnostics.report(diag::kArgumentCount, callee.span, callee.text,
                                 concat(fields == 0 ? "" : "at most ", counted(fields, "argument")), arguments.size());
    } else if (name.empty()) {
      targets[i] = static_cast<int32_t>(i);
    } else if (id == kNoSymbol) {
      session.report_unknown_member(name, callee.text, "field", members);
    } else if (session.symbol(id).kind == SymbolKind::Function) {
      session.report_wrong_sort(name, id, "a field");
    } else {
      session.note_use(id, name.span);
      targets[i] = session.symbol(id).index;
    }
    after_named = after_named || !name.empty();
    if (const auto [first, is_new] = given.try_emplace(targets[i], span); !is_new && targets[i] >= 0) {
      session.diagnostics.report(diag::kRepeatedArgument, span, name.text).label(first->second, "first given here");
      targets[i] = -1;
    }
  }
  return targets;
}

SymbolId CodeChecker::find_callable(const syntax::Name& name) {
  return session_.find_declared(name, [&](SymbolId id) {
    const Symbol& symbol = session_.symbol(id);
    if (symbol.kind != SymbolKind::Function) {
      return may_name_object_type(session_, id, name.span, true) || names_record(session_, id, name.span);
    }
    const Function& function = program_.functions[symbol.index];
    return function.kind == FunctionKind::Fn || function.is_transaction();
  });
}

SymbolId CodeChecker::pattern_relation(const syntax::Expr& written) {
  if (written.kind != syntax::ExprKind::Call) return kNoSymbol;
  if (std::none_of(written.arguments.begin(), written.arguments.end(), is_placeholder)) return kNoSymbol;
  const SymbolId id = find_callable(written.name);
  const bool is_relation = id != kNoSymbol && may_name_object_type(session_, id, written.name.span, true);
  return is_relation ? id : kNoSymbol;
}

const Expr* CodeChecker::call(const syntax::Expr& written) {
  // Only a built-in takes `for` clauses, so nothing hides it in that form.
  const SymbolId id = written.kind == syntax::ExprKind::Call ? find_callable(written.name) : kNoSymbol;
  if (id == kNoSymbol) {
    const Expr* builtin = builtin_call(written);
    return builtin != nullptr ? builtin : not_callable(written);
  }
  session_.note_use(id, written.name.span);
  if (session_.symbol(id).kind == SymbolKind::Function) return call_function(written, id);
  if (names_record(session_, id, written.name.span)) return record_of(written, session_.symbol(id).type);
  return lookup(written, id);
}

const Expr* CodeChecker::not_callable(const syntax::Expr& written) {
  const syntax::Name& name = written.name;
  const bool has_clauses = written.kind == syntax::ExprKind::Aggregate;
  SymbolId other = find_inner(name.text);
  if (other == kNoSymbol) other = session_.find_declared(name);
  if (other == kNoSymbol && find_builtin_source(name.text)) {
    diagnostics_.report(diag::kWrongSortOfName, name.span, name.text, "a source", "a value")
        .help("use it after `in`, in an aggregate, or where a list is wanted");
    return abandon(written);
  }
  if (other == kNoSymbol) {
    const auto fits = [&](SymbolId id) {
      const SymbolKind kind = session_.symbol(id).kind;
      return !has_clauses &&
             (kind == SymbolKind::Function || kind == SymbolKind::ObjectType || kind == SymbolKind::Record);
    };
    std::vector<std::string_view> builtins = builtin_names(BuiltinHelp::Sort::Function);
    for (const std::string_view one : builtin_names(BuiltinHelp::Sort::Aggregate)) builtins.push_back(one);
    session_.report_unknown(name, has_clauses ? "aggregate" : "function", fits, std::move(builtins));
    return abandon(written);
  }
  Diagnostic& wrong = session_.report_wrong_sort(name, other, has_clauses ? "an aggregate" : "something to call");
  const SymbolKind kind = session_.symbol(other).kind;
  if (has_clauses) return abandon(written);
  if (kind == SymbolKind::ObjectType) wrong.fix("make one with `spawn`", name.span, concat("spawn ", name.text));
  if (kind == SymbolKind::Event) wrong.fix("send it with `emit`", name.span, concat("emit ", name.text));
  if (kind == SymbolKind::Function) wrong.fix("read it without `()`", written.span, std::string(name.text));
  if (kind == SymbolKind::Enum || kind == SymbolKind::Alias) wrong.help(concat("convert with `x as ", name.text, '`'));
  return abandon(written);
}

const Expr* CodeChecker::abandon(const syntax::Expr& written) {
  const Scope scope(*this, written.span);
  for (const syntax::Clause& one : written.clauses) clause(one);
  for (const syntax::Expr* operand : written.operands) value(*operand);
  for (const syntax::Argument& argument : written.arguments) {
    const syntax::Expr& expr = ungrouped(*argument.value);
    if (expr.kind == syntax::ExprKind::Array || expr.kind == syntax::ExprKind::ArrayFor) {
      value_as(expr, build_.poison());
    } else if (expr.kind == syntax::ExprKind::Range || builtin_source(expr) || pattern_relation(expr) != kNoSymbol) {
      const Type* element = nullptr;
      source(expr, element);
    } else if (!is_placeholder(argument) && type_in_expression(expr) == nullptr) {
      value(expr);
    }
  }
  return build_.error(written);
}

bool CodeChecker::has_positional_arguments(const syntax::Expr& written, size_t least, size_t most, Span declared,
                                           bool takes_vars) {
  for (const syntax::Argument& argument : written.arguments) {
    if (argument.is_var && !takes_vars) diagnostics_.report(diag::kMisplacedVar, argument.value->span);
    if (argument.name.empty()) continue;
    diagnostics_.report(diag::kNamedArgument, argument.name.span, written.name.text)
        .note("only `spawn`, `link`, records and enum members do");
    return false;
  }
  const size_t given = written.arguments.size();
  if (given >= least && given <= most) return true;
  Diagnostic& wrong = diagnostics_.report(diag::kArgumentCount, written.name.span, written.name.text,
                                          concat(most > least ? "at least " : "", counted(least, "argument")), given);
  if (declared.valid()) wrong.label(declared, "declared here");
  if (!declared.valid() && written.name.text == "random") wrong.help("give it a range: `random(1..=6)`");
  return false;
}

std::optional<Exprs> CodeChecker::arguments(const syntax::Expr& written, SymbolId callee,
                                            const std::vector<SymbolId>& fields, bool takes_placeholders) {
  if (!has_positional_arguments(written, fields.size(), fields.size(), session_.symbol(callee).name_span)) {
    abandon(written);
    return std::nullopt;
  }
  Exprs operands(fields.size());
  for (size_t i = 0; i < fields.size(); ++i) {
    if (takes_placeholders && is_placeholder(written.arguments[i])) continue;
    const syntax::Expr& argument = *written.arguments[i].value;
    operands[i] = value_as(argument, session_.type_of(fields[i], argument.span), session_.symbol(fields[i]).name_span);
  }
  return operands;
}

const Expr* CodeChecker::call_function(const syntax::Expr& written, SymbolId id) {
  const int32_t index = session_.symbol(id).index;
  const Function& target = program_.functions[index];
  const bool is_dry_run = written.kind == syntax::ExprKind::Can;
  if (!is_dry_run && target.changes_world()) {
    require_effects(written.name.span, concat("call the transaction `", target.name, '`'));
  }
  if (!is_dry_run && target.is_answer() && function_.kind != FunctionKind::Test) {
    diagnostics_.report(diag::kCalledAnswer, written.name.span, target.name).label(target.name_span, "asked here");
  }
  const Type* result = session_.type_of(id, written.name.span);
  const size_t count = target.parameters.size();
  if (failed(result) || !has_positional_arguments(written, count, count, target.name_span, true))
    return abandon(written);
  Exprs arguments;
  for (size_t i = 0; i < count; ++i) arguments.push_back(argument_for(written.arguments[i], target, i));
  if (written.kind == syntax::ExprKind::Call)
    return build_.make(expr::Call{index, std::move(arguments)}, result, written);
  return build_.make(expr::Attempt{index, std::move(arguments), is_dry_run, is_dry_run && setting_.is_end_condition},
                     types_.boolean(), written);
}

const Expr* CodeChecker::argument_for(const syntax::Argument& written, const Function& callee, size_t position) {
  const Local parameter = callee.locals[position];
  const Span span = written.value->span;
  const bool is_var = callee.parameters[position].passing == Passing::InOut;
  if (is_var != written.is_var) {
    Diagnostic& wrong =
        diagnostics_.report(diag::kVarMismatch, span, parameter.name, is_var ? "a `var`" : "not a `var`");
    wrong.label(parameter.span, "declared here");
    if (is_var) wrong.fix("say that the call changes it", {span.file, span.begin, span.begin}, "var ");
  }
  if (!is_var || !written.is_var) return value_as(*written.value, parameter.type, parameter.span);
  require_edits(span);
  const Expr* place = value(*written.value);
  const Type* type = assignable(*place);
  if (failed(type) || failed(parameter.type)) return build_.error(*place);
  if (widens(type, parameter.type) && widens(parameter.type, type)) return place;
  diagnostics_.report(diag::kTypeMismatch, span, build_.name_of(parameter.type), build_.name_of(type))
      .note("a `var` argument is stored back, so it is not converted");
  return build_.error(*place);
}

const Expr* CodeChecker::attempt(const syntax::Expr& written) {
  const SymbolId id = session_.resolve(written.name, "a transaction", [&](SymbolId one) {
    const Symbol& symbol = session_.symbol(one);
    return symbol.kind == SymbolKind::Function && program_.functions[symbol.index].is_transaction();
  });
  if (id == kNoSymbol) return abandon(written);
  return call_function(written, id);
}

source::Pattern CodeChecker::pattern(const syntax::Expr& written, SymbolId id) {
  const Type* type = session_.type_of(id, written.name.span);
  if (failed(type)) {
    abandon(written);
    return {};
  }
  const std::vector<SymbolId>& fields = session_.object_scopes[type->declaration].fields;
  const std::vector<SymbolId> keys(fields.begin(), fields.begin() + program_.object_types[type->declaration].keys);
  std::optional<Exprs> given = arguments(written, id, keys, true);
  return given ? source::Pattern{type->declaration, std::move(*given)} : source::Pattern{};
}

const Expr* CodeChecker::lookup(const syntax::Expr& written, SymbolId id) {
  const auto [relation, keys] = pattern(written, id);
  if (relation < 0) return build_.error(written);
  if (std::any_of(written.arguments.begin(), written.arguments.end(), is_placeholder)) {
    diagnostics_.report(diag::kMisplacedPattern, written.span)
        .help("it may match many facts: use `first(…)`, `any(…)`, `count(…)` or a `for`");
    return build_.error(written);
  }
  return build_.make(expr::Lookup{relation, keys}, types_.reference(relation), written);
}

const Expr* CodeChecker::creation(const syntax::Expr& written) {
  const bool is_link = written.kind == syntax::ExprKind::Link;
  require_effects(written.span, is_link ? "link a fact" : "spawn an object");
  const SymbolId id = session_.resolve(written.name, is_link ? "a relation" : "a kind", [&](SymbolId one) {
    return may_name_object_type(session_, one, written.name.span, is_link);
  });
  const Type* type = id == kNoSymbol ? build_.poison() : session_.type_of(id, written.name.span);
  if (failed(type)) return abandon(written);
  std::optional<std::vector<FieldValue>> fields = field_values(written, session_.object_scopes[type->declaration]);
  if (!fields || !has_its_keys(written, program_.object_types[type->declaration], *fields))
    return build_.error(written);
  return build_.make(expr::Create{type->declaration, std::move(*fields)}, type, written);
}

const Expr* CodeChecker::record_of(const syntax::Expr& written, const Type* type) {
  std::optional<std::vector<FieldValue>> fields = field_values(written, session_.record_scopes[type->declaration]);
  return fields ? build_.operation(expr::RecordOf{std::move(*fields)}, type, written) : build_.error(written);
}

std::optional<std::vector<FieldValue>> CodeChecker::field_values(const syntax::Expr& written, const FieldScope& scope) {
  const std::vector<int32_t> targets =
      match_arguments(session_, written.name, written.arguments, scope.members, scope.fields.size());
  std::vector<FieldValue> fields;
  for (size_t i = 0; i < targets.size(); ++i) {
    const syntax::Expr& argument = *written.arguments[i].value;
    if (targets[i] < 0) {
      value_as(argument, build_.poison());
      continue;
    }
    const SymbolId field = scope.fields[targets[i]];
    fields.push_back(
        {targets[i], value_as(argument, session_.type_of(field, argument.span), session_.symbol(field).name_span)});
  }
  if (fields.size() != targets.size()) return std::nullopt;
  return fields;
}

bool CodeChecker::has_its_keys(const syntax::Expr& written, const ObjectType& relation,
                               const std::vector<FieldValue>& fields) {
  for (size_t i = 0; i < fields.size(); ++i) {
    const syntax::Name& name = written.arguments[i].name;
    if (name.empty() || fields[i].field >= relation.keys) continue;
    diagnostics_.report(diag::kNamedKey, name.span, name.text);
    return false;
  }
  for (int32_t key = 0; key < relation.keys; ++key) {
    if (static_cast<size_t>(key) < fields.size() && fields[key].field == key) continue;
    diagnostics_.report(diag::kMissingArgument, written.name.span, written.name.text, relation.fields[key].name)
        .label(relation.fields[key].name_span, "declared here");
    return false;
  }
  return true;
}

const Stmt* CodeChecker::emit(const syntax::Stmt& written) {
  require_effects(written.at, "emit an event");
  const syntax::Expr& event = *written.values[0];
  const SymbolId id = session_.resolve(event.name, "an event",
                                       [&](SymbolId one) { return session_.symbol(one).kind == SymbolKind::Event; });
  if (id == kNoSymbol) return build_.statement(stmt::Evaluate{abandon(event)}, written.span);
  const int32_t index = session_.symbol(id).index;
  return build_.statement(
      stmt::Emit{index, arguments(event, id, session_.event_fields[index], false).value_or(Exprs{})}, written.span);
}

}  // namespace relc::sema
