// The open documents, the files around them, and which program each is a part of.
#include "compiler/tools/lsp/workspace.h"

#include <algorithm>
#include <utility>

#include "compiler/base/files.h"
#include "compiler/base/text.h"
#include "compiler/syntax/limits.h"
#include "compiler/syntax/parse.h"
#include "compiler/tools/lsp/protocol.h"

namespace relc::lsp {
namespace {

/// An editor may be opened on a whole home folder.
constexpr size_t kMostEntriesScanned = 20'000;

/// The editor counts a byte order mark at the start as a character, so a space takes its place.
std::string source_text(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? decode_text(concat(' ', text.substr(kMark.size()))) : decode_text(text);
}

}  // namespace

void Workspace::set_text(const std::string& uri, std::string text, int64_t version) {
  const auto [open, is_new] = documents_.try_emplace(uri);
  if (is_new) {
    open->second.path = path_of_uri(uri);
    rescan();
  }
  open->second.text = std::move(text);
  open->second.version = version;
  uris_.erase(open->second.path);
  focus(uri);
}

void Workspace::close(const std::string& uri) {
  const auto closed = documents_.extract(uri);
  rescan();
  if (closed.empty() || uris_[closed.mapped().path] != uri) return;
  const std::string& path = closed.mapped().path;
  uris_.erase(path);
  overlay_.erase(path);
  for (const auto& [other, document] : documents_) {
    if (document.path == path) focus(other);
  }
}

std::string Workspace::focus(const std::string& uri) {
  const auto open = documents_.find(uri);
  if (open == documents_.end()) return path_of_uri(uri);
  const std::string& path = open->second.path;
  if (std::exchange(uris_[path], uri) == uri) return path;
  std::string text = source_text(open->second.text);
  if (overlay_.contains(path) && overlay_[path] == text) return path;
  overlay_[path] = std::move(text);
  note_imports(path);
  std::erase_if(analyses_, [&](const auto& entry) { return entry.second->file_index(path) >= 0; });
  return path;
}

void Workspace::rescan() {
  is_scanned_ = false;
  analyses_.clear();
}

std::string Workspace::uri(const std::string& path) const {
  const auto open = uris_.find(path);
  return open != uris_.end() ? open->second : uri_of_path(path);
}

void Workspace::write_location(JsonWriter& json, const Analysis& analysis, Span span) const {
  json.begin_object().key("uri").string(uri(analysis.path(span.file))).key("range");
  write_range(json, analysis.sources().file(span.file), span);
  json.end_object();
}

void Workspace::scan_imports() {
  std::set<std::string> paths;
  const auto add = [&](const std::string& folder, bool is_deep) {
    for (const std::string& file : find_files(folder, ".rel", is_deep, kMostEntriesScanned))
      paths.insert(canonical_path(file));
  };
  for (const std::string& folder : folders_) add(folder, true);
  for (const auto& [path, uri] : uris_) {
    paths.insert(path);
    add(path_beside(path, "."), false);
  }
  imports_.clear();
  for (const std::string& path : paths) note_imports(path);
  is_scanned_ = true;
}

void Workspace::note_imports(const std::string& path) {
  imports_.erase(path);
  const auto unsaved = overlay_.find(path);
  std::string text = unsaved != overlay_.end() ? unsaved->second : read_text_file(path, syntax::kMaxSourceBytes).text;
  if (text.find("import") == std::string::npos) return;
  SourceSet sources;
  Diagnostics ignored;
  const syntax::File tree = syntax::parse(sources, sources.add(path, std::move(text)), ignored);
  for (const syntax::Decl* declaration : tree.declarations) {
    if (declaration->kind == syntax::DeclKind::Import && !declaration->string.starts_with(syntax::kLibraryPrefix)) {
      imports_[path].insert(canonical_path(path_beside(path, declaration->string)));
    }
  }
}

/// The file itself is among them.
std::set<std::string> Workspace::importers_of(const std::string& path) const {
  std::set<std::string> found = {path};
  for (std::vector<std::string> waiting = {path}; !waiting.empty();) {
    const std::string imported = std::move(waiting.back());
    waiting.pop_back();
    for (const auto& [importer, imports] : imports_) {
      if (imports.contains(imported) && found.insert(importer).second) waiting.push_back(importer);
    }
  }
  return found;
}

std::vector<std::string> Workspace::roots_of(const std::string& path) {
  if (!is_scanned_) scan_imports();
  std::vector<std::string> roots;
  for (const std::string& candidate : importers_of(path)) {
    // Of a cycle that nothing else imports, the first file stands for all.
    const std::set<std::string> above = importers_of(candidate);
    const auto is_in_cycle = [&](const std::string& other) { return importers_of(other).contains(candidate); };
    if (*above.begin() != candidate || !std::all_of(above.begin(), above.end(), is_in_cycle)) continue;
    // What is on disk may have changed since the scan.
    if (analyse(candidate).file_index(path) < 0) continue;
    roots.insert(is_open(candidate) ? roots.begin() : roots.end(), candidate);
  }
  if (roots.empty()) roots.push_back(path);
  return roots;
}

const Analysis& Workspace::analyse(const std::string& root) {
  std::unique_ptr<Analysis>& known = analyses_[root];
  if (known == nullptr) known = std::make_unique<Analysis>(root, overlay_, true);
  return *known;
}

}  // namespace relc::lsp
