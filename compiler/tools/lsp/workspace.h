// The open documents, the files around them, and which program each is a part of.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/base/json.h"
#include "compiler/tools/lsp/analysis.h"

namespace relc::lsp {

struct Document {
  std::string uri;
  int64_t version = 0;
};

/// All paths are canonical.
class Workspace {
 public:
  void add_folder(std::string path) { folders_.insert(std::move(path)); }
  /// Opens a document, or changes its text.
  void set_text(const std::string& path, Document document, std::string text);
  void close(const std::string& path);
  /// Forgets what it knows of the disk.
  void rescan();

  const std::map<std::string, Document>& documents() const { return documents_; }
  const Overlay& overlay() const { return overlay_; }
  std::string uri(const std::string& path) const;
  void write_location(JsonWriter& json, const Analysis& analysis, Span span) const;

  /// The files that import this one, in any number of steps, and that nothing else imports; or else the file itself.
  /// Names are shared by a whole program, so an imported file is checked as a part of the first of these.
  std::vector<std::string> roots_of(const std::string& path);
  const Analysis& analyse(const std::string& root);

 private:
  void scan_imports();
  void note_imports(const std::string& path);
  std::set<std::string> importers_of(const std::string& path) const;

  std::set<std::string> folders_;
  std::map<std::string, Document> documents_;
  Overlay overlay_;
  std::map<std::string, std::set<std::string>> imports_;
  bool is_scanned_ = false;
  std::map<std::string, std::unique_ptr<Analysis>> analyses_;
};

}  // namespace relc::lsp
