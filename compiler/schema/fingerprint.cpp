// What one pass over the rules, tests aside, says about them.
#include "compiler/schema/fingerprint.h"

#include <type_traits>

#include "compiler/sema/walk.h"

namespace relc {
namespace {

class Fingerprinter {
 public:
  explicit Fingerprinter(const Program& program) : program_(program) {
    int32_t position = 0;
    for (const Function& function : program.functions) {
      positions_.push_back(position);
      if (function.kind != FunctionKind::Test) ++position;
    }
  }

  Fingerprint run() {
    add(program_.constants, program_.enums, program_.globals, program_.object_types, program_.events);
    for (const Function& function : program_.functions) {
      if (function.kind != FunctionKind::Test) add(function);
    }
    return result_;
  }

 private:
  template <typename... Parts>
  void add(const Parts&... parts) {
    (add_one(parts), ...);
  }

  template <typename Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  void add_one(Number number) {
    const uint64_t product = (result_.hash + static_cast<uint64_t>(number) + 1) * 0x9FB21C651E98DF25;
    result_.hash = product ^ product >> 29;
  }

  template <typename Item>
  void add_one(const std::vector<Item>& items) {
    add(items.size());
    for (const Item& item : items) add(item);
  }

  void add_one(const std::string& text) {
    add(text.size());
    for (const char letter : text) add(static_cast<unsigned char>(letter));
  }

  void add_one(const Type* type) {
    add(type->kind, type->low, type->high, type->declaration, type->length);
    if (type->is_array()) add(type->element);
  }

  void add_one(const Declaration& member) { add(member.name); }
  void add_one(const Constant& constant) { add(constant.name, constant.type, constant.value); }
  void add_one(const Enum& enumeration) { add(enumeration.name, enumeration.members, enumeration.fields); }
  void add_one(const Global& global) { add(global.name, global.type); }
  void add_one(const Field& field) { add(field.name, field.type, field.mark, field.initial); }
  void add_one(const ObjectType& type) { add(type.name, type.keys, type.fields); }
  void add_one(const Event& event) { add(event.name, event.fields); }
  void add_one(const Local& local) { add(local.type); }
  void add_one(const Parameter& parameter) { add(parameter.takes_none); }
  void add_one(const Apply::Entry& entry) { add(entry.value, entry.local); }
  void add_one(const Apply::Store& store) { add(store.entry, store.value); }

  void add_one(const Function& function) {
    add(function.name, function.kind, function.is_private, function.owner, function.result);
    add(function.parameters, function.locals, function.body);
  }

  void add_one(const Clause& clause) {
    add(clause.kind, clause.object_type, clause.operands, clause.inclusive, clause.local, clause.filter);
  }

  void add_one(const Expr* expr) {
    add(expr != nullptr);
    if (expr == nullptr) return;
    add(expr->kind, expr->op, expr->aggregate, expr->type, expr->word, expr->skips_ended_check, expr->is_cast);
    add(is_call(*expr) ? positions_[expr->index] : expr->index, expr->operands, expr->targets, expr->clauses);
    result_.reveals_ids |= reveals_id(*expr);
  }

  void add_one(const Stmt* stmt) {
    add(stmt->kind, stmt->local, stmt->old_local, stmt->places, stmt->clause, stmt->body, stmt->otherwise);
    add(stmt->apply.entries, stmt->apply.stores, stmt->apply.erasures);
    if (stmt->kind == StmtKind::Require || stmt->kind == StmtKind::Expect) {
      add(stmt->values[0]);
      return;
    }
    add(stmt->values);
    if (stmt->kind == StmtKind::Print) add(program_.texts[stmt->index].pieces);
    if (stmt->kind == StmtKind::Emit) add(stmt->index);
  }

  static bool reveals_id(const Expr& expr) {
    return expr.kind == ExprKind::Id ||
           (expr.kind == ExprKind::Convert && expr.type->innermost()->is(TypeKind::Reference) &&
            !expr.operands[0]->type->innermost()->is(TypeKind::Reference));
  }

  const Program& program_;
  std::vector<int32_t> positions_;  ///< Of each function among those that are not tests.
  Fingerprint result_;
};

}  // namespace

Fingerprint fingerprint_of(const Program& program) { return Fingerprinter(program).run(); }

}  // namespace relc
