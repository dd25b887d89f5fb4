// The front end, from a source file to a checked and proved program.
#pragma once

#include <memory>
#include <string>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"
#include "compiler/sema/program.h"
#include "compiler/sema/symbols.h"
#include "compiler/syntax/load.h"

namespace relc {

struct FrontOptions {
  syntax::LoadOptions load;
  bool prove = true;  ///< Whether each `conserve` must be proved.
};

struct Compilation {
  std::shared_ptr<const SourceSet> sources;
  Diagnostics diagnostics;                 ///< In order of location.
  std::shared_ptr<const Program> program;  ///< Null if there is an error.
  /// For editors: the program and its names as far as they were understood, even after an error.
  std::shared_ptr<const Program> draft;
  SymbolTable symbols;
};

Compilation compile_file(const std::string& path, const FrontOptions& options = {});
/// As if the file held `text`.
Compilation compile_text(const std::string& path, std::string text, FrontOptions options = {});

}  // namespace relc
