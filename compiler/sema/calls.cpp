// Calls of functions, relations and events; `spawn`, `link`, `try` and `can`.
#include <algorithm>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"

namespace relc::sema {
namespace {

bool is_placeholder(const syntax::Argument& argument) { return argument.value->kind == syntax::ExprKind::Placeholder; }

/// The object type that a symbol names, directly or as an alias; -1 if it names none; or nothing if that is not known.
std::optional<int32_t> object_type_of(Session& session, SymbolId id, Span where) {
  if (!is_type(session.symbol(id).kind)) return -1;
  const Type* type = session.type_of(id, where);
  if (failed(type)) return std::nullopt;
  return type->is(TypeKind::Reference) ? type->declaration : -1;
}

bool may_name_object_type(Session& session, SymbolId id, Span where, bool is_relation) {
  const std::optional<int32_t> index = object_type_of(session, id, where);
  return !index || (*index >= 0 && session.program.object_types[*index].is_relation() == is_relation);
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
    if (symbol.kind != SymbolKind::Function) return may_name_object_type(session_, id, name.span, true);
    const Function& function = program_.functions[symbol.index];
    return function.kind == FunctionKind::Fn || function.is_transaction();
  });
}

SymbolId CodeChecker::pattern_relation(const syntax::Expr& written) {
  if (written.kind != syntax::ExprKind::Call) return kNoSymbol;
  if (std::none_of(written.arguments.begin(), written.arguments.end(), is_placeholder)) return kNoSymbol;
  const SymbolId id = find_callable(written.name);
  return id != kNoSymbol && is_type(session_.symbol(id).kind) ? id : kNoSymbol;
}

const Expr* CodeChecker::call(const syntax::Expr& written) {
  // Only a built-in takes `for` clauses, so nothing hides it in that form.
  const SymbolId id = written.kind == syntax::ExprKind::Call ? find_callable(written.name) : kNoSymbol;
  if (id == kNoSymbol) {
    const Expr* builtin = builtin_call(written);
    return builtin != nullptr ? builtin : not_callable(written);
  }
  session_.note_use(id, written.name.span);
  if (session_.symbol(id).kind == SymbolKind::Function) return call_function(written, id, ExprKind::Call);
  return lookup(written, id);
}

const Expr* CodeChecker::not_callable(const syntax::Expr& written) {
  const syntax::Name& name = written.name;
  const bool has_clauses = written.kind == syntax::ExprKind::Aggregate;
  SymbolId other = find_inner(name.text);
  if (other == kNoSymbol) other = session_.find_declared(name);
  if (other == kNoSymbol) {
    const auto fits = [&](SymbolId id) {
      const SymbolKind kind = session_.symbol(id).kind;
      return !has_clauses && (kind == SymbolKind::Function || kind == SymbolKind::ObjectType);
    };
    session_.report_unknown(name, has_clauses ? "aggregate" : "function", fits, builtin_names());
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
    if (expr.kind == syntax::ExprKind::Range || pattern_relation(expr) != kNoSymbol) {
      const Type* element = nullptr;
      source(expr, element);
    } else if (!is_placeholder(argument) && type_in_expression(expr) == nullptr) {
      value(expr);
    }
  }
  return build_.error(written);
}

bool CodeChecker::has_positional_arguments(const syntax::Expr& written, size_t least, size_t most, Span declared) {
  for (const syntax::Argument& argument : written.arguments) {
    if (argument.name.empty()) continue;
    diagnostics_.report(diag::kNamedArgument, argument.name.span, written.name.text)
        .note("only `spawn`, `link` and enum members do");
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

std::optional<Operands> CodeChecker::arguments(const syntax::Expr& written, SymbolId callee,
                                               const std::vector<SymbolId>& slots, bool takes_placeholders) {
  if (!has_positional_arguments(written, slots.size(), slots.size(), session_.symbol(callee).name_span)) {
    abandon(written);
    return std::nullopt;
  }
  Operands operands(slots.size());
  for (size_t i = 0; i < slots.size(); ++i) {
    if (takes_placeholders && is_placeholder(written.arguments[i])) continue;
    const Expr* argument = value(*written.arguments[i].value);
    operands[i] =
        build_.coerce(argument, session_.type_of(slots[i], argument->span), session_.symbol(slots[i]).name_span);
  }
  return operands;
}

const Expr* CodeChecker::call_function(const syntax::Expr& written, SymbolId id, ExprKind kind) {
  const int32_t index = session_.symbol(id).index;
  const Function& target = program_.functions[index];
  if (kind != ExprKind::Can && target.changes_world()) {
    require_effects(written.name.span, concat("call the transaction `", target.name, '`'));
  }
  const Type* result = session_.type_of(id, written.name.span);
  const size_t count = target.parameters.size();
  if (failed(result) || !has_positional_arguments(written, count, count, target.name_span)) return abandon(written);
  Operands operands;
  for (size_t i = 0; i < count; ++i) {
    const Expr* argument = value(*written.arguments[i].value);
    operands.push_back(build_.coerce(argument, target.locals[i].type, target.locals[i].span));
  }
  Expr* expr =
      build_.make(kind, kind == ExprKind::Call ? result : types_.boolean(), written, std::move(operands), index);
  expr->skips_ended_check = kind == ExprKind::Can && setting_.is_end_condition;
  return expr;
}

const Expr* CodeChecker::attempt(const syntax::Expr& written) {
  const SymbolId id = session_.resolve(written.name, "a transaction", [&](SymbolId one) {
    const Symbol& symbol = session_.symbol(one);
    return symbol.kind == SymbolKind::Function && program_.functions[symbol.index].is_transaction();
  });
  if (id == kNoSymbol) return abandon(written);
  return call_function(written, id, written.kind == syntax::ExprKind::Try ? ExprKind::Try : ExprKind::Can);
}

Clause CodeChecker::pattern(const syntax::Expr& written, SymbolId id) {
  Clause result{.kind = SourceKind::Pattern, .span = written.span};
  const Type* type = session_.type_of(id, written.name.span);
  if (failed(type)) {
    abandon(written);
    return result;
  }
  const std::vector<SymbolId>& fields = session_.object_scopes[type->declaration].fields;
  const std::vector<SymbolId> keys(fields.begin(), fields.begin() + program_.object_types[type->declaration].keys);
  if (std::optional<Operands> operands = arguments(written, id, keys, true)) {
    result.object_type = type->declaration;
    result.operands = std::move(*operands);
  }
  return result;
}

const Expr* CodeChecker::lookup(const syntax::Expr& written, SymbolId id) {
  const Clause keys = pattern(written, id);
  if (keys.object_type < 0) return build_.error(written);
  if (std::any_of(written.arguments.begin(), written.arguments.end(), is_placeholder)) {
    diagnostics_.report(diag::kMisplacedPattern, written.span)
        .help("it may match many facts: use `first(…)`, `any(…)`, `count(…)` or a `for`");
    return build_.error(written);
  }
  return build_.make(ExprKind::Lookup, types_.reference(keys.object_type), written, keys.operands, keys.object_type);
}

const Expr* CodeChecker::creation(const syntax::Expr& written) {
  const bool is_link = written.kind == syntax::ExprKind::Link;
  require_effects(written.span, is_link ? "link a fact" : "spawn an object");
  const SymbolId id = session_.resolve(written.name, is_link ? "a relation" : "a kind", [&](SymbolId one) {
    return may_name_object_type(session_, one, written.name.span, is_link);
  });
  const Type* type = id == kNoSymbol ? build_.poison() : session_.type_of(id, written.name.span);
  if (failed(type)) return abandon(written);

  const ObjectScope& scope = session_.object_scopes[type->declaration];
  std::vector<int32_t> targets =
      match_arguments(session_, written.name, written.arguments, scope.members, scope.fields.size());
  Operands operands;
  for (size_t i = 0; i < targets.size(); ++i) {
    const Expr* argument = value(*written.arguments[i].value);
    if (targets[i] < 0) continue;
    const SymbolId slot = scope.fields[targets[i]];
    operands.push_back(
        build_.coerce(argument, session_.type_of(slot, argument->span), session_.symbol(slot).name_span));
  }
  if (operands.size() != targets.size() || !has_its_keys(written, program_.object_types[type->declaration], targets)) {
    return build_.error(written);
  }
  Expr* expr =
      build_.make(is_link ? ExprKind::Link : ExprKind::Spawn, type, written, std::move(operands), type->declaration);
  expr->targets = std::move(targets);
  return expr;
}

bool CodeChecker::has_its_keys(const syntax::Expr& written, const ObjectType& relation,
                               const std::vector<int32_t>& targets) {
  for (size_t i = 0; i < targets.size(); ++i) {
    const syntax::Name& name = written.arguments[i].name;
    if (name.empty() || targets[i] >= relation.keys) continue;
    diagnostics_.report(diag::kNamedKey, name.span, name.text);
    return false;
  }
  for (int32_t key = 0; key < relation.keys; ++key) {
    if (static_cast<size_t>(key) < targets.size() && targets[key] == key) continue;
    diagnostics_.report(diag::kMissingArgument, written.name.span, written.name.text, relation.fields[key].name)
        .label(relation.fields[key].name_span, "declared here");
    return false;
  }
  return true;
}

const Stmt* CodeChecker::emit(const syntax::Stmt& written) {
  require_effects(written.at, "emit an event");
  const syntax::Expr& event = *written.values[0];
  Stmt* stmt = build_.statement(StmtKind::Emit, written.span);
  const SymbolId id = session_.resolve(event.name, "an event",
                                       [&](SymbolId one) { return session_.symbol(one).kind == SymbolKind::Event; });
  if (id == kNoSymbol) {
    abandon(event);
    return stmt;
  }
  stmt->index = session_.symbol(id).index;
  stmt->values = arguments(event, id, session_.event_fields[stmt->index], false).value_or(Operands{});
  return stmt;
}

}  // namespace relc::sema
