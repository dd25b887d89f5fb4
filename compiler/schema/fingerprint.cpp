// What one pass over the rules, tests aside, says about them.
#include "compiler/schema/fingerprint.h"

#include <boost/pfr/core.hpp>
#include <type_traits>
#include <typeinfo>

#include "compiler/schema/hashed_nodes.h"

namespace relc {
namespace {

class Fingerprinter {
 public:
  explicit Fingerprinter(const Program& program) : program_(program), layouts_(program) {
    int32_t position = 0;
    for (const Function& function : program.functions) {
      positions_.push_back(position);
      if (function.kind != FunctionKind::Test) ++position;
    }
  }

  Fingerprint run() {
    add(program_.constants, program_.enums, program_.globals, program_.object_types, program_.events);
    for (const Record& record : program_.records) add(record);
    for (const Union& one : program_.unions) add(one);
    add_course(program_.course);
    for (const Function& function : program_.functions) {
      if (function.kind != FunctionKind::Test && !function.serves_tests) add(function);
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
    if (type->element != nullptr) add(type->element);
    if (type->float_range) add(type->float_range->first, type->float_range->second);
  }

  /// A game without one adds nothing.
  void add_course(const Course& course) {
    if (course.players != nullptr) add(course.players);
    for (const rel::SecretInfo& secret : course.secrets)
      add(secret.holder, secret.owner, secret.variable, secret.unless >= 0);
    for (const Handler& handler : course.handlers) add(handler.event);
  }

  /// The strings of tests shift the numbers of the others.
  void add_words(const Type* type, const std::vector<Word>& words) {
    if (!type->has_text()) return add(words);
    for (size_t first = 0; first < words.size(); first += type->words) {
      for (const Leaf& leaf : type->leaves) {
        for (const Word word : words_of(leaf, &words[first]))
          leaf.scalar()->is(TypeKind::Text) ? add(program_.strings[word]) : add(word);
      }
    }
  }

  void add_one(const Declaration& member) { add(member.name); }
  void add_one(const Constant& constant) {
    add(constant.name, constant.type);
    add_words(constant.type, constant.value);
  }
  void add_one(const Enum& enumeration) { add(enumeration.name, enumeration.members, enumeration.fields); }
  void add_one(const Member& member) {
    add(member.name, member.type);
    add_words(member.type, member.initial);
  }
  void add_one(const UnionCase& one) { add(one.name, one.first_member); }
  void add_one(const Union& declared) { add(declared.name, declared.cases, declared.type->members); }
  void add_one(const Record& record) { add(record.name, record.type->members); }
  void add_one(const Global& global) { add(global.name, global.type); }
  void add_one(const Field& field) { add(field.name, field.type, field.mark, field.initial); }
  void add_one(const ObjectType& type) { add(type.name, type.keys, type.fields); }
  void add_one(const Event& event) { add(event.name, event.fields); }
  void add_one(const Local& local) { add(local.type); }
  void add_one(const Parameter& parameter) {
    add(parameter.takes_none);
    if (parameter.passing != Passing::Value) add(parameter.passing);
  }

  void add_one(const Message& message) { add(message.holes, program_.texts[message.text].pieces); }
  void add_one(const Span& /*location*/) {}

  void add_one(const Function& function) {
    add(function.name, function.kind, function.is_private, function.owner, function.result);
    add(function.parameters, function.locals, function.body);
    if (function.is_public) add(function.is_public);
  }

  /// Any kind of node that has no layout in `hashed_nodes.h` is its C++ name and then its members.
  template <typename... Kinds>
  void add_members(const OneOf<Kinds...>& node) {
    std::visit(
        [&](const auto& kind) {
          add(std::string(typeid(kind).name()));
          boost::pfr::for_each_field(kind, [&](const auto& member) { add(member); });
        },
        node.variant());
  }

  template <typename... Kinds>
  void add_one(const OneOf<Kinds...>& node) {
    add_members(node);
  }

  /// A plain struct is its members.
  template <typename Part>
    requires std::is_aggregate_v<Part>
  void add_one(const Part& part) {
    boost::pfr::for_each_field(part, [&](const auto& member) { add(member); });
  }

  void add_one(const Clause& clause) {
    if (const std::optional<HashedClause> hashed = HashedNodes::of(clause)) return add(*hashed);
    boost::pfr::for_each_field(clause, [&](const auto& member) { add(member); });
  }

  void add_one(const Expr* expr) {
    add(expr != nullptr);
    if (expr == nullptr) return;
    result_.reveals_ids |= reveals_id(*expr);
    if (const auto* literal = expr->as<expr::Literal>(); literal != nullptr && expr->type->is(TypeKind::Text)) {
      return add(program_.strings[literal->word]);
    }
    const std::optional<HashedExpr> hashed = layouts_.of(*expr);
    if (!hashed) {
      add(expr->type);
      return add_members(*expr);
    }
    add(hashed->kind, hashed->op, hashed->aggregate, expr->type, hashed->word, hashed->skips_ended_check,
        hashed->is_cast);
    add(callee_of(*expr) >= 0 ? positions_[callee_of(*expr)] : hashed->index, hashed->operands, hashed->fields);
    add(hashed->clauses);
  }

  void add_one(const Stmt* stmt) {
    const std::optional<HashedStmt> hashed = HashedNodes::of(*stmt);
    if (!hashed) return add_members(*stmt);
    add(hashed->kind, hashed->local, hashed->old_local, hashed->places);
    hashed->clause ? add(*hashed->clause) : add(HashedClause{});
    add(hashed->body, hashed->otherwise, hashed->apply);
    if (stmt->is<stmt::Require, stmt::Expect>()) return add(hashed->values[0]);
    add(hashed->values);
    if (const auto* print = stmt->as<stmt::Print>()) add(program_.texts[print->message.text].pieces);
    if (const auto* emit = stmt->as<stmt::Emit>()) add(emit->event);
  }

  static bool reveals_id(const Expr& expr) {
    const auto* convert = expr.as<expr::Convert>();
    return expr.is<expr::Id>() || (convert != nullptr && expr.type->innermost()->is(TypeKind::Reference) &&
                                   !convert->value->type->innermost()->is(TypeKind::Reference));
  }

  const Program& program_;
  HashedNodes layouts_;
  std::vector<int32_t> positions_;  ///< Of each function among those that are not tests.
  Fingerprint result_;
};

}  // namespace

Fingerprint fingerprint_of(const Program& program) { return Fingerprinter(program).run(); }

}  // namespace relc
