// The cases of unions, and the constructs that have arms: `match` and `ask`.
#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

/// The values, or cases, that a subject of this type can have.
Alternative everything_of(const Type* subject) {
  if (subject->is(TypeKind::Union)) subject = subject->members[rel::kUnionCase].type;
  return {subject->low, subject->high};
}

}  // namespace

/// The values that the arms so far are sure to take.
class CodeChecker::Coverage {
 public:
  /// Those of the range that they may not take.
  std::vector<std::pair<Word, Word>> gaps(Word low, Word high) const {
    std::vector<std::pair<Word, Word>> result;
    auto run = runs_.upper_bound(low);
    if (run != runs_.begin()) --run;
    for (; run != runs_.end() && run->first <= high; ++run) {
      if (run->second < low) continue;
      if (run->first > low) result.emplace_back(low, run->first - 1);
      if (run->second >= high) return result;
      low = run->second + 1;
    }
    result.emplace_back(low, high);
    return result;
  }

  void add(const Alternative& pattern) {
    for (const auto& gap : gaps(pattern.low, pattern.high)) runs_.insert(gap);
  }

  bool is_unsound = false;  ///< A pattern had an error, and may have been meant to take anything.

 private:
  std::map<Word, Word> runs_;
};

int32_t CodeChecker::find_case(const syntax::Name& name, const Type* type) {
  const Names& cases = session_.union_scopes[type->declaration].cases;
  const SymbolId id = find_in(cases, name.text);
  if (id == kNoSymbol) {
    if (!name.empty()) session_.report_unknown_member(name, build_.name_of(type), "case", cases);
    return -1;
  }
  session_.note_use(id, name.span);
  return session_.symbol(id).index;
}

const Expr* CodeChecker::union_value(const syntax::Expr& written, const Type* type) {
  const int32_t which = find_case(written.name, type);
  if (which < 0) return build_.error(written);
  std::optional<std::vector<FieldValue>> fields =
      field_values(written, session_.union_scopes[type->declaration].fields[which]);
  if (!fields) return build_.error(written);
  for (FieldValue& given : *fields) given.field += program_.unions[type->declaration].cases[which].first_member;
  fields->push_back({rel::kUnionCase, build_.integer(which, written)});
  return build_.operation(expr::RecordOf{std::move(*fields)}, type, written);
}

const Expr* CodeChecker::case_test(const syntax::Expr& written, const Expr* subject, const Type* type) {
  if (written.member.empty()) {
    diagnostics_.report(diag::kBadOperand, written.name.span, "is", "a case of a union", build_.name_of(type))
        .help(concat("write `is ", written.name.text, ".name`"));
    return build_.error(written);
  }
  const int32_t which = find_case(written.member, type);
  subject = build_.coerce(subject, type);
  if (which < 0 || failed(subject)) return build_.error(written);
  const Expr* own = build_.make(expr::RecordField{subject, rel::kUnionCase}, types_.integer(), *subject);
  return build_.make(expr::Compare{Comparison::Equal, own, build_.integer(which, written)}, types_.boolean(), written);
}

const Expr* CodeChecker::guard(const syntax::Expr& written) {
  const Purity purity(*this, "a `where`");
  return condition(written);
}

const Expr* CodeChecker::match_subject(const syntax::Expr& written) {
  const Expr* subject = value(written);
  const auto has_cases = [](const Type* type) {
    return is_integer(type) || type->is(TypeKind::Enum) || type->is(TypeKind::Union);
  };
  return accepts("match", {subject}, has_cases, "a union, an enum, an `int` or a `bool`") ? subject
                                                                                          : build_.error(written);
}

/// Gives an empty range after an error.
Alternative CodeChecker::pattern_of(const syntax::Expr& grouped, const Type* subject) {
  const syntax::Expr& written = ungrouped(grouped);
  Alternative wrong = {1, 0};
  if (written.kind == syntax::ExprKind::Placeholder) return everything_of(subject);
  if (subject->is(TypeKind::Union) || failed(subject)) return case_pattern(written, subject);
  const auto word_of = [&](const syntax::Expr& one) -> std::optional<Word> {
    const bool is_bare_member =
        one.kind == syntax::ExprKind::Name && subject->is(TypeKind::Enum) &&
        (session_.enum_scopes[subject->declaration].members.contains(one.name.text) || is_unknown_name(one));
    if (is_bare_member) return known_word(*enum_member(one, subject));
    const std::optional<Value> value = constant(one, subject);
    return value ? std::optional(value->words[0]) : std::nullopt;
  };
  if (written.kind != syntax::ExprKind::Range) {
    const std::optional<Word> word = word_of(written);
    return word ? Alternative{*word, *word} : wrong;
  }
  const std::optional<Word> low = word_of(*written.operands[0]);
  const std::optional<Word> end = word_of(*written.operands[1]);
  if (!low || !end) return wrong;
  if (*low < *end || (*low == *end && written.inclusive)) return {*low, written.inclusive ? *end : *end - 1};
  diagnostics_.report(diag::kEmptyRange, written.span, program_.sources->text(written.span));
  return wrong;
}

Alternative CodeChecker::case_pattern(const syntax::Expr& written, const Type* subject) {
  using enum syntax::ExprKind;
  const bool is_qualified = written.kind == Field || written.kind == Method;
  const bool has_fields = written.kind == Call || written.kind == Method;
  int32_t which = -1;
  if (failed(subject)) {
    build_.poison();
  } else if (is_qualified ? type_in_expression(*written.operands[0]) == subject : has_fields || written.kind == Name) {
    which = find_case(written.name, subject);
  } else {
    diagnostics_.report(diag::kBadPattern, written.span, concat("is not a case of `", build_.name_of(subject), '`'));
  }
  const UnionCase* found = which < 0 ? nullptr : &program_.unions[subject->declaration].cases[which];
  if (found != nullptr && has_fields &&
      !has_positional_arguments(written, found->fields.size(), found->fields.size(), found->name_span)) {
    found = nullptr;
  }
  Alternative pattern = found != nullptr ? Alternative{which, which} : Alternative{1, 0};
  for (int32_t i = 0; i < std::ssize(written.arguments); ++i) {
    const syntax::Expr& field = *written.arguments[i].value;
    if (field.kind == Placeholder) continue;
    if (field.kind != Name) {
      diagnostics_.report(diag::kBadPattern, field.span, "needs a name or `_` for each field")
          .help("name the field, and test it in a `where`");
      continue;
    }
    const int32_t member = found != nullptr ? found->first_member + i : 0;
    const Type* type = found != nullptr ? subject->members[member].type : build_.poison();
    const auto shared = std::ranges::find(shared_names_, field.name.text);
    if (shared == shared_names_.end()) {
      pattern.bindings.push_back({declare_local(field.name, plain(types_, type), LocalKind::Let), member});
      continue;
    }
    const Variable variable = visible_.at(*shared);
    session_.note_use(variable.symbol, field.span);
    if (function_.locals[variable.local].type == plain(types_, type))
      pattern.bindings.push_back({variable.local, member});
  }
  return pattern;
}

ArmTest CodeChecker::arm_test(const syntax::Arm& written, const Expr* subject, Coverage& coverage) {
  ArmTest test;
  const size_t outer_names = declared_.size();
  bool is_reached = false;
  for (const syntax::Expr* one : written.patterns) {
    const Alternative& pattern = test.alternatives.emplace_back(pattern_of(*one, subject->type));
    const size_t names = declared_.size() - outer_names;
    coverage.is_unsound = coverage.is_unsound || pattern.low > pattern.high;
    if (!coverage.is_unsound && test.alternatives.size() > 1 &&
        (pattern.bindings.size() != names || shared_names_.size() != names)) {
      diagnostics_.report(diag::kBadPattern, one->span, "must give the same names and types as the one before it");
    }
    shared_names_.assign(declared_.end() - static_cast<int64_t>(names), declared_.end());
    is_reached = is_reached || coverage.is_unsound || !coverage.gaps(pattern.low, pattern.high).empty();
  }
  shared_names_.clear();
  if (!is_reached && !written.patterns.empty()) {
    diagnostics_.report(diag::kUnreachableArm, written.patterns[0]->span)
        .note("the arms above it take all that it would");
  }
  if (written.guard != nullptr) test.guard = guard(*written.guard);
  for (const Alternative& pattern : test.alternatives) {
    if (test.guard == nullptr && pattern.low <= pattern.high) coverage.add(pattern);
  }
  return test;
}

void CodeChecker::need_coverage(const Expr* subject, const Coverage& coverage, Span at) {
  if (failed(subject) || coverage.is_unsound) return static_cast<void>(build_.poison());
  constexpr size_t kMostNamed = 8;
  const Type* type = declared_type(program_, function_, *subject);
  const Alternative all = everything_of(type);
  const auto name = [&](Word word) -> std::string {
    if (type->is(TypeKind::Union)) return program_.unions[type->declaration].cases[word].name;
    if (type->is(TypeKind::Enum)) return program_.enums[type->declaration].members[word].name;
    if (type->is(TypeKind::Bool)) return word != 0 ? "true" : "false";
    if (word == std::numeric_limits<Word>::min()) return "MIN_INT";
    return word == std::numeric_limits<Word>::max() ? "MAX_INT" : std::to_string(word);
  };
  std::vector<std::string> missing;
  for (const auto& [low, high] : coverage.gaps(all.low, all.high)) {
    if (type->is(TypeKind::Int)) missing.push_back(low == high ? name(low) : concat(name(low), "..=", name(high)));
    for (Word word = low; !type->is(TypeKind::Int) && word <= high; ++word) missing.push_back(name(word));
  }
  if (missing.empty()) return;
  const std::string more = missing.size() > kMostNamed ? concat(" and ", missing.size() - kMostNamed, " more") : "";
  missing.resize(std::min(missing.size(), kMostNamed));
  diagnostics_.report(diag::kMissingCase, at, concat('`', join(missing, "`, `"), '`', more))
      .help("add one, or end with `_ => …`; an arm with a `where` covers nothing");
}

const Expr* CodeChecker::match_expression(const syntax::Expr& written, const Type* wanted) {
  expr::Match match{match_subject(*written.operands[0])};
  Coverage coverage;
  Alternatives results(*this, wanted);
  for (const syntax::Arm& arm : written.arms) {
    const Scope scope(*this, arm.span);
    match.arms.push_back({arm_test(arm, match.subject, coverage)});
    results.add(*arm.value);
  }
  need_coverage(match.subject, coverage, written.operands[0]->span);
  if (match.arms.empty()) return build_.error(written);
  const Type* type = results.finish("the arms of this `match`", written.operands[0]->span);
  for (size_t i = 0; i < match.arms.size(); ++i) match.arms[i].value = results.values[i];
  return build_.operation(std::move(match), type, written);
}

const Stmt* CodeChecker::match_statement(const syntax::Stmt& written) {
  stmt::Match match{match_subject(*written.values[0])};
  Coverage coverage;
  for (const syntax::Arm& arm : written.arms) {
    const Scope scope(*this, arm.span);
    match.arms.push_back({arm_test(arm, match.subject, coverage), block(arm.body)});
  }
  need_coverage(match.subject, coverage, written.values[0]->span);
  return build_.statement(std::move(match), written.span);
}

const Stmt* CodeChecker::ask(const syntax::Stmt& written) {
  require_effects(written.at, "ask a question");
  stmt::Ask question;
  if (!written.values.empty()) {
    question.player = value_as(*written.values[0], session_.player_type("asking someone", written.values[0]->span));
  } else if (session_.players != kNoSymbol) {
    diagnostics_.report(diag::kNobodyAsked, written.at).help("write `ask player { … }`");
  }
  for (const syntax::Arm& arm : written.arms) {
    const Scope scope(*this, arm.span);
    const SymbolId id = find_in(session_.own_names, arm.name.text);
    const bool is_known = id != kNoSymbol && !failed(session_.type_of(id, arm.name.span));
    stmt::Ask::Arm& made = question.arms.emplace_back(
        stmt::Ask::Arm{.answer = is_known ? session_.symbol(id).index : -1, .span = arm.span});
    const Function* answer = is_known ? &program_.functions[made.answer] : nullptr;
    bool agrees = answer == nullptr || answer->parameters.size() == arm.parameters.size();
    for (const syntax::Field& parameter : arm.parameters) {
      const Type* own = parameter.type != nullptr ? type(*parameter.type) : build_.poison();
      const size_t i = made.parameters.size();
      made.parameters.push_back(declare_local(parameter.name, own, LocalKind::Parameter));
      agrees =
          agrees && (answer == nullptr || failed(own) ||
                     (own == answer->locals[i].type &&
                      (!own->is(TypeKind::Reference) || parameter.type->optional == answer->parameters[i].takes_none)));
    }
    if (answer != nullptr && answer->name_span != arm.name.span) session_.note_use(id, arm.name.span);
    if (!agrees) {
      diagnostics_.report(diag::kAnswersDiffer, arm.name.span, arm.name.text)
          .label(answer->name_span, "first declared here");
    } else if (answer != nullptr && std::ranges::count(question.arms, made.answer, &stmt::Ask::Arm::answer) > 1) {
      diagnostics_.report(diag::kDuplicateName, arm.name.span, arm.name.text).note("a question has each answer once");
    }
    if (arm.guard != nullptr) {
      made.guard = guard(*arm.guard);
      made.refusal = build_.text({.pieces = {on_one_line(program_.sources->text(arm.guard->span))}});
    }
    made.body = block(arm.body);
  }
  question.otherwise = block(written.otherwise);
  return build_.statement(std::move(question), written.span);
}

}  // namespace relc::sema
