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
  std::string path;
  std::string text;  ///< Exactly as the editor has it.
  int64_t version = 0;
};

/// All paths are canonical. Through links, one file can be open as several documents; the one that was last edited or
/// asked about stands for the file.
class Workspace {
 public:
  void add_folder(std::string path) { folders_.insert(std::move(path)); }
  /// Opens a document, or changes its text.
  void set_text(const std::string& uri, std::string text, int64_t version);
  void close(const std::string& uri);
  /// Returns the file's path. If that is an open document, it stands for the file from now on.
  std::string focus(const std::string& uri);
  /// Forgets what it knows of the disk.
  void rescan();

  /// By URI.
  const std::map<std::string, Document>& documents() const { return documents_; }
  bool is_open(const std::string& path) const { return uris_.contains(path); }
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
  std::map<std::string, std::string> uris_;  ///< Of the document that stands for each open file.
  Overlay overlay_;
  std::map<std::string, std::set<std::string>> imports_;
  bool is_scanned_ = false;
  std::map<std::string, std::unique_ptr<Analysis>> analyses_;
};

}  // namespace relc::lsp
