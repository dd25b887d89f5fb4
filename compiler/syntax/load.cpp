// The loader: reads and parses a file and all that it imports.
#include "compiler/syntax/load.h"

#include <set>
#include <utility>

#include "compiler/base/diagnostics/syntax.def"
#include "compiler/base/files.h"
#include "compiler/syntax/limits.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/standard_library.h"

namespace relc::syntax {
namespace {

class Loader {
 public:
  Loader(Diagnostics& diagnostics, const LoadOptions& options) : diagnostics_(diagnostics) {
    module_.sources = std::make_shared<SourceSet>();
    for (const auto& [path, text] : options.overlay) overlay_[canonical_path(path)] = text;
  }

  void load_first(const std::string& path) {
    FileContents contents = read(path, *seen_.insert(canonical_path(path)).first);
    if (!contents.ok()) fail({}, path, contents.error);
    load_text(path, std::move(contents.text));
  }

  /// Works from a list, since a chain of imports has no limit.
  void load_text(const std::string& path, std::string text) {
    begin_file(path, std::move(text), false);
    while (!unread_.empty()) {
      const Decl* declaration = unread_.back();
      unread_.pop_back();
      const bool is_import = declaration->kind == DeclKind::Import;
      if (declaration->is_broken && declaration->name.empty() && (is_import || declaration->kind == DeclKind::Error)) {
        module_.may_lack_names = true;
      }
      if (!is_import) {
        module_.declarations.push_back(declaration);
        if (declaration->table.valid() && !declaration->is_broken) load_table(*declaration);
      } else if (!declaration->is_broken) {
        follow(*declaration);
      }
    }
  }

  Module take() { return std::move(module_); }

 private:
  FileContents read(const std::string& path, const std::string& identity) const {
    const auto unsaved = overlay_.find(identity);
    if (unsaved == overlay_.end()) return read_text_file(path, kMaxSourceBytes);
    if (unsaved->second.size() > kMaxSourceBytes) return {.error = too_large_cause(kMaxSourceBytes)};
    return {.text = decode_text(unsaved->second)};
  }

  Diagnostic& fail(Span where, std::string_view path, std::string_view cause) {
    module_.may_lack_names = true;
    return diagnostics_.report(diag::kUnreadableFile, where, path, cause);
  }

  void begin_file(std::string path, std::string text, bool is_standard_library) {
    const int32_t index = module_.sources->add(std::move(path), std::move(text), is_standard_library);
    const File& file = module_.files.emplace_back(parse(*module_.sources, index, diagnostics_));
    unread_.insert(unread_.end(), file.declarations.rbegin(), file.declarations.rend());
  }

  void load_table(const Decl& user) {
    const std::string path = path_beside(module_.sources->file(user.span.file).path, user.string);
    const auto [known, is_new] = tables_.try_emplace(canonical_path(path), -1);
    if (is_new) {
      FileContents contents = read(path, known->first);
      if (!contents.ok()) diagnostics_.report(diag::kUnreadableFile, user.table, path, contents.error);
      if (!contents.ok()) return;
      known->second = module_.sources->add_table(path, std::move(contents.text));
      module_.files.emplace_back();
    }
    if (known->second >= 0) module_.tables[&user] = known->second;
  }

  void follow(const Decl& import) {
    if (import.string.ends_with(".csv") || import.string.ends_with(".tsv")) {
      fail(import.name.span, import.string, "`import` takes Rel, and this is a table")
          .help(concat("read it with `enum Name(fields…) from \"", import.string,
                       "\"`, or `const NAME: [Row; _] from …`"));
      return;
    }
    if (import.string.starts_with(kLibraryPrefix)) return follow_into_library(import);
    const std::string path = path_beside(module_.sources->file(import.span.file).path, import.string);
    const auto [identity, is_new] = seen_.insert(canonical_path(path));
    if (!is_new) return;
    FileContents contents = read(path, *identity);
    if (contents.ok()) return begin_file(path, std::move(contents.text), false);
    Diagnostic& error = fail(import.name.span, path, contents.error);
    if (read(path + ".rel", *identity + ".rel").ok()) offer(error, import, import.string + ".rel");
  }

  void follow_into_library(const Decl& import) {
    if (!seen_.insert(import.string).second) return;
    std::vector<std::string_view> paths;
    for (const LibraryFile& file : standard_library()) {
      if (file.path == import.string) return begin_file(import.string, decode_text(file.text), true);
      paths.push_back(file.path);
    }
    Diagnostic& error = fail(import.name.span, import.string, "the standard library has no such file");
    const std::string_view nearest =
        nearest_name(import.string.ends_with(".rel") ? import.string : import.string + ".rel", paths);
    if (nearest.empty()) {
      error.note(concat("it has ", join(paths, ", ")));
    } else {
      offer(error, import, nearest);
    }
  }

  static void offer(Diagnostic& error, const Decl& import, std::string_view path) {
    error.fix(concat("did you mean `", path, "`?"), import.name.span, concat('"', path, '"'));
  }

  Diagnostics& diagnostics_;
  std::map<std::string, std::string_view> overlay_;
  std::set<std::string> seen_;
  std::map<std::string, int32_t> tables_;
  std::vector<const Decl*> unread_;  ///< The next one is last.
  Module module_;
};

}  // namespace

Module load(const std::string& path, Diagnostics& diagnostics, const LoadOptions& options) {
  Loader loader(diagnostics, options);
  loader.load_first(path);
  for (const NamedText& appended : options.appended) loader.load_text(appended.path, decode_text(appended.text));
  return loader.take();
}

}  // namespace relc::syntax
