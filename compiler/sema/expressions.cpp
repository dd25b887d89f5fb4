// Expressions: literals, fields, elements, `if` and arrays.
#include "compiler/base/diagnostics/sema.def"
#include "compiler/sema/code_checker.h"
#include "compiler/sema/shapes.h"

namespace relc::sema {

const syntax::Expr& ungrouped(const syntax::Expr& expr) {
  return expr.kind == syntax::ExprKind::Group ? ungrouped(*expr.operands[0]) : expr;
}

const Expr* CodeChecker::value(const syntax::Expr& written) {
  const Expr* expr = expression(written);
  if (!expr->type->is(TypeKind::Void)) return expr;
  if (expr->is<expr::ListEdit>()) {
    diagnostics_.report(diag::kNoValue, expr->span, ungrouped(written).name.text)
        .note("it changes the list where it is");
    return build_.error(written);
  }
  const Function& callee = program_.functions[callee_of(*expr)];
  diagnostics_.report(diag::kNoValue, expr->span, callee.name)
      .label(callee.name_span, "declared without `-> T`")
      .help(concat("`try ", callee.name, "(…)` tells whether it was ok"));
  return build_.error(written);
}

const Expr* CodeChecker::expression(const syntax::Expr& written) {
  using enum syntax::ExprKind;
  switch (written.kind) {
    case Error: break;
    case String: return build_.literal(types_.text(), session_.intern(written.string), written);
    case Method: return method(written);
    case Match: return match_expression(written);
    case Big: return build_.big({written.value, written.scale}, written);
    case Int: return build_.integer(written.value, written);
    case Fixed: return build_.literal(types_.fixed(), written.value, written);
    case Float: return build_.literal(types_.floating(), written.value, written);
    case Bool: return build_.literal(types_.boolean(), written.value, written);
    case None: return build_.literal(types_.reference(kAnyObjectType), 0, written);
    case Name: return name(written);
    case Placeholder: return placeholder_ != nullptr ? placeholder_ : not_a_value(written);
    case Range: return not_a_value(written);
    case Group: return expression(*written.operands[0]);
    case Unary: return unary(written);
    case Binary: {
      if (written.op == syntax::Operator::Equal || written.op == syntax::Operator::NotEqual) {
        const Exprs sides = compared(written);
        return binary(written.op, sides[0], sides[1], written);
      }
      const Expr* left = value(*written.operands[0]);
      const bool is_directed = written.op == syntax::Operator::Coalesce && left->type->has_list;
      return binary(written.op, left,
                    is_directed ? value_as(*written.operands[1], left->type) : value(*written.operands[1]), written);
    }
    case As: {
      const Expr* operand = value(*written.operands[0]);
      return build_.cast(operand, named_type(written.name), written);
    }
    case Is: return type_test(written);
    case Field: return field(written);
    case Index: return element(written);
    case Call:
    case Aggregate: return call(written);
    case If: return choice(written);
    case Array: return array_of(written);
    case ArrayFill: return array_fill(written);
    case ArrayFor: return array_for(written);
    case Spawn:
    case Link: return creation(written);
    case Try:
    case Can: return attempt(written);
  }
  return build_.error(written);
}

const Expr* CodeChecker::not_a_value(const syntax::Expr& written) {
  if (written.kind == syntax::ExprKind::Placeholder) {
    diagnostics_.report(diag::kMisplacedPlaceholder, written.span)
        .note("it stands for any key in a pattern, and for a row's sum in an entry of `apply`");
    return build_.error(written);
  }
  for (const syntax::Expr* end : written.operands) value(*end);
  diagnostics_.report(diag::kMisplacedRange, written.span)
      .help("use it as a type, after `in`, or in an aggregate such as `random(1..=6)`");
  return build_.error(written);
}

const Expr* CodeChecker::field(const syntax::Expr& written) {
  const syntax::Expr& receiver = *written.operands[0];
  if (const Type* named = type_in_expression(receiver)) {
    if (failed(named)) return build_.error(written);
    if (named->is(TypeKind::Enum)) return enum_member(written, named);
    if (named->is(TypeKind::Union)) return union_value(written, named);
  }
  const Expr* operand = value(receiver);
  if (failed(operand)) return operand;
  session_.table.receivers.push_back({receiver.span, operand->type});
  if (written.name.empty()) return build_.error(written);
  switch (operand->type->kind) {
    case TypeKind::Reference: return object_field(written, operand);
    case TypeKind::Enum: return enum_field(written, operand);
    case TypeKind::Record: return record_field(written, operand);
    case TypeKind::Array:
    case TypeKind::List: return vector_component(written, operand);
    case TypeKind::Union:
    case TypeKind::Text:
    case TypeKind::Big:
    case TypeKind::Void:
    case TypeKind::Error:
    case TypeKind::Int:
    case TypeKind::Fixed:
    case TypeKind::Float:
    case TypeKind::Bool: break;
  }
  Diagnostic& unknown = session_.report_unknown_member(written.name, build_.name_of(operand->type), "field", {});
  if (operand->type->is(TypeKind::Union)) unknown.help("`match` gives the fields of the case that a union has");
  return build_.error(written);
}

const Expr* CodeChecker::enum_member(const syntax::Expr& written, const Type* type) {
  if (written.name.empty()) return build_.error(written);
  const Names& members = session_.enum_scopes[type->declaration].members;
  const SymbolId id = find_in(members, written.name.text);
  if (id == kNoSymbol) {
    session_.report_unknown_member(written.name, build_.name_of(type), "member", members);
    return build_.error(written);
  }
  session_.note_use(id, written.name.span);
  return build_.literal(type, session_.symbol(id).index, written);
}

const Expr* CodeChecker::enum_field(const syntax::Expr& written, const Expr* member) {
  const EnumScope& scope = session_.enum_scopes[member->type->declaration];
  const SymbolId id = find_in(scope.fields, written.name.text);
  if (id == kNoSymbol) {
    session_.report_unknown_member(written.name, build_.name_of(member->type), "field", scope.fields);
    return build_.error(written);
  }
  session_.note_use(id, written.name.span);
  const int32_t index = session_.symbol(id).index;
  const Type* type = session_.type_of(id, written.name.span);
  // Each member's value is a constant of its own, so one member may be defined by another.
  const auto* known = member->as<expr::Literal>();
  const Task values = known != nullptr ? scope.cells[index][known->word] : scope.whole_fields[index];
  if (!session_.need(values, written.name.span)) return build_.error(written);
  return build_.make(expr::EnumField{member, index}, type, written);
}

const Expr* CodeChecker::object_field(const syntax::Expr& written, const Expr* object) {
  if (written.name.text == "id") return build_.make(expr::Id{object}, types_.integer(), written);
  if (is_any_object(object->type)) {
    Diagnostic& unknown = session_.report_unknown_member(written.name, "object", "field", {});
    for (size_t i = 0; i < session_.object_scopes.size() && unknown.helps.empty(); ++i) {
      if (!session_.object_scopes[i].members.contains(written.name.text)) continue;
      unknown.help(
          concat("say which type it is: `(… as ", program_.object_types[i].name, ").", written.name.text, '`'));
    }
    return build_.error(written);
  }
  const Names& members = session_.object_scopes[object->type->declaration].members;
  const SymbolId id = find_in(members, written.name.text);
  if (id != kNoSymbol) return read_member(written, object, id);
  session_.report_unknown_member(written.name, build_.name_of(object->type), "field", members);
  return build_.error(written);
}

const Expr* CodeChecker::read_member(const syntax::Expr& written, const Expr* object, SymbolId id) {
  session_.note_use(id, written.name.span);
  const Type* type = session_.type_of(id, written.name.span);
  if (failed(type)) return build_.error(written);
  const Symbol& member = session_.symbol(id);
  if (member.kind == SymbolKind::Field) return build_.make(expr::Field{object, member.index}, type, written);
  return build_.make(expr::FieldFormula{object, member.index}, type, written);
}

const Expr* CodeChecker::record_field(const syntax::Expr& written, const Expr* record) {
  const Names& members = session_.record_scopes[record->type->declaration].members;
  const SymbolId id = find_in(members, written.name.text);
  if (id == kNoSymbol) {
    session_.report_unknown_member(written.name, build_.name_of(record->type), "field", members);
    return build_.error(written);
  }
  session_.note_use(id, written.name.span);
  const Symbol& field = session_.symbol(id);
  return build_.make(expr::RecordField{record, field.index}, field.type, written);
}

const Expr* CodeChecker::vector_component(const syntax::Expr& written, const Expr* vector) {
  const std::string_view text = written.name.text;
  const size_t position = text.size() == 1 ? std::string_view("xyzw").find(text[0]) : std::string_view::npos;
  if (position < static_cast<size_t>(vector->type->length) && vector->type->is_array()) {
    const Expr* index = build_.integer(static_cast<int64_t>(position), written.name.span);
    return build_.make(expr::Element{vector, index}, vector->type->element, written);
  }
  Diagnostic& unknown = session_.report_unknown_member(written.name, build_.name_of(vector->type), "field", {});
  if (text == "len" || text == "length" || text == "size" || text == "count") {
    unknown.fix("an array's length is `len(a)`", written.span,
                concat("len(", program_.sources->text(written.operands[0]->span), ')'));
  } else if (vector->type->is_array()) {
    unknown.note(concat("`.x .y .z .w` are elements 0 to 3, and it has ", counted(vector->type->length, "element")));
  }
  return build_.error(written);
}

const Expr* CodeChecker::element(const syntax::Expr& written) {
  const Expr* array = value(*written.operands[0]);
  if (const syntax::Expr& range = ungrouped(*written.operands[1]); range.kind == syntax::ExprKind::Range) {
    for (const syntax::Expr* end : range.operands) value(*end);
    diagnostics_.report(diag::kMisplacedRange, range.span)
        .help(concat("there are no slices: go through the indexes, as in `sum(",
                     program_.sources->text(written.operands[0]->span), "[i] for i in ",
                     program_.sources->text(range.span), ")`"));
    return build_.error(written);
  }
  const Expr* index = value(*written.operands[1]);
  if (failed(array)) return array;
  if (array->type->is(TypeKind::List)) {
    return build_.make(expr::ListElement{array, build_.coerce(index, types_.integer())}, array->type->element, written);
  }
  if (!array->type->is_array()) {
    diagnostics_.report(diag::kNotIndexable, written.at, build_.name_of(array->type));
    return build_.error(written);
  }
  if (!index->type->is(TypeKind::Enum)) {
    index = build_.coerce(index, types_.integer());
  } else if (index->type->high + 1 != array->type->length) {
    diagnostics_
        .report(diag::kEnumIndexSize, index->span, build_.name_of(index->type),
                counted(index->type->high + 1, "member"), array->type->length)
        .help(concat("give the array the type `[T; ", build_.name_of(index->type), "]`, or index with `as int`"));
  }
  return build_.make(expr::Element{array, index}, array->type->element, written);
}

const Expr* CodeChecker::type_test(const syntax::Expr& written) {
  const Expr* object = value(*written.operands[0]);
  const Type* type = named_type(written.name);
  if (type->is(TypeKind::Union)) return case_test(written, object, type);
  if (!written.member.empty() && !failed(type)) {
    Diagnostic& bad =
        diagnostics_.report(diag::kBadOperand, written.name.span, "is", "a case of a union", build_.name_of(type));
    if (type->is(TypeKind::Enum)) bad.fix("members are compared with `==`", written.at, "==");
    return build_.error(written);
  }
  const auto is_reference = [](const Type* one) { return one->is(TypeKind::Reference); };
  if (!accepts("is", {object}, is_reference, "a reference") || failed(type)) return build_.error(written);
  if (is_reference(type)) return build_.make(expr::Is{object, type->declaration}, types_.boolean(), written);
  diagnostics_.report(diag::kBadOperand, written.name.span, "is", "a kind or relation", build_.name_of(type));
  return build_.error(written);
}

const Expr* CodeChecker::choice(const syntax::Expr& written, const Type* wanted) {
  const Expr* test = condition(*written.operands[0]);
  Alternatives branches(*this, wanted);
  branches.add(*written.operands[1]);
  branches.add(*written.operands[2]);
  const Type* type = branches.finish("the branches of this `if`", ungrouped(*written.operands[2]).span);
  return build_.make(expr::If{test, branches.values[0], branches.values[1]}, type, written);
}

const Expr* CodeChecker::array_of(const syntax::Expr& written, const Type* wanted) {
  if (written.operands.empty()) {
    diagnostics_.report(diag::kUntypedList, written.span).help("state it, as in `var xs: [int; ..=10] = []`");
    return build_.error(written);
  }
  Alternatives elements(*this, wanted);
  for (const syntax::Expr* element : written.operands) elements.add(*element);
  const Type* element = elements.finish("the elements of this array", written.span);
  const Type* type = build_.array_type(element, std::ssize(elements.values), -1, written.span);
  return build_.make(expr::ArrayOf{elements.values}, type, written);
}

const Expr* CodeChecker::array_fill(const syntax::Expr& written, const Type* wanted) {
  const Expr* element = wanted != nullptr ? value_as(*written.operands[0], wanted) : value(*written.operands[0]);
  const Type* type = array_type(plain(types_, element->type), *written.operands[1], written.span);
  return build_.make(expr::ArrayFill{element}, type, written);
}

const Expr* CodeChecker::array_for(const syntax::Expr& written, const Type* wanted) {
  const syntax::Clause& only = written.clauses[0];
  const syntax::Expr& source = ungrouped(*only.source);
  if (makes_only_lists(written)) {
    diagnostics_.report(diag::kUntypedList, written.span).help("state it, as in `let xs: [int; ..=10] = [… for …]`");
    return abandon(written);
  }
  const Type* domain = source.kind == syntax::ExprKind::Range ? range_type(source) : type_in_expression(source);
  if (domain == nullptr || !(failed(domain) || domain->is(TypeKind::Int) || domain->is(TypeKind::Enum))) {
    if (domain != nullptr || !failed(value(source))) {
      diagnostics_.report(diag::kBadArraySource, source.span)
          .help("an array's length is fixed; over an array `a`, write `for i in 0..len(a)`")
          .note("where a list is wanted, as in `let xs: [int; ..=10] = …`, any source will do");
    }
    domain = build_.poison();
  }
  const Scope scope(*this, written.span);
  const int32_t local = declare_local(written.clauses[0].variable, plain(types_, domain), LocalKind::Loop);
  const Expr* element = wanted != nullptr ? value_as(*written.operands[0], wanted) : value(*written.operands[0]);
  if (failed(domain)) return build_.error(written);

  const uint64_t last = static_cast<uint64_t>(domain->high) - static_cast<uint64_t>(domain->low);
  const int64_t length = static_cast<int64_t>(std::min<uint64_t>(last, kMaxTypeWords)) + 1;
  const Type* type = build_.array_type(plain(types_, element->type), length, domain->declaration, written.span);
  return build_.make(expr::ArrayFor{local, domain->low, element}, type, written);
}

}  // namespace relc::sema
