// Written types, and the constant expressions that they and other declarations hold.
#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/effects.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/type_name.h"
#include "compiler/sema/walk.h"
#include "runtime/text/format.h"

namespace relc::sema {
namespace {

/// Most constants are plain numbers or tables of them, which need no interpreter.
bool copy_literals(const Program& program, const Expr& expr, std::vector<Word>& words) {
  if (const auto* literal = expr.as<expr::Literal>()) {
    words.push_back(literal->word);
    return true;
  }
  if (const auto* constant = expr.as<expr::Constant>()) {
    const std::vector<Word>& value = program.constants[constant->constant].value;
    words.insert(words.end(), value.begin(), value.end());
    return true;
  }
  const auto* array = expr.as<expr::ArrayOf>();
  return array != nullptr && !expr.type->is_compound() &&
         std::ranges::all_of(array->elements, [&](const Expr* one) { return copy_literals(program, *one, words); });
}

bool contains(Span outer, Span inner) {
  return outer.file == inner.file && outer.begin <= inner.begin && inner.end <= outer.end;
}

}  // namespace

const Type* CodeChecker::type(const syntax::Type& written) {
  const Type* result = nullptr;
  switch (written.kind) {
    case syntax::TypeKind::Error: return build_.poison();
    case syntax::TypeKind::Named: result = named_type(written.name); break;
    case syntax::TypeKind::Range: result = range_type(*written.range); break;
    case syntax::TypeKind::Array:
    case syntax::TypeKind::List: result = sequence_type(written, type(*written.element)); break;
  }
  if (written.optional && !failed(result) && !result->is(TypeKind::Reference)) {
    diagnostics_.report(diag::kOptionalValue, written.span, build_.name_of(result))
        .note("only a reference can be `none`");
  }
  return result;
}

const Type* CodeChecker::sequence_type(const syntax::Type& written, const Type* element) {
  const Type* array = array_type(element, *written.length, written.span);
  return written.kind == syntax::TypeKind::Array || failed(array) ? array : types_.list(element, array->length);
}

const Type* CodeChecker::named_type(const syntax::Name& name) {
  const auto fits = [&](SymbolId id) { return is_type(session_.symbol(id).kind); };
  if (const SymbolId id = session_.find_declared(name, fits); id != kNoSymbol) {
    session_.note_use(id, name.span);
    return session_.type_of(id, name.span);
  }
  if (const std::optional<BuiltinType> builtin = find_builtin_type(name.text)) return builtin_type(*builtin);
  if (const SymbolId other = session_.find_declared(name); other != kNoSymbol) {
    session_.report_wrong_sort(name, other, "a type");
  } else {
    session_.report_unknown(name, "type", fits, builtin_names(BuiltinHelp::Sort::Type));
  }
  return build_.poison();
}

const Type* CodeChecker::builtin_type(BuiltinType which) {
  switch (which) {
    case BuiltinType::Int: return types_.integer();
    case BuiltinType::Fixed: return types_.fixed();
    case BuiltinType::Float: return types_.floating();
    case BuiltinType::Bool: return types_.boolean();
    case BuiltinType::Object: return types_.reference(kAnyObjectType);
    case BuiltinType::Text: return types_.text();
    case BuiltinType::Big: return types_.big();
    case BuiltinType::Vec2: return types_.array(types_.floating(), 2);
    case BuiltinType::Vec3: return types_.array(types_.floating(), 3);
  }
  return build_.poison();
}

const Type* CodeChecker::range_type(const syntax::Expr& range) {
  if (range.kind != syntax::ExprKind::Range) return build_.poison();
  const std::optional<Value> ends[] = {constant(*range.operands[0], nullptr), constant(*range.operands[1], nullptr)};
  if (!ends[0] || !ends[1]) return build_.poison();
  const Type* type = types_.integer();
  for (const std::optional<Value>& end : ends) {
    if (type->is(TypeKind::Int) && (end->type->is(TypeKind::Fixed) || end->type->is(TypeKind::Float))) type = end->type;
  }
  Word words[2] = {};
  for (size_t side = 0; side < 2; ++side) {
    const std::optional<Value> end = ends[side]->type == type ? ends[side] : constant(*range.operands[side], type);
    if (!end) return build_.poison();
    words[side] = end->words[0];
  }
  const auto [low, end] = words;
  const bool is_float = type->is(TypeKind::Float);
  const float last = rel::float_from_word(end);
  const bool is_ascending = is_float ? rel::float_from_word(low) < last : low < end;
  const bool is_point = is_float ? rel::float_from_word(low) == last : low == end;
  if (is_ascending || (is_point && range.inclusive)) {
    if (range.inclusive) return types_.range_of(type->kind, low, end);
    return types_.range_of(type->kind, low, is_float ? rel::word_from_float(std::nextafter(last, -INFINITY)) : end - 1);
  }
  Diagnostic& empty = diagnostics_.report(
      diag::kEmptyRange, range.span,
      concat(number_literal(type->kind, low), range.inclusive ? "..=" : "..", number_literal(type->kind, end)));
  if (is_point) empty.fix("`..` leaves its end out, and `..=` takes it in", range.at, "..=");
  return build_.poison();
}

const Type* CodeChecker::array_type(const Type* element, const syntax::Expr& length, Span span) {
  if (const Type* named = type_in_expression(length)) {
    if (named->is(TypeKind::Enum)) return build_.array_type(element, named->high + 1, named->declaration, span);
    if (failed(named)) return named;
  }
  const std::optional<int64_t> count = constant_int(length);
  if (!count) return build_.poison();
  if (*count >= 1) return build_.array_type(element, *count, -1, span);
  diagnostics_.report(diag::kBadLength, length.span, *count);
  return build_.poison();
}

std::optional<int64_t> CodeChecker::constant_int(const syntax::Expr& written) {
  const std::optional<Value> result = constant(written, types_.integer());
  return result ? std::optional(result->words[0]) : std::nullopt;
}

std::optional<Word> CodeChecker::known_word(const Expr& expr) const {
  if (failed(&expr) || !expr.type->is_scalar()) return std::nullopt;
  if (const auto* literal = expr.as<expr::Literal>()) return literal->word;
  const auto* name = expr.as<expr::Constant>();
  return name != nullptr ? std::optional(program_.constants[name->constant].value[0]) : std::nullopt;
}

std::optional<Value> CodeChecker::constant(const syntax::Expr& written, const Type* wanted) {
  const auto first_own_local = static_cast<int32_t>(function_.locals.size());
  const int errors = diagnostics_.error_count();
  const int64_t poisons = build_.poison_count();
  const Purity purity(*this, "a constant");
  const Expr* expr = wanted != nullptr ? value_as(written, wanted) : value(written);

  const bool is_sound = diagnostics_.error_count() == errors && build_.poison_count() == poisons;
  if (!is_sound || !is_constant(*expr, first_own_local)) return std::nullopt;
  std::optional<std::vector<Word>> words = run(*expr, std::ssize(function_.locals) > first_own_local);
  if (!words) return std::nullopt;
  if (wanted == nullptr) return Value{plain(types_, expr->type), std::move(*words)};
  const Type* scalar = wanted->innermost();
  for (const Word word : *words) {
    if (!scalar->is_bounded() || scalar->holds(word)) continue;
    diagnostics_.report(diag::kConstantOutOfRange, written.span, number_literal(scalar->kind, word),
                        build_.name_of(scalar));
    return std::nullopt;
  }
  return Value{wanted, std::move(*words)};
}

bool CodeChecker::is_constant(const Expr& expr, int32_t first_own_local) {
  bool is_ready = true;
  const Expr* culprit = nullptr;
  walk_expressions(expr, [&](const Expr& part) {
    const auto* local = part.as<expr::Local>();
    bool varies = reads_world_itself(program_, part) || (local != nullptr && local->local < first_own_local);
    if (callee_of(part) >= 0 && !varies) {
      const Summary& callee = session_.summaries[callee_of(part)];
      const bool is_known = session_.need(callee.task, part.at);
      is_ready = is_ready && is_known;
      varies = is_known && callee.reads_world;
    }
    if (varies && culprit == nullptr) culprit = &part;
  });
  if (culprit == nullptr) return is_ready;

  if (culprit->is<expr::Local>()) {
    diagnostics_.report(diag::kNotConstant, culprit->at, concat("use `", program_.sources->text(culprit->span), '`'))
        .note("an array's length, the ends of a range type and the matrix of an `apply` are constants");
    return false;
  }
  std::string action = "read the world";
  if (const auto* call = culprit->as<expr::Call>()) {
    action = concat("use `", program_.functions[call->function].name, "`, which reads the world");
  }
  diagnostics_.report(diag::kNotConstant, culprit->at, action)
      .note("its value is fixed when the program is compiled; a `formula` follows the world");
  return false;
}

std::optional<std::vector<Word>> CodeChecker::run(const Expr& expr, bool has_locals) {
  if (std::vector<Word> words; copy_literals(program_, expr, words)) return words;

  Function wrapper;
  wrapper.kind = FunctionKind::Internal;
  wrapper.result = plain(types_, expr.type);
  wrapper.span = wrapper.name_span = expr.span;
  wrapper.body = {build_.statement(stmt::Return{&expr}, expr.span)};
  // Laying out a long function's locals for each of its constants would take quadratic time.
  if (has_locals) std::swap(wrapper.locals, function_.locals);
  ConstantValue result = session_.evaluate(program_, wrapper);
  if (has_locals) std::swap(wrapper.locals, function_.locals);

  if (result.cause == rel::Cause::Ok) return std::move(result.words);
  if (result.cause == rel::Cause::Interrupted) {
    diagnostics_.report(diag::kConstantTooSlow, expr.span).help("compute it in `init`, into a global");
  } else if (contains(expr.span, result.at)) {
    diagnostics_.report(diag::kConstantFault, result.at, rel::fault_name(result.cause));
  } else {
    Diagnostic& fault = diagnostics_.report(diag::kConstantFault, expr.span, rel::fault_name(result.cause));
    if (result.at.valid()) fault.label(result.at, "the fault is here");
  }
  return std::nullopt;
}

}  // namespace relc::sema
