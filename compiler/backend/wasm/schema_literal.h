// A game's schema as JavaScript data.
#pragma once

#include <string>
#include <string_view>

#include "compiler/base/runtime_text.h"
#include "runtime/engine/schema.h"

namespace relc {

/// False for a constant that the standard library keeps to itself, or that the program hides.
inline bool is_visible(const rel::String& name) { return !view_of(name).starts_with("std."); }

/// An expression of the type `Schema` in types.d.ts. It can stand inside an HTML `<script>`.
std::string schema_literal(const rel::Schema& schema);

}  // namespace relc
