// Finds the parts of each kind of node from its members' types, so a new kind needs nothing here.
#include "compiler/sema/walk.h"

#include <boost/pfr/core.hpp>
#include <type_traits>
#include <utility>
#include <variant>

namespace relc {
namespace {

template <typename Part>
concept HasKinds = requires(Part part) { part.variant(); };
template <typename Part>
concept IsList = requires(Part part) { part.begin(); };

/// Gives `handler` each expression pointer, block and clause in `part`, which may be const.
template <typename Part, typename Handler>
void reach_parts(Part& part, const Handler& handler) {
  using Plain = std::remove_const_t<Part>;
  const auto reach = [&](auto& inner) { reach_parts(inner, handler); };
  if constexpr (std::is_same_v<Plain, const Expr*>) {
    if (part != nullptr) handler.on_expression(part);
  } else if constexpr (std::is_same_v<Plain, Block>) {
    handler.on_block(part);
  } else if constexpr (HasKinds<Plain>) {
    std::visit(reach, part.variant());
  } else if constexpr (IsList<Plain>) {
    for (auto& item : part) reach(item);
  } else if constexpr (std::is_same_v<Plain, Clause>) {
    handler.on_clause(part);
    reach(part.source);
    reach(part.limit);
    reach(part.filter);
    reach(part.keys);
  } else if constexpr (std::is_class_v<Plain> && !std::is_same_v<Plain, Span>) {
    boost::pfr::for_each_field(part, reach);
  }
}

struct OwnParts {
  const ExprVisitor* expression = nullptr;
  const BlockVisitor* block = nullptr;
  const ClauseVisitor* clause = nullptr;

  void on_expression(const Expr* part) const {
    if (expression != nullptr) (*expression)(*part);
  }
  void on_block(const Block& part) const {
    if (block != nullptr) (*block)(part);
  }
  void on_clause(const Clause& part) const {
    if (clause != nullptr && *clause) (*clause)(part);
  }
};

class Walker {
 public:
  explicit Walker(const Visitors& visitors) : visitors_(visitors) {}

  const ExprVisitor expression = [this](const Expr& expr) {
    if (visitors_.expression) visitors_.expression(expr);
    reach_parts(expr, parts());
  };
  const BlockVisitor block = [this](const Block& statements) {
    for (const Stmt* stmt : statements) {
      if (visitors_.statement) visitors_.statement(*stmt);
      reach_parts(*stmt, parts());
    }
  };

 private:
  OwnParts parts() const { return {&expression, &block, &visitors_.clause}; }

  const Visitors& visitors_;
};

struct Replacement {
  const Replacers& replacers;
  bool& changed;

  void on_expression(const Expr*& part) const { put(part, replacers.expression(*part)); }
  void on_block(Block& part) const { put(part, replacers.block(part)); }
  void on_clause(const Clause&) const {}

  template <typename Part>
  void put(Part& part, Part replacement) const {
    changed = changed || replacement != part;
    part = std::move(replacement);
  }
};

template <typename Node>
bool replace_parts_of(Node& node, const Replacers& replacers) {
  bool changed = false;
  reach_parts(node, Replacement{replacers, changed});
  return changed;
}

}  // namespace

void for_each_child(const Expr& expr, const ExprVisitor& visit) { reach_parts(expr, OwnParts{&visit}); }
void for_each_child(const Stmt& stmt, const ExprVisitor& visit) { reach_parts(stmt, OwnParts{&visit}); }
void for_each_child(const Clause& clause, const ExprVisitor& visit) { reach_parts(clause, OwnParts{&visit}); }
void for_each_child(const Source& source, const ExprVisitor& visit) { reach_parts(source, OwnParts{&visit}); }
void for_each_block(const Stmt& stmt, const BlockVisitor& visit) { reach_parts(stmt, OwnParts{.block = &visit}); }

void walk(const Block& block, const Visitors& visitors) { Walker(visitors).block(block); }
void walk(const Expr& expr, const Visitors& visitors) { Walker(visitors).expression(expr); }

bool replace_parts(Expr& expr, const Replacers& replacers) { return replace_parts_of(expr, replacers); }
bool replace_parts(Stmt& stmt, const Replacers& replacers) { return replace_parts_of(stmt, replacers); }
bool replace_parts(Clause& clause, const Replacers& replacers) { return replace_parts_of(clause, replacers); }
bool replace_parts(Source& source, const Replacers& replacers) { return replace_parts_of(source, replacers); }

}  // namespace relc
