// One program as the checker understands it, errors and all: which symbol each name stands for.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "compiler/driver/front.h"

namespace relc::lsp {

/// Texts by canonical path, which stand in for what is on disk.
using Overlay = std::map<std::string, std::string>;

class Analysis {
 public:
  Analysis(const std::string& root, const Overlay& overlay, bool prove);

  const Compilation& compilation() const { return compilation_; }
  const Program& program() const { return *compilation_.draft; }
  const SourceSet& sources() const { return *compilation_.sources; }
  const std::vector<Symbol>& symbols() const { return compilation_.symbols.symbols; }
  /// Every name that stands for a symbol, declarations included, in source order.
  const std::vector<Use>& mentions() const { return mentions_; }

  /// Canonical; empty for a file of the standard library.
  const std::string& path(int32_t file) const { return paths_[file]; }
  /// -1 if the program has no such file.
  int32_t file_index(const std::string& path) const;

  /// The name that the cursor is in or just after; or null.
  const Use* mention_at(int32_t file, uint32_t offset) const;
  /// What a bare name could stand for there, outermost first.
  std::vector<const Symbol*> visible_at(int32_t file, uint32_t offset) const;
  /// The object type whose formula holds that offset, or -1.
  int32_t owner_at(int32_t file, uint32_t offset) const;

 private:
  void sort_mentions();
  void guess_mentions(int32_t file, std::vector<Use>& guessed) const;

  Compilation compilation_;
  std::vector<std::string> paths_;
  std::vector<Use> mentions_;
};

inline bool touches(Span span, int32_t file, uint32_t offset) {
  return span.file == file && span.begin <= offset && offset <= span.end;
}

/// Whether it is a key, field or formula of an object type.
bool belongs_to_object(const Symbol& symbol);

}  // namespace relc::lsp
