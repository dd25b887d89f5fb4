// A game's schema as JavaScript data.
#pragma once

#include <string>
#include <string_view>

#include "compiler/base/runtime_text.h"
#include "runtime/engine/schema.h"

namespace relc {

/// False for what the standard library or the compiler keeps to itself, and for a constant that the program hides.
inline bool is_visible(const rel::String& name) { return view_of(name).find('.') == std::string_view::npos; }

/// An expression of the type `Schema` in types.d.ts. It can stand inside an HTML `<script>`.
std::string schema_literal(const rel::Schema& schema);

}  // namespace relc
