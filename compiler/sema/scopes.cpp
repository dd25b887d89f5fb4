// Locals, and what a bare name means in an expression.
#include <limits>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool is_formula(FunctionKind kind) {
  return kind == FunctionKind::Formula || kind == FunctionKind::Invariant || kind == FunctionKind::Conserved;
}

}  // namespace

CodeChecker::CodeChecker(Session& session, Function& function, Setting setting)
    : session_(session),
      program_(session.program),
      types_(session.types),
      build_(session.build),
      diagnostics_(session.diagnostics),
      function_(function),
      setting_(setting),
      local_kinds_(function.parameters.size(), LocalKind::Parameter) {
  function.locals.resize(function.parameters.size());
  if (function.owner >= 0) visible_["self"] = {.local = 0};
}

CodeChecker::Scope::~Scope() {
  for (; checker_.declared_.size() > size_; checker_.declared_.pop_back()) {
    const auto variable = checker_.visible_.extract(checker_.declared_.back());
    checker_.session_.table.symbols[variable.mapped().symbol].scope = span_;
  }
}

CodeChecker::Purity::Purity(CodeChecker& checker, std::string_view as, bool is_pure)
    : setting_(checker.setting_), before_(setting_) {
  if (before_.pure_as.empty() && is_pure) setting_.pure_as = as;
  if (before_.no_edits_as.empty()) setting_.no_edits_as = as;
}

void CodeChecker::require_edits(Span span) {
  if (setting_.no_edits_as.empty()) return;
  diagnostics_.report(diag::kMisplacedEdit, span, setting_.no_edits_as).help("do this in a statement of its own");
}

void CodeChecker::name_parameter(int32_t local, std::string_view name, const Type* type) {
  function_.locals[local].name = name;
  function_.locals[local].type = type;
  visible_[name] = {.local = local};
}

void CodeChecker::require_effects(Span span, std::string_view action) {
  if (setting_.pure_as.empty()) return;
  Diagnostic& impure = diagnostics_.report(diag::kImpure, span, setting_.pure_as, action);
  if (function_.kind == FunctionKind::Fn) {
    impure.label(function_.name_span, "make this a `transaction` if it is to change the world");
  } else if (function_.changes_world() && setting_.pure_as != "a constant") {
    impure.help(setting_.pure_as == "an aggregate" ? "do this in a statement of its own, or in the body of a `for`"
                                                   : "do this first, and keep the result in a `let`");
  }
}

void CodeChecker::declare_parameters(const std::vector<syntax::Field>& parameters) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    make_visible(parameters[i].name, static_cast<int32_t>(i), LocalKind::Parameter);
  }
}

int32_t CodeChecker::add_temporary(const Type* type, Span span) {
  function_.locals.push_back({.type = failed(type) ? build_.poison() : type, .span = span});
  local_kinds_.push_back(LocalKind::Let);
  return static_cast<int32_t>(function_.locals.size() - 1);
}

int32_t CodeChecker::declare_local(const syntax::Name& name, const Type* type, LocalKind kind) {
  const int32_t local = add_temporary(type, name.span);
  if (name.text != "_") function_.locals[local].name = name.text;
  function_.locals[local].is_mutable = kind == LocalKind::Var;
  local_kinds_[local] = kind;
  make_visible(name, local, kind);
  return local;
}

void CodeChecker::make_visible(const syntax::Name& name, int32_t local, LocalKind kind) {
  if (name.empty() || name.text == "_") return;
  const auto [entry, is_new] = visible_.try_emplace(name.text);
  if (!is_new) {
    const int32_t other = entry->second.local;
    Diagnostic& hidden = diagnostics_.report(
        diag::kHiddenLocal, name.span, local_kinds_[other] == LocalKind::Parameter ? "parameter" : "local", name.text);
    hidden.label(function_.locals[other].span, "first declared here");
    hidden.help(kind == LocalKind::Let || kind == LocalKind::Var
                    ? "choose another name, or assign to a `var` without declaring it again"
                    : "choose another name");
    // Later uses may mean either one.
    if (function_.locals[other].type != function_.locals[local].type) {
      entry->second.local = add_temporary(types_.error(), function_.locals[other].span);
    }
    return;
  }
  const SymbolId symbol =
      session_.add_symbol({.kind = kind == LocalKind::Parameter ? SymbolKind::Parameter : SymbolKind::Local,
                           .name = std::string(name.text),
                           .name_span = name.span,
                           .type = function_.locals[local].type,
                           .scope = function_.span});
  entry->second = {local, symbol};
  declared_.push_back(name.text);
}

const Expr* CodeChecker::read_local(int32_t local, Origin origin) {
  return build_.make(expr::Local{local}, function_.locals[local].type, origin);
}

SymbolId CodeChecker::find_inner(std::string_view name) const {
  if (const auto found = visible_.find(name); found != visible_.end()) return found->second.symbol;
  return function_.owner < 0 ? kNoSymbol : find_in(session_.object_scopes[function_.owner].members, name);
}

const Expr* CodeChecker::name(const syntax::Expr& written) {
  if (const auto found = visible_.find(written.name.text); found != visible_.end()) {
    if (found->second.symbol != kNoSymbol) session_.note_use(found->second.symbol, written.name.span);
    return read_local(found->second.local, written);
  }
  if (const SymbolId member = find_inner(written.name.text); member != kNoSymbol) {
    return read_member(written, read_local(0, written), member);
  }
  const SymbolId id = session_.find_declared(written.name);
  if (id != kNoSymbol) return declared_value(written, id);
  if (const Expr* builtin = builtin_value(written)) return builtin;
  report_unknown_value(written.name);
  return build_.error(written);
}

bool CodeChecker::is_unknown_name(const syntax::Expr& written) {
  return written.kind == syntax::ExprKind::Name && !visible_.contains(written.name.text) &&
         find_inner(written.name.text) == kNoSymbol && session_.find_declared(written.name) == kNoSymbol &&
         builtin_value(written) == nullptr;
}

const Expr* CodeChecker::declared_value(const syntax::Expr& written, SymbolId id) {
  if (session_.declared[id].is_broken) return build_.error(written);
  const SymbolKind kind = session_.symbol(id).kind;
  const int32_t index = session_.symbol(id).index;
  if (kind == SymbolKind::Global) return global(written, id);
  if (kind == SymbolKind::Constant || (kind == SymbolKind::Function && is_formula(program_.functions[index].kind))) {
    session_.note_use(id, written.span);
    const Type* type = session_.type_of(id, written.span);
    if (failed(type)) return build_.error(written);
    if (kind == SymbolKind::Constant) return build_.make(expr::Constant{index}, type, written);
    return build_.make(expr::Call{index}, type, written);
  }
  Diagnostic& wrong = session_.report_wrong_sort(written.name, id, "a value");
  const std::string_view text = written.name.text;
  if (kind == SymbolKind::Function) wrong.help(concat("call it: `", text, "(…)`"));
  if (kind == SymbolKind::Record) wrong.help(concat("make one: `", text, "(…)`"));
  if (kind == SymbolKind::Union) wrong.help(concat("a case is written `", text, ".name`"));
  if (kind == SymbolKind::Enum) wrong.help(concat("a member is written `", text, ".name`"));
  if (kind == SymbolKind::ObjectType) {
    wrong.help(concat("`first(", text, ")` is one of them, `count(", text, ")` is how many, and `for x in ", text,
                      "` visits all"));
  }
  return build_.error(written);
}

const Expr* CodeChecker::global(const syntax::Expr& written, SymbolId id) {
  session_.note_use(id, written.span);
  const int32_t index = session_.symbol(id).index;
  const int32_t own = setting_.initialised_global;
  if (own < 0 || index < own) {
    return build_.make(expr::Global{index}, session_.type_of(id, written.span), written);
  }
  const std::string what = index == own ? "that global itself" : concat("the later global `", written.name.text, '`');
  Diagnostic& early = diagnostics_.report(diag::kLaterGlobal, written.span, program_.globals[own].name, what);
  if (index != own) {
    early.label(session_.symbol(id).name_span, "declared here").help("globals are set up in source order: move it up");
  }
  return build_.error(written);
}

const Expr* CodeChecker::builtin_value(const syntax::Expr& written) {
  const std::optional<BuiltinValue> which = find_builtin_value(written.name.text);
  if (!which) return nullptr;
  switch (*which) {
    case BuiltinValue::MaxInt: return build_.integer(std::numeric_limits<int64_t>::max(), written);
    case BuiltinValue::MinInt: return build_.integer(std::numeric_limits<int64_t>::min(), written);
    case BuiltinValue::Ended: return build_.make(expr::Call{program_.ended}, types_.boolean(), written);
  }
  return nullptr;
}

Diagnostic* CodeChecker::report_unknown_value(const syntax::Name& name) {
  std::vector<std::string_view> others = builtin_names(BuiltinHelp::Sort::Value);
  others.insert(others.end(), {"true", "false", "none"});
  constexpr size_t kNearestLocals = 100;
  others.insert(others.end(), declared_.end() - std::min(declared_.size(), kNearestLocals), declared_.end());
  if (function_.owner >= 0) {
    for (const auto& [member, id] : session_.object_scopes[function_.owner].members) others.push_back(member);
  }
  return session_.report_unknown(name, "value", [](SymbolId) { return true; }, others);
}

const Type* CodeChecker::type_in_expression(const syntax::Expr& written) {
  if (written.kind != syntax::ExprKind::Name || visible_.contains(written.name.text)) return nullptr;
  if (find_inner(written.name.text) != kNoSymbol) return nullptr;
  const SymbolId id = session_.find_declared(written.name);
  if (id == kNoSymbol || !is_type(session_.symbol(id).kind)) return nullptr;
  session_.note_use(id, written.span);
  return session_.type_of(id, written.span);
}

}  // namespace relc::sema
