// The C text that declares structs, and that converts between a host's values and words.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/bindings/interface.h"

namespace relc {

/// The names that this text uses without the game's prefix. No name from the rules may hide them.
inline constexpr std::string_view kConversionNames[] = {"rel_load_32", "rel_store_32", "rel_size",
                                                        "words_",      "status_",      "i_"};

enum class Direction : uint8_t { Pack, Unpack };

/// The helpers that every conversion may call.
std::string_view conversion_helpers();

/// `typedef struct name { members } name;`.
std::string struct_declaration(std::string_view name, const std::vector<CParameter>& members);

/// The declaration of a struct, and the functions that pack and unpack it.
std::string struct_definition(const Interface& interface, const CStruct& type);

/// One statement that copies between the C expression `place` and the words at `words + value.offset`. For an array,
/// `place` is the array or a pointer to its first element.
std::string conversion(const Interface& interface, Direction direction, const CParameter& value, std::string_view place,
                       std::string_view words);

}  // namespace relc
