// Written types, and the constant expressions that they and other declarations hold.
#include <iterator>
#include <utility>

#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"
#include "compiler/sema/summary.h"
#include "compiler/sema/walk.h"
#include "runtime/text/format.h"

namespace relc::sema {
namespace {

/// Most constants are plain numbers or tables of them, which need no interpreter.
bool copy_literals(const Program& program, const Expr& expr, std::vector<Word>& words) {
  if (expr.kind == ExprKind::Literal) {
    words.push_back(expr.word);
    return true;
  }
  if (expr.kind == ExprKind::Constant) {
    const std::vector<Word>& value = program.constants[expr.index].value;
    words.insert(words.end(), value.begin(), value.end());
    return true;
  }
  if (expr.kind != ExprKind::ArrayOf) return false;
  for (const Expr* element : expr.operands) {
    if (!copy_literals(program, *element, words)) return false;
  }
  return true;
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
    case syntax::TypeKind::Array: result = array_type(type(*written.element), *written.length, written.span); break;
  }
  if (written.optional && !failed(result) && !result->is(TypeKind::Reference)) {
    diagnostics_.report(diag::kOptionalValue, written.span, build_.name_of(result))
        .note("only a reference can be `none`");
  }
  return result;
}

const Type* CodeChecker::named_type(const syntax::Name& name) {
  const auto fits = [&](SymbolId id) { return is_type(session_.symbol(id).kind); };
  if (const SymbolId id = session_.find_declared(name, fits); id != kNoSymbol) {
    session_.note_use(id, name.span);
    return session_.type_of(id, name.span);
  }
  if (name.text == "int") return types_.integer();
  if (name.text == "fixed") return types_.fixed();
  if (name.text == "float") return types_.floating();
  if (name.text == "bool") return types_.boolean();
  if (name.text == "object") return types_.reference(-1);
  if (name.text == "vec2") return types_.array(types_.floating(), 2);
  if (name.text == "vec3") return types_.array(types_.floating(), 3);
  if (const SymbolId other = session_.find_declared(name); other != kNoSymbol) {
    session_.report_wrong_sort(name, other, "a type");
  } else {
    session_.report_unknown(name, "type", fits, {"int", "fixed", "float", "bool", "object", "vec2", "vec3"});
  }
  return build_.poison();
}

const Type* CodeChecker::range_type(const syntax::Expr& range) {
  if (range.kind != syntax::ExprKind::Range) return build_.poison();
  const std::optional<int64_t> low = constant_int(*range.operands[0]);
  const std::optional<int64_t> end = constant_int(*range.operands[1]);
  if (!low || !end) return build_.poison();
  if (*low < *end || (*low == *end && range.inclusive)) return types_.range(*low, range.inclusive ? *end : *end - 1);
  Diagnostic& empty =
      diagnostics_.report(diag::kEmptyRange, range.span, concat(*low, range.inclusive ? "..=" : "..", *end));
  if (*low == *end) empty.fix("`..` leaves its end out, and `..=` takes it in", range.at, "..=");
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

std::optional<Value> CodeChecker::constant(const syntax::Expr& written, const Type* wanted) {
  const auto first_own_local = static_cast<int32_t>(function_.locals.size());
  const int errors = diagnostics_.error_count();
  const int64_t poisons = build_.poison_count();
  const Purity purity(*this, "a constant");
  const Expr* expr = value(written);
  if (wanted != nullptr) expr = build_.coerce(expr, wanted);

  const bool is_sound = diagnostics_.error_count() == errors && build_.poison_count() == poisons;
  if (!is_sound || !is_constant(*expr, first_own_local)) return std::nullopt;
  std::optional<std::vector<Word>> words = run(*expr, std::ssize(function_.locals) > first_own_local);
  if (!words) return std::nullopt;
  if (wanted == nullptr) return Value{plain(types_, expr->type), std::move(*words)};
  const Type* scalar = wanted->innermost();
  for (const Word word : *words) {
    if (!scalar->is_range() || (word >= scalar->low && word <= scalar->high)) continue;
    diagnostics_.report(diag::kConstantOutOfRange, written.span, word, build_.name_of(scalar));
    return std::nullopt;
  }
  return Value{wanted, std::move(*words)};
}

bool CodeChecker::is_constant(const Expr& expr, int32_t first_own_local) {
  bool is_ready = true;
  const Expr* culprit = nullptr;
  walk_expressions(expr, [&](const Expr& part) {
    bool varies = reads_world(part) || (part.kind == ExprKind::Local && part.index < first_own_local);
    if (is_call(part) && !varies) {
      const Summary& callee = session_.summaries[part.index];
      const bool is_known = session_.need(callee.task, part.at);
      is_ready = is_ready && is_known;
      varies = is_known && callee.reads_world;
    }
    if (varies && culprit == nullptr) culprit = &part;
  });
  if (culprit == nullptr) return is_ready;

  if (culprit->kind == ExprKind::Local) {
    diagnostics_.report(diag::kNotConstant, culprit->at, concat("use `", program_.sources->text(culprit->span), '`'))
        .note("an array's length, the ends of a range type and the matrix of an `apply` are constants");
    return false;
  }
  std::string action = "read the world";
  if (culprit->kind == ExprKind::Call) {
    action = concat("use `", program_.functions[culprit->index].name, "`, which reads the world");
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
  wrapper.body = {build_.statement(StmtKind::Return, expr.span, {&expr})};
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
