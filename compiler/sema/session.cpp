// Runs the checker's tasks, and takes back those that must be tried again.
#include "compiler/sema/session.h"

#include <set>
#include <tuple>
#include <utility>

#include "compiler/base/diagnostics/sema.def"

namespace relc::sema {

Session::Session(const syntax::Module& module, const ConstantEvaluator& evaluate, Program& program, Diagnostics& output)
    : module(module),
      evaluate(evaluate),
      program(program),
      types(program.types),
      build(program, diagnostics),
      agenda(output),
      output_(output) {}

void Session::run() {
  keep_diagnostics();
  agenda.run_all([this](const std::function<void()>& work) { return attempt(work); });
}

bool Session::attempt(const std::function<void()>& work) {
  const size_t expressions = program.expressions.size();
  const size_t statements = program.statements.size();
  const size_t texts = program.texts.size();
  const size_t symbols = table.symbols.size();
  const size_t uses = table.uses.size();
  const size_t receivers = table.receivers.size();
  const int64_t poisons = build.poison_count();

  work();
  if (!agenda.is_waiting()) {
    const bool succeeded = !diagnostics.has_errors() && build.poison_count() == poisons;
    keep_diagnostics();
    return succeeded;
  }
  program.expressions.resize(expressions);
  program.statements.resize(statements);
  program.texts.resize(texts);
  table.symbols.resize(symbols);
  table.uses.resize(uses);
  table.receivers.resize(receivers);
  diagnostics = {};
  return false;
}

void Session::keep_diagnostics() {
  if (diagnostics.all().empty()) return;
  // A formula entry of an `apply` is checked for each row that uses it, and may say the same each time.
  std::set<std::tuple<int32_t, uint32_t, std::string_view>> seen;
  for (const Diagnostic& one : diagnostics.all()) {
    if (!seen.emplace(one.span.file, one.span.begin, one.message).second) continue;
    output_.report({one.severity, one.name, ""}, one.span) = one;
  }
  diagnostics = {};
}

bool Session::need(Task task, Span where) {
  if (task < 0 || agenda.need(task, where)) return true;
  build.poison();
  return false;
}

const Type* Session::type_of(SymbolId id, Span where) {
  return !declared[id].is_broken && need(declared[id].task, where) ? symbol(id).type : build.poison();
}

SymbolId Session::add_symbol(Symbol symbol) {
  table.symbols.push_back(std::move(symbol));
  return static_cast<SymbolId>(table.symbols.size() - 1);
}

Word Session::intern(const std::string& string) {
  const auto [entry, is_new] = strings_.try_emplace(string, std::ssize(program.strings));
  if (is_new) program.strings.push_back(string);
  return entry->second;
}

const Type* Session::player_type(std::string_view user, Span where) {
  if (players != kNoSymbol) return type_of(players, where);
  diagnostics.report(diag::kNoPlayers, where, user).help("name them with an enum or a range: `players Seat`");
  return build.poison();
}

SymbolId Session::find_declared(const syntax::Name& name, const std::function<bool(SymbolId)>& fits) const {
  for (const Names* names : {&own_names, &standard_names}) {
    if (names == &own_names && is_standard(name.span)) continue;
    const SymbolId found = find_in(*names, name.text);
    if (found != kNoSymbol && (!fits || declared[found].is_broken || fits(found))) return found;
  }
  return kNoSymbol;
}

}  // namespace relc::sema
