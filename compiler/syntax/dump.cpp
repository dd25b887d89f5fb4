// A syntax tree as text, without its positions.
#include "compiler/syntax/dump.h"

#include <iterator>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/base/json.h"
#include "compiler/base/text.h"

namespace relc::syntax {
namespace {

// In the order of their enums.
constexpr std::string_view kExprHeads[] = {
    "error",     "int", "fixed", "float", "big",  "bool",      "string", "none",   "name",  "_",
    "group",     "",    "",      "..",    "as",   "is",        ".",      "method", "index", "call",
    "aggregate", "if",  "match", "array", "fill", "array-for", "spawn",  "link",   "try",   "can"};
constexpr std::string_view kStmtHeads[] = {"error", "let",      "var",      "assign",  "update",      "if",
                                           "for",   "repeat",   "while",    "match",   "ask",         "resolve",
                                           "break", "continue", "return",   "require", "erase",       "emit",
                                           "print", "apply",    "evaluate", "expect",  "expect-fault"};
constexpr std::string_view kDeclHeads[] = {
    "error",    "const",    "global",    "formula",     "type",   "enum",   "union",  "record",  "init",
    "kind",     "relation", "fn",        "transaction", "action", "on",     "flow",   "players", "payoff",
    "end-when", "event",    "invariant", "conserve",    "test",   "import", "renamed"};
constexpr std::string_view kFieldHeads[] = {"field", "unique", "owned"};

static_assert(std::size(kExprHeads) == static_cast<size_t>(ExprKind::Can) + 1);
static_assert(std::size(kStmtHeads) == static_cast<size_t>(StmtKind::ExpectFault) + 1);
static_assert(std::size(kDeclHeads) == static_cast<size_t>(DeclKind::Renamed) + 1);

class Dumper {
 public:
  std::string run(const File& file) {
    for (const Decl* declaration : file.declarations) {
      add(declaration);
      out_ += '\n';
    }
    return std::move(out_);
  }

 private:
  /// Parts that are absent or empty leave no trace.
  template <typename... Parts>
  void list(std::string_view head, const Parts&... parts) {
    add(concat('(', head));
    (add(parts), ...);
    out_ += ')';
  }

  template <typename Item>
  void add(const std::vector<Item>& items) {
    for (const Item& item : items) add(item);
  }

  template <typename Node>
  void add(const Node* node) {
    if (node != nullptr) add(*node);
  }

  void add(std::string_view atom) {
    if (!atom.empty()) append(out_, out_.empty() || out_.back() == '\n' ? "" : " ", atom);
  }

  static std::string_view flag(bool is_set, std::string_view word) { return is_set ? word : ""; }
  static std::string quoted(const std::string& text) { return text.empty() ? text : quote_json(text); }

  void add(const Name& name) { add(name.text); }

  void add(const Type& type) {
    const std::string_view mark = flag(type.optional, "?");
    if (type.kind == TypeKind::Named) return add(concat(type.name.text, mark));
    list(type.kind == TypeKind::List ? "list" : "type", type.range, type.element, type.length, mark);
  }

  void add(const Argument& argument) {
    if (argument.is_var) return list("var", argument.value);
    argument.name.empty() ? add(argument.value) : list(":", argument.name, argument.value);
  }

  void add(const Clause& clause) {
    if (clause.source == nullptr) return;
    list("in", clause.variable, clause.source, clause.filter, flag(clause.key != nullptr, "by"), clause.key,
         flag(clause.limit != nullptr, "limit"), clause.limit);
  }

  void add(const Secrecy& secrecy) {
    if (secrecy.present()) list("secret", secrecy.condition);
  }

  void add(const Arm& arm) {
    list("arm", arm.patterns, arm.name, quoted(arm.doc), arm.parameters, flag(arm.guard != nullptr, "where"), arm.guard,
         std::string_view("=>"), arm.value, arm.body);
  }

  void add(const Expr& expression) {
    const ExprKind kind = expression.kind;
    const std::string_view head = kExprHeads[static_cast<int>(kind)];
    if (kind == ExprKind::Int) return add(concat(expression.value));
    if (kind == ExprKind::Fixed || kind == ExprKind::Float || kind == ExprKind::Big || kind == ExprKind::Bool) {
      return list(head, concat(expression.value));
    }
    if (kind == ExprKind::None || kind == ExprKind::Placeholder) return add(head);
    if (kind == ExprKind::String) return list(head, quote_json(expression.string));
    if (kind == ExprKind::Name) return add(expression.name);
    if (kind == ExprKind::Unary || kind == ExprKind::Binary) return list(spelling(expression.op), expression.operands);
    list(concat(head, flag(expression.inclusive, "=")), expression.name, expression.member, expression.operands,
         expression.arguments, expression.clauses, expression.arms);
  }

  void add(const Text& text) {
    for (size_t index = 0; index < text.pieces.size(); ++index) {
      add(quote_json(text.pieces[index]));
      if (index < text.holes.size()) add(text.holes[index]);
    }
  }

  void add(const Block& block) {
    if (block.span.valid()) list("block", block.statements);
  }

  void add(const Stmt& statement) {
    list(kStmtHeads[static_cast<int>(statement.kind)], flag(statement.kind == StmtKind::Update, spelling(statement.op)),
         statement.name, statement.type, statement.places, statement.values, statement.clause, statement.text,
         flag(statement.is_public, "public"), statement.body, statement.arms, statement.otherwise);
  }

  void add(const Field& field) {
    list(field.is_formula ? "formula" : kFieldHeads[static_cast<int>(field.mark)], field.name, quoted(field.doc),
         flag(field.is_var, "var"), flag(field.is_public, "public"), field.type, field.secrecy, field.value);
  }

  void add(const Member& member) { list("member", member.name, quoted(member.doc), member.arguments, member.fields); }

  void add(const Decl& declaration) {
    list(kDeclHeads[static_cast<int>(declaration.kind)], flag(declaration.is_broken, "broken"),
         flag(declaration.is_private, "private"), flag(declaration.is_public, "public"), declaration.name,
         quoted(declaration.doc), quoted(declaration.string), declaration.parameters,
         flag(!declaration.fields.empty(), "fields"), declaration.fields, declaration.members, declaration.type,
         declaration.secrecy, declaration.value, declaration.player, declaration.names, declaration.body);
  }

  std::string out_;
};

}  // namespace

std::string dump(const File& file) { return Dumper().run(file); }

}  // namespace relc::syntax
