// Explains names that mean nothing or the wrong thing, and guesses what was meant.
#include <algorithm>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/session.h"

namespace relc::sema {
namespace {

/// What programmers of other languages write for a `sort` of name.
struct Habit {
  std::string_view sort;
  std::string_view words;
  std::string_view replacement;
  std::string_view advice;
};

constexpr Habit kHabits[] = {
    {"value", "MAX INT_MAX INT64_MAX LLONG_MAX MAX_VALUE Infinity", "MAX_INT", "the largest `int` is `MAX_INT`"},
    {"value", "MIN INT_MIN INT64_MIN LLONG_MIN MIN_VALUE", "MIN_INT", "the smallest `int` is `MIN_INT`"},
    {"value", "True TRUE", "true", "write `true`"},
    {"value", "False FALSE", "false", "write `false`"},
    {"value", "null NULL nullptr nil None undefined", "none", "a reference to no object is `none`"},
    {"value", "this", "self", "a formula among fields sees its object as `self`"},
    {"value", "self", "", "only a formula among the fields of a kind or relation has a `self`"},
    {"value", "PI TAU PI_F TAU_F", "", "it is in the standard library: `import \"std/math.rel\"`"},
    {"value", "int fixed float bool object", "", "this is a built-in type, which is neither a value nor a source"},
    {"value", "Math math", "", "built-in functions have no prefix: `max(a, b)`"},
    {"type", "i8 i16 i32 i64 u8 u16 u32 u64 usize long short uint integer Int Integer int32_t int64_t size_t", "int",
     "the integer type is `int`, and a range such as `0..=255` stores a smaller one"},
    {"type", "f32 f64 double real Float", "float", "the types with a fraction are `float` and `fixed`"},
    {"type", "number decimal", "fixed", "the types with a fraction are `fixed` and `float`"},
    {"type", "boolean Boolean Bool", "bool", "write `bool`"},
    {"type", "string String str char", "text",
     "a string is a `text`, which the rules can show but the world cannot hold"},
    {"type", "void", "", "a transaction that returns nothing has no `-> T`"},
    {"type", "Vec List list Array array vector Map map dict Set set", "",
     "use an array, `[T; N]`, for a fixed number of values, a list, `[T; ..=N]`, for up to `N`, and a `kind` or "
     "`relation` for any number"},
    {"function", "sort sorted", "", "order a source with `by`, as in `xs = [x for x in xs by x.cost]`"},
    {"function", "reverse", "reversed", "write `reversed`"},
    {"function", "log", "", "the logarithms are `ln` and `log10`"},
    {"function", "push append pop shuffle clear insert remove", "",
     "a list is edited by a method: `xs.push(e)`, `xs.shuffle()`"},
    {"function", "MAX fmax", "max", "write `max`"},
    {"function", "MIN fmin", "min", "write `min`"},
    {"function", "rand randint randrange", "", "draw with `random(1..=6)` or `chance(0.25)`"},
    {"function", "range", "", "a range is written `0..n`, or `1..=n` to take in its end"},
    {"function", "size sizeof", "", "`len(a)` is an array's length, and `count(Frog)` the number of objects"},
    {"function", "length", "", "`len(a)` is an array's length; a vector's needs `import \"std/math.rel\"`"},
    {"function", "int fixed float bool", "", "a conversion is written `x as int`"},
    {"function", "vec2 vec3", "", "a vector is written as an array: `[1, 2.5f]`"},
    {"function", "assert", "", "a rule says `require c`, and a test says `expect c`"},
    {"function", "sin cos atan2 lerp normalise distance sinf cosf atan2f lerpf lengthf normalisef distancef", "",
     "it is in the standard library: `import \"std/math.rel\"`"},
};

std::string_view describe_function(FunctionKind kind) {
  switch (kind) {
    case FunctionKind::Fn: return "a `fn`";
    case FunctionKind::Invariant: return "an invariant";
    case FunctionKind::Transaction: return "a transaction";
    case FunctionKind::Action: return "an action";
    case FunctionKind::Formula:
    case FunctionKind::Conserved:
    case FunctionKind::Initialiser:
    case FunctionKind::Test:
    case FunctionKind::Internal: break;
  }
  return "a formula";
}

}  // namespace

std::string_view Session::describe(SymbolId id) const {
  const Symbol& found = symbol(id);
  switch (found.kind) {
    case SymbolKind::Constant: return "a constant";
    case SymbolKind::Alias: return "a type";
    case SymbolKind::Enum: return "an enum";
    case SymbolKind::Member: return "an enum member";
    case SymbolKind::Global: return "a global";
    case SymbolKind::ObjectType: return program.object_types[found.index].is_relation() ? "a relation" : "a kind";
    case SymbolKind::Event: return "an event";
    case SymbolKind::Function: return describe_function(program.functions[found.index].kind);
    case SymbolKind::Parameter: return "a parameter";
    case SymbolKind::Local: return "a local";
    case SymbolKind::Record: return "a record";
    case SymbolKind::Union: return "a union";
    case SymbolKind::Case: return "a case";
    case SymbolKind::CaseField:
    case SymbolKind::EnumField:
    case SymbolKind::RecordField:
    case SymbolKind::Field:
    case SymbolKind::EventField: break;
  }
  return "a field";
}

Diagnostic& Session::report_wrong_sort(const syntax::Name& name, SymbolId found, std::string_view wanted) {
  note_use(found, name.span);
  return diagnostics.report(diag::kWrongSortOfName, name.span, name.text, describe(found), wanted)
      .label(symbol(found).name_span, "declared here");
}

SymbolId Session::resolve(const syntax::Name& name, std::string_view wanted,
                          const std::function<bool(SymbolId)>& fits) {
  if (const SymbolId id = find_declared(name, fits); id != kNoSymbol) {
    note_use(id, name.span);
    return declared[id].is_broken ? kNoSymbol : id;
  }
  const SymbolId other = find_declared(name);
  if (other == kNoSymbol) {
    const auto is_candidate = [&](SymbolId id) { return symbol(id).kind != SymbolKind::Alias && fits(id); };
    report_unknown(name, wanted.substr(wanted.find(' ') + 1), is_candidate);
    return kNoSymbol;
  }
  Diagnostic& wrong = report_wrong_sort(name, other, wanted);
  if (symbol(other).kind == SymbolKind::ObjectType) {
    wrong.help("`spawn` makes an object of a kind, and `link` makes a fact of a relation");
  }
  if (symbol(other).kind == SymbolKind::Record) wrong.help(concat("a record is a value, written `", name.text, "(…)`"));
  return kNoSymbol;
}

/// A suggestion looks at every name, so a file with thousands of errors gets them for the first few alone.
bool Session::may_suggest() {
  constexpr int kMaxSuggestions = 200;
  return suggestions_++ < kMaxSuggestions;
}

bool Session::advise_on_name(Diagnostic& diagnostic, const syntax::Name& name, std::string_view sort) const {
  for (size_t i = 0; i < enum_scopes.size() && sort == "value"; ++i) {
    if (!enum_scopes[i].members.contains(name.text)) continue;
    const std::string member = concat(program.enums[i].name, '.', name.text);
    diagnostic.fix(concat("a member is written with its enum: `", member, '`'), name.span, member);
    return true;
  }
  for (size_t i = 0; i < union_scopes.size() && (sort == "value" || sort == "function"); ++i) {
    if (!union_scopes[i].cases.contains(name.text)) continue;
    const std::string whole = concat(program.unions[i].name, '.', name.text);
    diagnostic.fix(concat("a case is written with its union: `", whole, '`'), name.span, whole);
    return true;
  }
  for (const Habit& habit : kHabits) {
    const std::vector<std::string_view> words = split(habit.words, ' ');
    if (habit.sort != sort || std::find(words.begin(), words.end(), name.text) == words.end()) continue;
    if (habit.replacement.empty()) {
      diagnostic.help(std::string(habit.advice));
    } else {
      diagnostic.fix(std::string(habit.advice), name.span, std::string(habit.replacement));
    }
    return true;
  }
  return false;
}

Diagnostic* Session::report_unknown(const syntax::Name& name, std::string_view sort,
                                    const std::function<bool(SymbolId)>& fits, std::vector<std::string_view> others) {
  build.poison();
  if (module.may_lack_names || name.empty()) return nullptr;
  Diagnostic& unknown = diagnostics.report(diag::kUnknownName, name.span, sort, name.text);
  if (!may_suggest() || advise_on_name(unknown, name, sort)) return &unknown;
  for (const Names* names : {&own_names, &standard_names}) {
    for (const auto& [text, id] : *names) {
      if (fits(id)) others.push_back(text);
    }
  }
  std::sort(others.begin(), others.end());
  return &unknown.suggest(name.text, others);
}

Diagnostic& Session::report_unknown_member(const syntax::Name& name, std::string_view owner, std::string_view sort,
                                           const Names& members) {
  Diagnostic& unknown = diagnostics.report(diag::kUnknownMember, name.span, owner, sort, name.text);
  if (!may_suggest()) return unknown;
  std::vector<std::string_view> names;
  for (const auto& [text, id] : members) names.push_back(text);
  std::sort(names.begin(), names.end());
  unknown.suggest(name.text, names);
  constexpr size_t kMaxListed = 12;
  if (unknown.fixes.empty() && !names.empty() && names.size() <= kMaxListed) {
    unknown.note(concat("it has `", join(names, "`, `"), '`'));
  }
  return unknown;
}

}  // namespace relc::sema
