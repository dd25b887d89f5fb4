// The loader: reads and parses a file and all that it imports.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/base/source.h"
#include "compiler/syntax/tree.h"

namespace relc::syntax {

/// An import that begins with this is from the standard library.
inline constexpr std::string_view kLibraryPrefix = "std/";

struct NamedText {
  std::string path;
  std::string text;
};

struct LoadOptions {
  /// Unsaved texts by path, read in place of files, which need not exist.
  std::map<std::string, std::string> overlay;
  /// More files, loaded after the first as if it ended by importing them.
  std::vector<NamedText> appended;
};

struct Module {
  /// File 0 is the one that was asked for; it is empty if it could not be read.
  std::shared_ptr<SourceSet> sources;
  std::deque<File> files;  ///< One for each of `sources`.
  /// Those of every file, with each `import` replaced by what it brings in.
  std::vector<const Decl*> declarations;
  /// The file that each `from` names, if it could be read. Its tree is empty.
  std::map<const Decl*, int32_t> tables;
  /// An import failed, or text was skipped that may have declared something: an unknown name proves nothing.
  bool may_lack_names = false;
};

Module load(const std::string& path, Diagnostics& diagnostics, const LoadOptions& options = {});

}  // namespace relc::syntax
