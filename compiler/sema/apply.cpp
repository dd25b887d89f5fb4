// Reduces `apply M to […]` to plain expressions.
#include <algorithm>
#include <span>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {
namespace {

bool is_zero_coefficient(const Type* scalar, Word word) {
  return scalar->is(TypeKind::Float) ? rel::float_from_word(word) == 0 : word == 0;
}

bool is_unit_coefficient(const Type* scalar, Word word) {
  if (scalar->is(TypeKind::Float)) return rel::float_from_word(word) == 1;
  return word == (scalar->is(TypeKind::Fixed) ? rel::kFixedOne : 1);
}

std::span<const Word> matrix_row(const Value& matrix, size_t row) {
  const auto columns = static_cast<size_t>(matrix.type->element->length);
  return std::span(matrix.words).subspan(row * columns, columns);
}

}  // namespace

struct CodeChecker::ApplyEntry {
  const syntax::Expr* written = nullptr;
  const Expr* value = nullptr;  ///< Null for a formula entry.
  int32_t position = -1;        ///< In `Apply::entries`.
  int32_t local = -1;
  bool is_used = false;

  bool is_reference() const { return value != nullptr && value->type->is(TypeKind::Reference); }
};

void CodeChecker::apply(const syntax::Stmt& written, Block& out) {
  const Purity purity(*this, "an `apply`", false);
  if (apply_power(written, out)) return;
  stmt::Apply apply;
  const std::optional<Value> matrix = constant(*written.values[0], nullptr);
  std::vector<ApplyEntry> entries;
  for (const syntax::Expr* entry : written.places) entries.push_back(apply_entry(*entry, apply));
  if (matrix && fits_entries(written, matrix->type)) {
    const int errors = diagnostics_.error_count();
    for (int64_t row = 0; row < matrix->type->length && diagnostics_.error_count() == errors; ++row) {
      apply_row(*matrix, row, entries, apply, written.span);
    }
  }
  for (const ApplyEntry& entry : entries) {
    if (entry.value == nullptr && !entry.is_used) formula_entry(*entry.written, build_.integer(0, written.span));
  }
  out.push_back(build_.statement(std::move(apply), written.span));
}

bool CodeChecker::apply_power(const syntax::Stmt& written, Block& out) {
  const syntax::Expr& call = ungrouped(*written.values[0]);
  const BuiltinFunction* builtin =
      call.kind == syntax::ExprKind::Call ? find_builtin_function(call.name.text) : nullptr;
  if (builtin == nullptr || builtin->builtin != Builtin::Pow || find_callable(call.name) != kNoSymbol) return false;
  if (!has_positional_arguments(call, 2, 2)) return true;
  const Expr* matrix = value(call);
  const std::optional<Value> base = failed(matrix) ? std::nullopt : constant(*call.arguments[0].value, matrix->type);
  if (!base || !fits_entries(written, base->type)) return true;
  const int32_t local = add_temporary(matrix->type, call.span);
  out.push_back(build_.statement(stmt::Let{local, matrix}, written.span));

  stmt::Apply apply;
  std::vector<ApplyEntry> entries;
  for (const syntax::Expr* entry : written.places) {
    const ApplyEntry& last = entries.emplace_back(apply_entry(*entry, apply));
    if (last.value != nullptr && !last.is_reference()) continue;
    diagnostics_.report(diag::kBadOperand, entry->span, "apply pow", "only numbers",
                        program_.sources->text(entry->span));
    return true;
  }
  const Type* scalar = base->type->innermost();
  const auto is_used = [&](size_t row, size_t column) {
    return !is_zero_coefficient(scalar, matrix_row(*base, row)[column]);
  };
  for (size_t row = 0; row < entries.size(); ++row) {
    // A term of the power can be other than 0 only where a path through the matrix leads.
    std::vector<size_t> columns = {row};
    for (size_t done = 0; done < columns.size(); ++done) {
      for (size_t next = 0; next < entries.size(); ++next) {
        if (is_used(columns[done], next) && std::ranges::count(columns, next) == 0) columns.push_back(next);
      }
    }
    if (columns.size() == 1 && is_unit_coefficient(scalar, matrix_row(*base, row)[row])) continue;
    std::ranges::sort(columns);
    const Span span = written.span;
    const Expr* own = build_.make(expr::Element{read_local(local, span), build_.integer(static_cast<Word>(row), span)},
                                  matrix->type->element, span);
    const Expr* sum = nullptr;
    for (const size_t column : columns) {
      const Expr* weight =
          build_.make(expr::Element{own, build_.integer(static_cast<Word>(column), span)}, scalar, span);
      const Expr* term =
          arithmetic(BinaryOperator::Multiply, "*", {weight, read_local(entries[column].local, span)}, span);
      sum = sum == nullptr ? term : arithmetic(BinaryOperator::Add, "+", {sum, term}, span);
    }
    apply.stores.push_back({entries[row].position, build_.coerce(sum, assignable(*entries[row].value))});
  }
  out.push_back(build_.statement(std::move(apply), written.span));
  return true;
}

bool CodeChecker::has_placeholder(const syntax::Expr& written) {
  if (written.kind == syntax::ExprKind::Placeholder) return true;
  const bool is_pattern = pattern_relation(written) != kNoSymbol;
  for (const syntax::Argument& argument : written.arguments) {
    if (is_pattern && argument.value->kind == syntax::ExprKind::Placeholder) continue;
    if (has_placeholder(*argument.value)) return true;
  }
  for (const syntax::Clause& one : written.clauses) {
    for (const syntax::Expr* part : {one.source, one.filter, one.key, one.limit}) {
      if (part != nullptr && has_placeholder(*part)) return true;
    }
  }
  for (const syntax::Arm& arm : written.arms) {
    if (has_placeholder(*arm.value) || (arm.guard != nullptr && has_placeholder(*arm.guard))) return true;
  }
  return std::any_of(written.operands.begin(), written.operands.end(),
                     [&](const syntax::Expr* operand) { return has_placeholder(*operand); });
}

CodeChecker::ApplyEntry CodeChecker::apply_entry(const syntax::Expr& written, stmt::Apply& apply) {
  if (has_placeholder(written)) return {.written = &written};
  const Expr* entry = value(written);
  if (!failed(entry) && !(is_number(entry->type) && entry->type->is_scalar()) &&
      !entry->type->is(TypeKind::Reference)) {
    diagnostics_.report(diag::kBadEntry, written.span, build_.name_of(entry->type));
    entry = build_.error(written);
  }
  const int32_t local = add_temporary(plain(types_, entry->type), written.span);
  apply.entries.push_back({entry, local});
  return {&written, entry, static_cast<int32_t>(apply.entries.size() - 1), local};
}

bool CodeChecker::fits_entries(const syntax::Stmt& written, const Type* matrix) {
  const Span span = written.values[0]->span;
  if (rank(matrix) != 2 || !is_number(matrix->innermost()) || matrix->is_compound()) {
    Diagnostic& bad = diagnostics_.report(diag::kNotAMatrix, span, build_.name_of(matrix));
    if (rank(matrix) == 1) bad.help("a matrix of one row is written `[[1, 2]]`");
    return false;
  }
  const auto entries = static_cast<int64_t>(written.places.size());
  const std::string column = concat(entries, entries == 1 ? " entry" : " entries");
  if (matrix->element->length != entries) {
    diagnostics_.report(diag::kMatrixSize, span, counted(matrix->element->length, "column"), column)
        .note("it needs a column for each entry");
  } else if (matrix->length > entries) {
    diagnostics_.report(diag::kMatrixSize, span, counted(matrix->length, "row"), column)
        .note("each row gives the new value of one entry");
  }
  return matrix->element->length == entries && matrix->length <= entries;
}

void CodeChecker::apply_row(const Value& matrix, size_t row, std::vector<ApplyEntry>& entries, stmt::Apply& apply,
                            Span whole) {
  const Type* scalar = matrix.type->innermost();
  const std::span<const Word> coefficients = matrix_row(matrix, row);
  const auto terms = std::count_if(coefficients.begin(), coefficients.end(),
                                   [&](Word word) { return !is_zero_coefficient(scalar, word); });
  if (terms == 1 && is_unit_coefficient(scalar, coefficients[row])) return;

  const ApplyEntry& target = entries[row];
  const Span span = target.written->span;
  if (target.value == nullptr) {
    diagnostics_.report(diag::kBadRow, span, row, "would change a formula entry")
        .help("put formula entries last, and leave their rows out");
  } else if (target.is_reference() && terms > 0) {
    diagnostics_.report(diag::kBadRow, span, row, "would change a reference")
        .note("a row of zeros erases the object, and a row of the identity matrix keeps it");
  } else if (target.is_reference()) {
    require_effects(span, "erase an object");
    apply.erasures.push_back(target.position);
  } else if (!failed(target.value) &&
             target.value->is<expr::Literal, expr::Unary, expr::Binary, expr::Compare, expr::BuiltinCall>()) {
    diagnostics_.report(diag::kBadRow, span, row, "would change an entry that is not a place")
        .help("put such entries last, and leave their rows out");
  } else if (terms > kMaxRowTerms) {
    diagnostics_.report(diag::kBadRow, span, row, concat("has more than ", kMaxRowTerms, " terms"));
  } else {
    const Type* type = assignable(*target.value);
    const Expr* result = row_value(matrix, row, entries, whole);
    if (!failed(result) && !failed(type) && !widens(result->type, type)) {
      diagnostics_.report(
          diag::kBadRow, span, row,
          concat("gives `", build_.name_of(result->type), "` for an entry of type `", build_.name_of(type), '`'));
      return;
    }
    apply.stores.push_back({target.position, build_.coerce(result, type)});
  }
}

const Expr* CodeChecker::row_value(const Value& matrix, size_t row, std::vector<ApplyEntry>& entries, Span span) {
  const Type* scalar = matrix.type->innermost();
  const std::span<const Word> coefficients = matrix_row(matrix, row);
  const Expr* sum = nullptr;
  const ApplyEntry* formula = nullptr;
  for (size_t column = 0; column < entries.size(); ++column) {
    const Word coefficient = coefficients[column];
    if (is_zero_coefficient(scalar, coefficient)) continue;
    ApplyEntry& entry = entries[column];
    const bool is_unit = is_unit_coefficient(scalar, coefficient);
    std::string_view fault;
    if (entry.is_reference()) fault = "uses a reference as a number";
    if (entry.value == nullptr && formula != nullptr) fault = "uses a second formula entry";
    if (entry.value == nullptr && !is_unit) fault = "gives a formula entry a coefficient other than 0 or 1";
    if (fault.empty() && entry.value != nullptr && !failed(entry.value) &&
        common_scalar(types_, scalar, entry.value->type) == nullptr) {
      fault = "mixes `fixed` and `float`: `0.5` is a `fixed`, and `0.5f` is a `float`";
    }
    if (!fault.empty()) {
      diagnostics_.report(diag::kBadRow, entry.written->span, row, fault);
      return build_.error(span);
    }
    entry.is_used = true;
    if (entry.value == nullptr) {
      formula = &entry;
      continue;
    }
    const Expr* term = read_local(entry.local, {entry.written->span, span});
    if (!is_unit || !widens(scalar, term->type) || term->type->is(TypeKind::Bool)) {
      term = arithmetic(BinaryOperator::Multiply, "*", {build_.literal(scalar, coefficient, span), term}, span);
    }
    sum = sum == nullptr ? term : arithmetic(BinaryOperator::Add, "+", {sum, term}, span);
  }
  if (sum == nullptr) sum = build_.integer(0, span);
  return formula == nullptr ? sum : formula_entry(*formula->written, sum);
}

const Expr* CodeChecker::formula_entry(const syntax::Expr& written, const Expr* sum) {
  placeholder_ = sum;
  const Expr* result = value(written);
  placeholder_ = nullptr;
  return result;
}

}  // namespace relc::sema
