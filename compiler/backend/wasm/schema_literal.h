// A game's schema as JavaScript data.
#pragma once

#include <string>
#include <string_view>

#include "runtime/engine/schema.h"

namespace relc {

inline std::string_view view_of(const rel::String& text) { return {text.begin(), static_cast<size_t>(text.size)}; }

/// False for a declaration of the standard library that the program hides.
inline bool is_visible(const rel::String& name) { return !view_of(name).starts_with("std."); }

/// An expression of the type `Schema` in types.d.ts. It can stand inside an HTML `<script>`.
std::string schema_literal(const rel::Schema& schema);

}  // namespace relc
