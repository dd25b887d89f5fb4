// The syntax tree: a file as it was written, with nothing resolved.
//
// A part that did not parse is an `Error` node, and has been reported. A declaration or `let` that breaks off keeps its
// name, so that its uses cause no further errors. No tree is higher than `kMaxTreeHeight`.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/source.h"

namespace relc::syntax {

inline constexpr int kMaxTreeHeight = 5000;

struct Expr;
struct Stmt;

/// Its text points into the `SourceSet`.
struct Name {
  std::string_view text;
  Span span;

  bool empty() const { return text.empty(); }
};

enum class TypeKind : uint8_t {
  Error,
  Named,  ///< `name`.
  Range,  ///< `range`, a `Range` expression.
  Array,  ///< `[element; length]`. The length may be `_`.
  List,   ///< `[element; ..=length]`.
};

struct Type {
  TypeKind kind = TypeKind::Error;
  bool optional = false;  ///< `T?`. The parser takes it after any type.
  Name name;
  const Expr* range = nullptr;
  const Type* element = nullptr;
  const Expr* length = nullptr;
  Span span;
};

enum class Operator : uint8_t {
  Or,
  And,
  Not,
  Equal,
  NotEqual,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Coalesce,
  BitOr,
  BitXor,
  BitAnd,
  ShiftLeft,
  ShiftRight,
  Add,
  Subtract,
  Multiply,
  Divide,
  Modulo,
  MatrixProduct,
  Negate,
  BitNot,
};

/// As it is written, such as `<=`.
std::string_view spelling(Operator op);

/// `value`, `name: value` or `var value`. The parser takes all three in every argument list.
struct Argument {
  Name name;
  const Expr* value = nullptr;
  bool is_var = false;
};

/// `for variable in source where filter by key limit limit`. Each of the last three may be null.
struct Clause {
  Name variable;  ///< It may be `_`.
  const Expr* source = nullptr;
  const Expr* filter = nullptr;
  const Expr* key = nullptr;
  const Expr* limit = nullptr;
  Span span;
};

struct Block {
  std::vector<const Stmt*> statements;
  Span span;  ///< From `{` to `}`.
};

/// `secret`, or `secret unless condition`. Without a valid span, there is none.
struct Secrecy {
  const Expr* condition = nullptr;
  Span span;

  bool present() const { return span.valid(); }
};

enum class KeyMark : uint8_t { Plain, Unique, Owned };

/// `name: type = value`: a parameter, key, field or enum field; or `formula name: type = value` among fields.
struct Field {
  Name name;
  std::string doc;
  KeyMark mark = KeyMark::Plain;  ///< Only on a key.
  bool is_formula = false;
  bool is_public = false;       ///< Only on a formula.
  bool is_var = false;          ///< Only on a parameter.
  const Type* type = nullptr;   ///< Null only for a formula.
  Secrecy secrecy;              ///< The parser takes it after the type of any field or parameter.
  const Expr* value = nullptr;  ///< Or null. Keys, parameters and the fields of events have none.
  Span span;
};

/// In a `match`, `patterns… where guard => …`; in an `ask`, `name(parameters…) where guard => …`.
struct Arm {
  std::vector<const Expr*> patterns;
  Name name;
  std::vector<Field> parameters;
  std::string doc;
  const Expr* guard = nullptr;  ///< Or null.
  const Expr* value = nullptr;  ///< In a `match` that is an expression.
  Block body;                   ///< In a statement.
  bool is_bare = false;         ///< The body is one statement without braces, and has its span.
  Span span;
};

enum class ExprKind : uint8_t {
  Error,
  Int,     ///< `value`.
  Fixed,   ///< `value` millionths.
  Float,   ///< `value` holds its 32 bits, zero-extended.
  Big,     ///< `value` and `scale`, as `rel::Big` has them.
  Bool,    ///< `value`.
  String,  ///< `string`.
  None,
  Name,         ///< `name`.
  Placeholder,  ///< `_`.
  Group,        ///< `(operands[0])`.
  Unary,        ///< `op operands[0]`.
  Binary,       ///< `operands[0] op operands[1]`.
  Range,        ///< `operands[0]..operands[1]`, or `..=` if `inclusive`. The parser takes it in any expression.
  As,           ///< `operands[0] as name`.
  Is,           ///< `operands[0] is name`, or `operands[0] is name.member`.
  Field,        ///< `operands[0].name`.
  Method,       ///< `operands[0].name(arguments…)`.
  Index,        ///< `operands[0][operands[1]]`.
  Call,         ///< `name(arguments…)`.
  Aggregate,    ///< `name(operands[0] clauses…)`. The short form, `sum(S)`, is a `Call`.
  If,           ///< `if operands[0] { operands[1] } else { operands[2] }`.
  Match,        ///< `match operands[0] { arms… }`.
  Array,        ///< `[operands…]`, which may be empty.
  ArrayFill,    ///< `[operands[0]; operands[1]]`.
  ArrayFor,     ///< `[operands[0] clauses…]`.
  Spawn,        ///< `spawn name(arguments…)`, and likewise the next three.
  Link,
  Try,
  Can,
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  Operator op = Operator::Add;
  bool inclusive = false;
  int32_t height = 1;
  int64_t value = 0;
  int64_t scale = 0;
  Name name;
  Name member;
  std::string string;
  std::vector<const Expr*> operands;
  std::vector<Argument> arguments;
  std::vector<Clause> clauses;
  std::vector<Arm> arms;
  Span span;  ///< All of it.
  Span at;    ///< Its operator, the `[` of an index, or the name of a field or call; otherwise `span`.
};

/// A string with its escapes undone: `pieces[0]`, `holes[0]`, `pieces[1]`, and so on. Without pieces, there is none.
struct Text {
  std::vector<std::string> pieces;
  std::vector<const Expr*> holes;
  Span span;

  bool present() const { return !pieces.empty(); }
};

enum class StmtKind : uint8_t {
  Error,   ///< It may have been anything, a `return` included.
  Let,     ///< `let name: type = values[0]`. `type` may be null.
  Var,     ///< The same; with a `type`, `values` may be empty.
  Assign,  ///< `places… = values…`, with as many of each.
  Update,  ///< `places[0] op= values[0]`.
  If,      ///< `values[0]`, `body`, `otherwise`. An `else if` is an `otherwise` of one `If`.
  For,     ///< `clause`, `body`.
  Repeat,  ///< `values[0]`, `body`.
  While,   ///< `values[0]`, `body`.
  Match,   ///< `values[0]`, `arms`.
  Ask,     ///< `arms`, after the player `values[0]` if there is one; and `otherwise`, if it `has_else`.
  Resolve,
  Break,
  Continue,
  Return,       ///< With `values[0]`, if there is one.
  Require,      ///< `values[0]`, and `text` if it is present.
  Erase,        ///< `values[0]`.
  Emit,         ///< `values[0]`, a `Call`.
  Print,        ///< `text`.
  Apply,        ///< `apply values[0] to [places…]`.
  Evaluate,     ///< `values[0]`. The parser takes any expression.
  Expect,       ///< `values[0]`.
  ExpectFault,  ///< `values[0]`, a `Call`.
};

struct Stmt {
  StmtKind kind = StmtKind::Error;
  Operator op = Operator::Add;
  bool has_else = false;
  bool is_public = false;  ///< Only on a `Print`.
  Name name;
  const Type* type = nullptr;
  std::vector<const Expr*> places;
  std::vector<const Expr*> values;
  Clause clause;
  Text text;
  Block body;
  Block otherwise;
  std::vector<Arm> arms;
  Span span;
  Span at;  ///< Its assignment sign, or else its first word.
};

/// `name`; or `name(arguments…)` in an enum, and `name(fields…)` in a union.
struct Member {
  Name name;
  std::string doc;
  std::vector<Argument> arguments;
  std::vector<Field> fields;
  Span span;
};

enum class DeclKind : uint8_t {
  Error,        ///< Nothing is known of it but perhaps a `name`.
  Const,        ///< `const name: type = value`, where `type` may be null; or `const name: type from "string"`.
  Global,       ///< `global name: type secrecy = value`. One of `type` and `value` may be null.
  Formula,      ///< `formula name: type = value`, where `type` may be null.
  Type,         ///< `type name = type`.
  Enum,         ///< `enum name(parameters…)`, then `{ members… }` or `from "string"`.
  Union,        ///< `union name { members… }`.
  Record,       ///< `record name { fields… }`.
  Init,         ///< `body`.
  Kind,         ///< `kind name secrecy { fields… }`.
  Relation,     ///< `relation name(parameters…) secrecy { fields… }`.
  Fn,           ///< `fn name(parameters…) -> type`, then `= value` or, if that is null, `body`. `type` may be null.
  Transaction,  ///< `transaction name(parameters…) -> type`, then `body`. `type` may be null.
  Action,       ///< Like `Transaction`, with `by player` before `body` if `player` is not null.
  Handler,      ///< `on names[0](the other names…) where value`, then `body`. A name may be `_`, and `value` null.
  Flow,         ///< `body`.
  Players,      ///< `players type`.
  Payoff,       ///< `payoff(names[0]) = value`. Its `name` is `payoff`.
  EndWhen,      ///< `value`.
  Event,        ///< `event name(parameters…)`.
  Invariant,    ///< `invariant name = value`.
  Conserve,     ///< `conserve name = value except names…`.
  Test,         ///< `test "string" body`.
  Import,       ///< `import "string"`.
  Renamed,      ///< `renamed old to new` has two `names`, and `renamed Owner.old to new` has three.
};

struct Decl {
  DeclKind kind = DeclKind::Error;
  bool is_private = false;
  bool is_public = false;  ///< Only on a `Formula`.
  /// It broke off outside any block. Only its kind and `name` can be relied on: accept any use of it in silence.
  bool is_broken = false;
  Name name;        ///< Without one, the span is that of its string or first word.
  std::string doc;  ///< Its `///` lines, without the slashes and the space after them.
  std::string string;
  Span table;  ///< That of the string after `from`, if there is one.
  Secrecy secrecy;
  std::vector<Name> names;
  std::vector<Field> parameters;
  std::vector<Field> fields;
  std::vector<Member> members;
  const Type* type = nullptr;
  const Expr* value = nullptr;
  const Expr* player = nullptr;
  Block body;
  Span span;
};

/// One file's tree, and the owner of its nodes.
struct File {
  File() = default;
  File(File&&) noexcept = default;
  File& operator=(File&&) noexcept = default;

  std::vector<const Decl*> declarations;
  std::vector<Span> comments;
  bool has_errors = false;

  std::deque<Decl> decl_nodes;
  std::deque<Stmt> stmt_nodes;
  std::deque<Expr> expr_nodes;
  std::deque<Type> type_nodes;
};

}  // namespace relc::syntax
