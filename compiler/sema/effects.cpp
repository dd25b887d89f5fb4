// The effects of each kind of node.
#include "compiler/sema/effects.h"

#include <algorithm>

#include "compiler/sema/visit.h"
#include "compiler/sema/walk.h"

namespace relc {
namespace {

/// A handler for the kinds that do nothing but evaluate their parts and assign their places.
template <typename... Kinds>
constexpr auto kNoEffect = Overloaded{[](const Kinds&) {}...};

class OwnEffects {
 public:
  OwnEffects(const Program& program, const EffectVisitor& visit) : program_(program), visit_(visit) {}

  void of(const Expr& whole) const {
    using namespace expr;
    visit_node(
        whole,
        kNoEffect<Literal, expr::Constant, Id, Element, EnumField, Unary, Binary, Compare, Logical, Is, Coalesce, If,
                  ArrayOf, ArrayFill, ArrayFor, RecordOf, RecordField, Sequence, ListElement, Match, Folded,
                  Reinterpret, BigStep, Window>,
        [&](const Scratch&) { visit_(effect::Scratch{}); },
        [&](const ListEdit& edit) {
          storing(*edit.place);
          if (edit.edit == Edit::Shuffle) visit_(effect::Draw{});
        },
        [&](const Collect& list) {
          for (const Clause& clause : list.clauses) running_over(clause.source);
        },
        [&](const expr::Local& read) { visit_(effect::ReadLocal{read.local}); },
        [&](const expr::Global& read) { visit_(effect::ReadGlobal{read.global}); },
        [&](const expr::Field& read) { visit_(effect::ReadField{read.object->type->declaration, read.field}); },
        [&](const Convert& convert) {
          const Type* to = whole.type->innermost();
          if (to->is(TypeKind::Reference) && convert.value->type->innermost()->is(TypeKind::Int)) {
            visit_(effect::FindObject{to->declaration});
          }
        },
        [&](const BuiltinCall& call) {
          if (row_of(call.builtin).typing == Typing::Draw) visit_(effect::Draw{});
        },
        [&](const Call& call) { calling({call.function, false, whole.at}, call.arguments, true); },
        [&](const FieldFormula& formula) {
          visit_(effect::FindObject{formula.object->type->declaration});
          visit_(effect::Call{formula.function, false, whole.at});
        },
        [&](const Attempt& call) {
          calling({call.function, call.is_dry_run, whole.at}, call.arguments, !call.skips_ended_check);
        },
        [&](const Create& create) {
          const std::vector<relc::Field>& fields = program_.object_types[create.object_type].fields;
          if (std::ranges::any_of(fields, [](const relc::Field& key) { return key.mark != KeyMark::Plain; })) {
            visit_(effect::Erase{create.object_type});
          }
          visit_(effect::Create{create.object_type});
        },
        [&](const Lookup& lookup) { visit_(effect::FindObject{lookup.relation}); },
        [&](const expr::Aggregate& aggregate) {
          for (const Clause& clause : aggregate.clauses) running_over(clause.source);
          if (aggregate.aggregate == relc::Aggregate::Random) visit_(effect::Draw{});
        });
  }

  void of(const Stmt& whole) const {
    using namespace stmt;
    for (const Expr* place : places_stored_by(whole)) storing(*place);
    visit_node(
        whole,
        kNoEffect<Let, Assign, Update, If, Repeat, Break, Continue, Return, Require, Evaluate, Expect, ExpectFault,
                  Reserve, Labelled, Leave, LetOrLeave, Check, While, Match, Ask, Resolve>,
        [&](const For& loop) { running_over(loop.clause.source); },
        [&](const Erase& erase) { visit_(effect::Erase{named_object_type(*erase.object)}); },
        [&](const EraseMatches& erase) {
          visit_(effect::VisitObjects{erase.pattern.relation, &erase.pattern});
          visit_(effect::Erase{erase.pattern.relation});
        },
        [&](const Emit& emit) { visit_(effect::Output{emit.event}); }, [&](const Print&) { visit_(effect::Output{}); },
        [&](const Apply& apply) {
          for (const int32_t entry : apply.erasures)
            visit_(effect::Erase{named_object_type(*apply.entries[entry].value)});
        });
  }

 private:
  void calling(const effect::Call& call, const Exprs& arguments, bool checks_ended) const {
    const Function& callee = program_.functions[call.function];
    visit_(call);
    if (callee.kind == FunctionKind::Action && checks_ended) visit_(effect::Call{program_.ended, false, call.at});
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (callee.parameters[i].passing != Passing::Value) storing(*arguments[i]);
    }
  }

  void running_over(const Source& source) const {
    if (visits_objects(source)) visit_(effect::VisitObjects{object_type_of(source), source.as<source::Pattern>()});
    if (const auto* graph = source.as<source::Reachable>()) visit_(effect::VisitObjects{graph->relation});
  }

  void storing(const Expr& place) const {
    const Expr& root = root_of(place);
    if (const auto* local = root.as<expr::Local>()) visit_(effect::WriteLocal{local->local});
    if (const auto* global = root.as<expr::Global>()) visit_(effect::WriteGlobal{global->global});
    if (const auto* field = root.as<expr::Field>()) {
      visit_(effect::WriteField{field->object->type->declaration, field->field});
    }
  }

  const Program& program_;
  const EffectVisitor& visit_;
};

template <typename Code>
void walk_effects(const Program& program, const Code& code, const EffectVisitor& visit) {
  const OwnEffects own(program, visit);
  walk(code,
       {.statement = [&](const Stmt& stmt) { own.of(stmt); }, .expression = [&](const Expr& expr) { own.of(expr); }});
}

}  // namespace

void for_each_own_effect(const Program& program, const Expr& expr, const EffectVisitor& visit) {
  OwnEffects(program, visit).of(expr);
}

void for_each_own_effect(const Program& program, const Stmt& stmt, const EffectVisitor& visit) {
  OwnEffects(program, visit).of(stmt);
}

void for_each_effect(const Program& program, const Expr& expr, const EffectVisitor& visit) {
  walk_effects(program, expr, visit);
}

void for_each_effect(const Program& program, const Block& block, const EffectVisitor& visit) {
  walk_effects(program, block, visit);
}

bool reads_world(const Effect& effect) {
  if (const auto* call = effect.as<effect::Call>()) return call->is_undone;
  return effect.is<effect::ReadGlobal, effect::ReadField, effect::FindObject, effect::VisitObjects>();
}

bool reads_world_itself(const Program& program, const Expr& expr) {
  bool result = false;
  for_each_own_effect(program, expr, [&](const Effect& effect) { result = result || reads_world(effect); });
  return result;
}

bool changes_world(const Program& program, const Effect& effect) {
  if (const auto* call = effect.as<effect::Call>()) {
    return !call->is_undone && program.functions[call->function].changes_world();
  }
  return effect.is<effect::WriteGlobal, effect::WriteField, effect::Create, effect::Erase>();
}

bool can_change_world(const Program& program, const Expr& expr) {
  bool result = false;
  for_each_effect(program, expr, [&](const Effect& effect) { result = result || changes_world(program, effect); });
  return result;
}

bool can_write(const Program& program, const Expr& expr) {
  bool result = false;
  for_each_effect(program, expr, [&](const Effect& effect) {
    result = result || effect.is<effect::WriteLocal>() || changes_world(program, effect);
  });
  return result;
}

const Type* declared_type(const Program& program, const Function& function, const Expr& place) {
  if (place.type->is(TypeKind::Error)) return place.type;
  if (index_of(place) != nullptr) return declared_type(program, function, *chain_operand(place))->element;
  if (const auto* member = place.as<expr::RecordField>()) return member->record->type->members[member->field].type;
  if (const auto* local = place.as<expr::Local>()) return function.locals[local->local].type;
  if (const auto* global = place.as<expr::Global>()) return program.globals[global->global].type;
  const auto* field = place.as<expr::Field>();
  return field != nullptr ? program.object_types[field->object->type->declaration].fields[field->field].type
                          : place.type;
}

int32_t named_object_type(const Expr& reference) {
  const int32_t own = reference.type->innermost()->declaration;
  const auto* convert = reference.as<expr::Convert>();
  const bool is_widening =
      convert != nullptr && own == kAnyObjectType && convert->value->type->innermost()->is(TypeKind::Reference);
  return is_widening ? named_object_type(*convert->value) : own;
}

}  // namespace relc
