// Looks things up in the table of built-ins.
#include "compiler/sema/builtins.h"

#include <algorithm>

namespace relc {
namespace {

constexpr BuiltinFunction kFunctions[] = {
#define RELC_FUNCTION(enumerator, name, least, most, typing, ...) \
  {Builtin::enumerator, name, least, most, Typing::typing},
#define RELC_SHORTHAND(name, least, most, typing, ...) {std::nullopt, name, least, most, Typing::typing},
#include "compiler/sema/builtins.def"
};

constexpr BuiltinHelp kHelp[] = {
#define RELC_FUNCTION(enumerator, name, least, most, typing, usage, help) \
  {BuiltinHelp::Sort::Function, name, usage, help},
#define RELC_SHORTHAND(name, least, most, typing, usage, help) {BuiltinHelp::Sort::Function, name, usage, help},
#define RELC_AGGREGATE(enumerator, name, usage, help) {BuiltinHelp::Sort::Aggregate, name, usage, help},
#define RELC_SOURCE(enumerator, name, usage, help) {BuiltinHelp::Sort::Source, name, usage, help},
#define RELC_EDIT(enumerator, name, index, element, result, usage, help) {BuiltinHelp::Sort::Edit, name, usage, help},
#define RELC_VALUE(enumerator, name, help) {BuiltinHelp::Sort::Value, name, name, help},
#define RELC_TYPE(enumerator, name, help) {BuiltinHelp::Sort::Type, name, name, help},
#include "compiler/sema/builtins.def"
};

/// An enumerator's value is its position among the rows of its sort.
template <typename Enumeration>
std::optional<Enumeration> find_builtin(BuiltinHelp::Sort sort, std::string_view name) {
  int position = 0;
  for (const BuiltinHelp& row : kHelp) {
    if (row.sort != sort) continue;
    if (row.name == name) return static_cast<Enumeration>(position);
    ++position;
  }
  return std::nullopt;
}

}  // namespace

const BuiltinFunction& row_of(Builtin builtin) { return kFunctions[static_cast<size_t>(builtin)]; }

std::string_view name_of(Aggregate aggregate) {
  return builtin_names(BuiltinHelp::Sort::Aggregate)[static_cast<size_t>(aggregate)];
}

const BuiltinFunction* find_builtin_function(std::string_view name) {
  const BuiltinFunction* found = std::ranges::find(kFunctions, name, &BuiltinFunction::name);
  return found == std::end(kFunctions) ? nullptr : found;
}

std::optional<Aggregate> find_aggregate(std::string_view name) {
  return find_builtin<Aggregate>(BuiltinHelp::Sort::Aggregate, name);
}

std::optional<BuiltinSource> find_builtin_source(std::string_view name) {
  return find_builtin<BuiltinSource>(BuiltinHelp::Sort::Source, name);
}

std::optional<Edit> find_edit(std::string_view name) { return find_builtin<Edit>(BuiltinHelp::Sort::Edit, name); }

std::optional<BuiltinValue> find_builtin_value(std::string_view name) {
  return find_builtin<BuiltinValue>(BuiltinHelp::Sort::Value, name);
}

std::optional<BuiltinType> find_builtin_type(std::string_view name) {
  return find_builtin<BuiltinType>(BuiltinHelp::Sort::Type, name);
}

std::span<const BuiltinHelp> builtin_help() { return kHelp; }

std::vector<std::string_view> builtin_names(BuiltinHelp::Sort sort) {
  std::vector<std::string_view> names;
  for (const BuiltinHelp& row : kHelp) {
    if (row.sort == sort) names.push_back(row.name);
  }
  return names;
}

}  // namespace relc
