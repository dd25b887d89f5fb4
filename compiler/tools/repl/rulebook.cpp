// The text of a session's rules: its files as they were last read, and the declarations that were typed since.
#include "compiler/tools/repl/rulebook.h"

#include <algorithm>
#include <set>

namespace relc::repl {
namespace {

/// What a later declaration must match to replace this one, or nothing.
std::string identity_of(const syntax::Decl& declaration) {
  if (declaration.kind == syntax::DeclKind::Test) return '"' + declaration.string;
  return declaration.kind == syntax::DeclKind::Renamed ? "" : std::string(declaration.name.text);
}

/// Blanks a declaration and its `///` lines, and leaves all else where it was.
void blank_out(std::string& text, const SourceFile& file, Span declaration) {
  uint32_t begin = declaration.begin;
  for (int line = file.line_of(begin) - 1; line > 0 && trim(file.line_text(line)).starts_with("///"); --line) {
    begin = file.line_starts[line - 1];
  }
  std::replace_if(&text[begin], &text[declaration.end], [](char letter) { return letter != '\n'; }, ' ');
}

}  // namespace

Rulebook Rulebook::with_declarations(std::string text) const {
  Rulebook book = *this;
  book.typed_.push_back(std::move(text));
  book.drop_replaced(book.load(), false);
  return book;
}

Rulebook Rulebook::with_files_read_again() const {
  Rulebook book = *this;
  book.files_.clear();
  if (!typed_.empty()) book.drop_replaced(book.load(), true);
  return book;
}

Compilation Rulebook::compile() {
  Compilation compilation = compile_file(main_path(), options());
  for (int32_t index = 0; index < compilation.sources->size(); ++index) {
    const SourceFile& file = compilation.sources->file(index);
    if (!file.is_standard_library && file.path != kTypedName) files_.emplace(file.path, file.text);
  }
  return compilation;
}

Compilation Rulebook::compile_with(std::string text) const {
  FrontOptions extended = options();
  extended.prove = false;
  extended.load.appended.push_back({std::string(kTypedName), std::move(text)});
  return compile_file(main_path(), extended);
}

FrontOptions Rulebook::options() const {
  FrontOptions options{.load = {.overlay = files_}};
  if (path_.empty()) options.load.overlay[main_path()] = "";
  for (const std::string& text : typed_) options.load.appended.push_back({std::string(kTypedName), text});
  return options;
}

std::string Rulebook::main_path() const { return path_.empty() ? "(no file)" : path_; }

syntax::Module Rulebook::load() const {
  Diagnostics left_for_compile;
  return syntax::load(main_path(), left_for_compile, options().load);
}

/// The newer text is that of the files, or else the last that was typed.
void Rulebook::drop_replaced(const syntax::Module& module, bool files_are_newer) {
  std::map<int32_t, std::string*> typed_files;
  for (int32_t file = 0; file < module.sources->size(); ++file) {
    const bool is_typed = file > 0 && module.sources->file(file).path == kTypedName;
    if (is_typed && typed_files.size() < typed_.size()) typed_files.emplace(file, &typed_[typed_files.size()]);
  }
  const auto is_newer = [&](int32_t file) {
    return files_are_newer ? !typed_files.contains(file) : file == typed_files.rbegin()->first;
  };
  std::set<std::string> newer;
  for (const syntax::Decl* declaration : module.declarations) {
    const int32_t file = declaration->span.file;
    if (is_newer(file) && !module.sources->file(file).is_standard_library) newer.insert(identity_of(*declaration));
  }
  newer.erase("");
  for (const syntax::Decl* declaration : module.declarations) {
    const int32_t index = declaration->span.file;
    const SourceFile& file = module.sources->file(index);
    if (is_newer(index) || file.is_standard_library || !newer.contains(identity_of(*declaration))) continue;
    std::string& text = typed_files.contains(index) ? *typed_files[index] : files_[file.path];
    if (text.size() != file.text.size()) text = file.text;
    blank_out(text, file, declaration->span);
  }
  std::erase_if(typed_, [](const std::string& text) { return trim(text).empty(); });
}

}  // namespace relc::repl
