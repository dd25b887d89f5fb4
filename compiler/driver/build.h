// From a checked program to the files that `relc build` writes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/backend/bindings/interface.h"
#include "compiler/backend/target/target.h"
#include "compiler/driver/pipeline.h"
#include "compiler/sema/program.h"

namespace relc {

enum class Emit : uint8_t { Exe, Lib, Shared, Obj, Cpp, Wasm, Web, Python, CSharp, Ir, Kernel, Llvm, Asm };

struct EmitKind {
  Emit emit;
  std::string_view name;
  std::string_view extension;  ///< Of its first file.

  /// Whether it is text for standard output.
  bool is_listing() const { return emit >= Emit::Ir; }
};

std::span<const EmitKind> emit_kinds();

struct BuildOptions {
  Emit emit = Emit::Exe;
  Target target;
  std::string prefix;
  std::string name;           ///< Of the outputs, without a folder or an extension.
  bool with_console = false;  ///< For `Emit::Wasm`.
  bool has_lines = false;
  Features features;
  unsigned threads = 0;  ///< 0 for as many as there are cores.
  PassOptions passes;
};

struct BuiltFile {
  std::string extension;  ///< What follows the output's stem. It may start with a `/`.
  std::string bytes;
  bool is_executable = false;
  bool is_beside = false;  ///< Whether `extension` is a whole name, in the folder that the stem is in.
};

struct Build {
  std::vector<BuiltFile> files;
  std::string error;  ///< Why there are none.
};

Build build_game(const Program& program, const BuildOptions& options);

}  // namespace relc
