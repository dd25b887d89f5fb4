// Evaluates expressions: the dispatch on their kind, chains of fields and elements, conversions and array forms.
#include <algorithm>
#include <utility>

#include "compiler/interp/machine.h"
#include "compiler/interp/walk.h"
#include "compiler/sema/walk.h"

namespace relc::interp {

void Machine::evaluate_array(const Expr& expr, Word* out) {
  switch (expr.kind) {
    case ExprKind::Coalesce: coalesce(expr, out); break;
    case ExprKind::If: evaluate(branch_taken(expr), out); break;
    case ExprKind::ArrayOf:
    case ExprKind::ArrayFill:
    case ExprKind::ArrayFor: build_array(expr, out); break;
    case ExprKind::Aggregate: aggregate_or_fault(expr, out); break;
    case ExprKind::Operation: array_operation(expr, out); break;
    default: {
      Value scratch;
      copy(locate(expr, scratch, Gap::Faults), *expr.type, out);
    }
  }
}

void Machine::evaluate_all(const std::vector<const Expr*>& values, Value& out) {
  int64_t words = 0;
  for (const Expr* value : values) words += value->type->words;
  Word* next = out.reset(words);
  for (const Expr* value : values) evaluate(*value, std::exchange(next, next + value->type->words));
}

[[gnu::noinline]] void Machine::evaluate_and_drop(const Expr& expr) { evaluate(expr, Value(expr.type->words).data()); }

const Expr& Machine::branch_taken(const Expr& choice) {
  meter_.spend(1);
  return *choice.operands[scalar(*choice.operands[0]) != 0 ? 1 : 2];
}

Word Machine::other_scalar(const Expr& expr) {
  Word word = 0;
  switch (expr.kind) {
    case ExprKind::Coalesce: coalesce(expr, &word); return word;
    case ExprKind::Call: call(expr, &word); return word;
    case ExprKind::Aggregate: aggregate_or_fault(expr, &word); return word;
    case ExprKind::If: return scalar(branch_taken(expr));
    case ExprKind::And: meter_.spend(1); return scalar(*expr.operands[0]) != 0 && scalar(*expr.operands[1]) != 0;
    case ExprKind::Or: meter_.spend(1); return scalar(*expr.operands[0]) != 0 || scalar(*expr.operands[1]) != 0;
    case ExprKind::Is: {
      const Object* object = store_.find(scalar(*expr.operands[0]));
      return object != nullptr && (expr.index < 0 || object->type == expr.index);
    }
    case ExprKind::Try:
    case ExprKind::Can: return attempt(expr);
    case ExprKind::Spawn:
    case ExprKind::Link: return spawn_or_link(expr);
    case ExprKind::Lookup: return lookup(expr);
    default: {
      Value scratch;
      return *locate(expr, scratch, Gap::Faults);
    }
  }
}

/// The words of a value: where they already are, so that reading one element copies no array, or else in `scratch`.
/// They last until the world next changes. Null if the value is missing.
const Word* Machine::locate(const Expr& expr, Value& scratch, Gap gap) {
  switch (expr.kind) {
    case ExprKind::Constant: return program_.constants[expr.index].value.data();
    case ExprKind::Local: return frame_->local(expr.index);
    case ExprKind::Global: return store_.globals() + store_.shape().globals.offsets[expr.index];
    case ExprKind::Field:
    case ExprKind::Id:
    case ExprKind::EnumField:
    case ExprKind::FieldFormula: return locate_member(expr, scratch, gap);
    case ExprKind::Element: return locate_element(expr, scratch, gap);
    case ExprKind::Convert: {
      Value operand;
      const Word* from = locate(*expr.operands[0], operand, expr.is_cast ? Gap::Faults : gap);
      if (from == nullptr) return nullptr;
      convert(expr, from, scratch.reset(expr.type->words));
      return scratch.data();
    }
    default:
      scratch.reset(expr.type->words);
      if (expr.kind == ExprKind::Aggregate && gap == Gap::IsMissing) {
        return aggregate(expr, scratch.data()) ? scratch.data() : nullptr;
      }
      evaluate(expr, scratch.data());
      return scratch.data();
  }
}

const Word* Machine::locate_member(const Expr& expr, Value& scratch, Gap gap) {
  const Expr& operand = *expr.operands[0];
  const Word* found = locate(operand, scratch, gap);
  if (found == nullptr) return nullptr;
  const Word subject = *found;
  if (expr.kind == ExprKind::EnumField) {
    return &program_.enums[operand.type->declaration].fields[expr.index].value[subject * expr.type->words];
  }
  const Object* object = store_.find(subject);
  if (object == nullptr && gap == Gap::IsMissing) return nullptr;
  if (expr.kind == ExprKind::Id) {
    *scratch.reset(1) = object == nullptr ? 0 : subject;
    return scratch.data();
  }
  if (object == nullptr) fault(Cause::None, expr.at);
  if (expr.kind == ExprKind::Field) return &object->words[store_.shape().types[object->type].offsets[expr.index]];
  call_formula(expr, subject, scratch.reset(expr.type->words));
  return scratch.data();
}

const Word* Machine::locate_element(const Expr& expr, Value& scratch, Gap gap) {
  const Expr& array = *expr.operands[0];
  if (!frame_->function.changes_world() || !can_change_world(*expr.operands[1])) {
    const Word* words = locate(array, scratch, gap);
    return words == nullptr ? nullptr : words + element_offset(expr);
  }
  // The array comes first, so the index may not change what it holds.
  Value before;
  const Word* words = locate(array, before, gap);
  if (words == nullptr) return nullptr;
  copy(words, *array.type, scratch.reset(array.type->words));
  return scratch.data() + element_offset(expr);
}

/// Evaluates and checks the index.
int64_t Machine::element_offset(const Expr& element) {
  meter_.spend(1);
  const Word index = scalar(*element.operands[1]);
  if (index < 0 || index >= element.operands[0]->type->length) fault(Cause::OutOfRange, element.at);
  return index * element.type->words;
}

bool Machine::can_change_world(const Expr& expr) const {
  bool can_change = expr.kind == ExprKind::Try || expr.kind == ExprKind::Spawn || expr.kind == ExprKind::Link ||
                    (expr.kind == ExprKind::Call && program_.functions[expr.index].changes_world());
  for_each_child(expr, [&](const Expr& child) { can_change = can_change || can_change_world(child); });
  return can_change;
}

void Machine::coalesce(const Expr& expr, Word* out) {
  meter_.spend(1);
  Value scratch;
  const Word* words = locate(*expr.operands[0], scratch, Gap::IsMissing);
  if (words == nullptr || (expr.type->is(TypeKind::Reference) && live(*words) == 0)) {
    evaluate(*expr.operands[1], out);
  } else {
    copy(words, *expr.type, out);
  }
}

void Machine::convert(const Expr& expr, const Word* from, Word* out) {
  const TypeKind kind = expr.operands[0]->type->innermost()->kind;
  const Type& type = *expr.type->innermost();
  meter_.spend(expr.type->words);
  for (int64_t i = 0; i < expr.type->words; ++i) {
    if (type.is(TypeKind::Reference)) {
      out[i] = live_as(type, from[i]);
    } else {
      out[i] = convert_number(kind, type, kind == TypeKind::Reference ? live(from[i]) : from[i], expr.at);
    }
  }
}

void Machine::build_array(const Expr& expr, Word* out) {
  const Type& element = *expr.type->element;
  if (expr.kind == ExprKind::ArrayOf) {
    meter_.spend(expr.type->length);
    for (const Expr* operand : expr.operands) evaluate(*operand, std::exchange(out, out + element.words));
  } else if (expr.kind == ExprKind::ArrayFor) {
    for (Walk walk(*this, expr.clauses[0]); walk.next(); out += element.words) evaluate(*expr.operands[0], out);
  } else {
    evaluate(*expr.operands[0], out);
    meter_.spend_on_copy(expr.type->words);
    for (int64_t done = element.words; done < expr.type->words; done *= 2) {
      std::copy_n(out, std::min(done, expr.type->words - done), out + done);
    }
  }
}

void Machine::copy(const Word* from, const Type& type, Word* to) {
  if (type.words == 1) {
    *to = *from;
    return;
  }
  meter_.spend_on_copy(type.words);
  std::copy_n(from, type.words, to);
}

}  // namespace relc::interp
