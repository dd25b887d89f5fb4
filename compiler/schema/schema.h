// Describes a checked program to the runtime.
#pragma once

#include "compiler/schema/block_writer.h"
#include "compiler/sema/program.h"

namespace relc {

rel::ValueKind value_kind(TypeKind kind);

/// A block whose root is a `rel::Schema`.
DataBlock build_schema(const Program& program);

}  // namespace relc
