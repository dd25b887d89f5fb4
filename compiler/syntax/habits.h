// Recognises habits from other languages in text that did not parse, and says how Rel writes the same.
#pragma once

#include <cstdint>

#include "compiler/syntax/builder.h"
#include "compiler/syntax/recovery.h"
#include "compiler/syntax/token.h"

namespace relc::syntax {

enum class Place : uint8_t { TopLevel, Block, Hole };

struct Habit {
  bool is_reported = false;
  const Token* declared = nullptr;  ///< The name that the text was meant to declare, or null.
};

Habit explain_habit(Builder& builder, const Mistake& mistake, Place place);

/// Whether this is how another language begins a declaration, as `struct S` is.
bool is_foreign_declaration(const Builder& builder, const Token* start);

}  // namespace relc::syntax
