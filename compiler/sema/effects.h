// What code reads and changes. Every pass that needs to know asks here.
#pragma once

#include <cstdint>
#include <functional>

#include "compiler/sema/program.h"

namespace relc {

namespace effect {

struct ReadLocal {
  int32_t local = -1;
};

/// An assignment to some or all of a local. Its declaration is not one.
struct WriteLocal {
  int32_t local = -1;
};

struct ReadGlobal {
  int32_t global = -1;
};

struct WriteGlobal {
  int32_t global = -1;
};

struct ReadField {
  int32_t object_type = -1;
  int32_t field = -1;
};

struct WriteField {
  int32_t object_type = -1;
  int32_t field = -1;
};

/// Asks whether one object exists.
struct FindObject {
  int32_t object_type = kAnyObjectType;
};

/// Goes through the objects of a type: all of them, or those that match a pattern.
struct VisitObjects {
  int32_t object_type = -1;
  const source::Pattern* pattern = nullptr;
};

struct Create {
  int32_t object_type = -1;
};

/// Also what a `link` does to the fact that it replaces. The cascade is left to whoever needs it.
struct Erase {
  int32_t object_type = kAnyObjectType;
};

/// Takes a random number.
struct Draw {};

/// Emits an event or prints a line.
struct Output {
  int32_t event = -1;
};

/// Works on a scratch vector.
struct Scratch {};

/// Runs a function, and so has that function's effects too.
struct Call {
  int32_t function = -1;
  bool is_undone = false;  ///< Nothing that it changes is kept.
  Span at;
};

}  // namespace effect

using Effect = OneOf<effect::ReadLocal, effect::WriteLocal, effect::ReadGlobal, effect::WriteGlobal, effect::ReadField,
                     effect::WriteField, effect::FindObject, effect::VisitObjects, effect::Create, effect::Erase,
                     effect::Draw, effect::Output, effect::Scratch, effect::Call>;
using EffectVisitor = std::function<void(const Effect&)>;

/// The effects of a node itself, leaving aside the expressions and blocks inside it. A call of an action also calls
/// `ended`.
void for_each_own_effect(const Program& program, const Expr& expr, const EffectVisitor& visit);
void for_each_own_effect(const Program& program, const Stmt& stmt, const EffectVisitor& visit);

/// The effects of some code at any depth, without entering the functions that it calls. A place that is assigned
/// counts as read too.
void for_each_effect(const Program& program, const Expr& expr, const EffectVisitor& visit);
void for_each_effect(const Program& program, const Block& block, const EffectVisitor& visit);

/// Whether it looks at the world. Of the calls, only one that is undone does so by itself.
bool reads_world(const Effect& effect);
/// Whether one of the expression's own effects does so.
bool reads_world_itself(const Program& program, const Expr& expr);
/// Whether it may change a slot or the set of objects. The random state and the output are not counted.
bool changes_world(const Program& program, const Effect& effect);
/// Whether evaluating `expr` may do so.
bool can_change_world(const Program& program, const Expr& expr);

/// Whether evaluating `expr` may do so, or assign a local.
bool can_write(const Program& program, const Expr& expr);

/// The type of a place with its ranges, as its variable was declared. For any other expression, its own type.
const Type* declared_type(const Program& program, const Function& function, const Expr& place);

/// The type of object that a reference is known to name, before any widening to `object`.
int32_t named_object_type(const Expr& reference);

}  // namespace relc
