// The value in a cell of a table, as spreadsheets and people write it.
#include <algorithm>
#include <regex>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/base/runtime_text.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/tables.h"
#include "runtime/text/big_text.h"

namespace relc::sema {
namespace {

constexpr size_t kLongestNumber = 200;

struct Spelling {
  std::string plain;  ///< As `rel::parse_number` reads it; empty if the cell is not a number.
  std::string problem;
};

Spelling spell_number(std::string text, char separator) {
  static const std::regex kOddSpaces("\xC2\xA0|\xE2\x80\xAF|\xE2\x80\x89");
  static const std::regex kNumber(R"(([-+]?)([0-9][0-9_]*(?:[., '][0-9]+)*|[.,][0-9]+)([eE][-+]?[0-9]+)? ?(%?))");
  static const std::regex kGrouped(R"([1-9][0-9]{0,2}([., '])[0-9]{3}(\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?)");
  if (text.size() > kLongestNumber) return {};
  if (text.starts_with("\xE2\x88\x92")) text.replace(0, 3, "-");
  text = std::regex_replace(text, kOddSpaces, " ");
  std::smatch parts;
  if (text.size() > 2 && text.front() == '(' && text.back() == ')' &&
      std::regex_match(text.substr(1, text.size() - 2), kNumber)) {
    return {.problem = concat('`', text, "` could be a negative number, as in accounts; write it without brackets")};
  }
  if (!std::regex_match(text, parts, kNumber)) return {};
  std::string digits = parts[2];
  const auto marks = [&] {
    return std::ranges::count_if(digits, [](char c) { return c != '_' && !rel::is_digit(c); });
  };
  if (std::smatch groups; std::regex_match(digits, groups, kGrouped)) {
    const char mark = *groups[1].first;
    const std::string whole = std::regex_replace(digits, std::regex("[.,]"), "");
    if (marks() == 1 && (mark == ',' || (mark == '.' && separator == ';'))) {
      std::ranges::replace(digits, ',', '.');
      return {.problem = concat('`', text, "` could be ", whole, " or ", digits,
                                "; write it without a thousands separator, or with another number of places")};
    }
    if (marks() > 1 || mark != '.') std::erase(digits, mark);
  } else if (digits.find(',') != std::string::npos && separator == ',') {
    return {.problem = concat('`', text, "` has a decimal comma, in a file whose cells are separated by commas")};
  }
  std::ranges::replace(digits, ',', '.');
  if (marks() > 1 || digits.find_first_of(" '") != std::string::npos)
    return {.problem = concat('`', text, "` is not a number")};
  if (digits.starts_with('.')) digits.insert(0, "0");
  if (parts[4].length() > 0 && parts[3].length() > 0) return {.problem = concat('`', text, "` is not a number")};
  return {concat(parts[1] == "-" ? "-" : "", digits, parts[3].str(), parts[4].length() > 0 ? "e-2" : "")};
}

std::optional<Value> number_in(Session& session, const syntax::Cell& cell, const std::string& plain, const Type* type) {
  std::vector<Word> words(type->words);
  rel::Parsed parsed = rel::Parsed::Ok;
  if (type->is(TypeKind::Big)) {
    rel::Big number;
    parsed = rel::parse_big(to_chars(plain), number);
    words = {number.significand, number.scale};
  } else {
    const rel::ValueKind kind = type->is(TypeKind::Fixed)   ? rel::ValueKind::Fixed
                                : type->is(TypeKind::Float) ? rel::ValueKind::Float
                                                            : rel::ValueKind::Int;
    parsed = rel::parse_number(to_chars(plain), kind, words[0]);
  }
  if (parsed == rel::Parsed::Ok && type->holds(words[0])) return Value{type, std::move(words)};
  const std::string_view cause = parsed != rel::Parsed::TooPrecise ? "` is out of range for `"
                                 : type->is(TypeKind::Fixed)       ? "` has more than the six places of a `"
                                                                   : "` is not a whole number, as it must be for `";
  report_cell(session, cell, concat('`', cell.text, cause, session.build.name_of(type), '`'));
  return std::nullopt;
}

/// The member of an enum, or the case of a union, that the cell names; or -1.
int32_t member_in(Session& session, const syntax::Cell& cell, const Names& members) {
  SymbolId id = find_in(members, cell.text);
  const std::string name = name_in_cell(cell.text);
  if (id == kNoSymbol) id = find_in(members, name);
  for (auto member = members.begin(); id == kNoSymbol && member != members.end(); ++member) {
    if (name_in_cell(member->first) == name) id = member->second;
  }
  return id == kNoSymbol ? -1 : session.symbol(id).index;
}

/// What goes wrong is told of the cell.
std::optional<Value> expression_in(Session& session, const syntax::Cell& cell, const Type* type) {
  std::string problem;
  const syntax::Expr* written = session.cells.parse(cell, problem);
  if (written == nullptr) {
    report_cell(session, cell, concat('`', abridge(cell.text), "` is not of type `", session.build.name_of(type), '`'))
        .note(concat("as an expression: ", problem));
    return std::nullopt;
  }
  Diagnostics earlier = std::exchange(session.diagnostics, {});
  const size_t uses = session.table.uses.size();
  Function scratch;
  scratch.kind = FunctionKind::Internal;
  std::optional<Value> value = CodeChecker(session, scratch, {.is_cell = true}).constant(*written, type);
  // An editor must not take the whole cell for one name.
  for (size_t use = uses; use < session.table.uses.size(); ++use) session.table.uses[use].span = {};
  const Diagnostics found = std::exchange(session.diagnostics, std::move(earlier));
  for (const Diagnostic& one : found.all()) {
    if (one.severity == Severity::Error) report_cell(session, cell, one.message).helps = one.helps;
  }
  return value;
}

}  // namespace

std::optional<Value> cell_value(Session& session, const syntax::Cell& cell, char separator, const Type* type) {
  if (failed(type)) return std::nullopt;
  if (type->is(TypeKind::Text)) return Value{type, {session.intern(cell.text)}};
  if (const std::string name = name_in_cell(cell.text); type->is(TypeKind::Bool) && name.size() == cell.text.size()) {
    if (name == "true" || name == "false") return Value{type, {name == "true" ? 1 : 0}};
  }
  if (is_number(type) && !type->is(TypeKind::Bool)) {
    const Spelling number = spell_number(cell.text, separator);
    if (!number.plain.empty()) return number_in(session, cell, number.plain, type);
    if (!number.problem.empty()) {
      report_cell(session, cell, number.problem);
      return std::nullopt;
    }
  }
  if (type->is(TypeKind::Enum)) {
    const Names& members = session.enum_scopes[type->declaration].members;
    if (const int32_t member = member_in(session, cell, members); member >= 0) return Value{type, {member}};
    if (cell.text.find_first_of(".([") == std::string::npos &&
        session.find_declared({cell.text, cell.span}) == kNoSymbol) {
      std::vector<std::string_view> names;
      for (const Declaration& member : session.program.enums[type->declaration].members) names.push_back(member.name);
      report_cell(session, cell,
                  concat('`', abridge(cell.text), "` is not a member of `", session.build.name_of(type), '`'))
          .suggest(name_in_cell(cell.text), names);
      return std::nullopt;
    }
  }
  syntax::Cell spelled = cell;
  if (type->is(TypeKind::Union)) {
    const size_t end = std::min(cell.text.find('('), cell.text.size());
    const int32_t which = member_in(session, {cell.text.substr(0, end)}, session.union_scopes[type->declaration].cases);
    if (which >= 0) spelled.text.replace(0, end, session.program.unions[type->declaration].cases[which].name);
  }
  return expression_in(session, spelled, type);
}

}  // namespace relc::sema
