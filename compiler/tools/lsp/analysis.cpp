// One program as the checker understands it, errors and all: which symbol each name stands for.
#include "compiler/tools/lsp/analysis.h"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/base/files.h"
#include "compiler/syntax/lexer.h"

namespace relc::lsp {
namespace {

std::pair<int32_t, uint32_t> location_of(const Use& use) { return {use.span.file, use.span.begin}; }

bool is_visible(const Symbol& symbol, const SourceSet& sources, int32_t file, uint32_t offset, int32_t owner) {
  if (!symbol.scope.valid()) return symbol.owner < 0 || (belongs_to_object(symbol) && symbol.owner == owner);
  // The variable of an aggregate is used before the `for` that declares it.
  return touches(symbol.scope, file, offset) &&
         (symbol.name_span.end < offset || !sources.text(symbol.scope).starts_with('{'));
}

/// Whether a name that follows a `.`, or that is called, could be this symbol's.
bool fits_position(const Symbol& symbol, const syntax::Token& name) {
  using enum syntax::TokenKind;
  if ((&name)[-1].is(Dot)) return symbol.owner >= 0;
  return !(&name)[1].is(LeftParen) || symbol.kind == SymbolKind::Function || symbol.kind == SymbolKind::ObjectType ||
         symbol.kind == SymbolKind::Record || symbol.kind == SymbolKind::Event;
}

}  // namespace

bool belongs_to_object(const Symbol& symbol) {
  return symbol.kind == SymbolKind::Field || (symbol.kind == SymbolKind::Function && symbol.owner >= 0);
}

Analysis::Analysis(const std::string& root, const Overlay& overlay, bool prove)
    : compilation_(compile_file(root, {.load = {.overlay = overlay}, .prove = prove})),
      mentions_(compilation_.symbols.uses) {
  for (int32_t file = 0; file < sources().size(); ++file) {
    paths_.push_back(sources().file(file).is_standard_library ? "" : canonical_path(sources().file(file).path));
  }
  for (size_t index = 0; index < symbols().size(); ++index) {
    const Symbol& symbol = symbols()[index];
    if (symbol.name_span.valid() && sources().text(symbol.name_span) == symbol.name) {
      mentions_.push_back({symbol.name_span, static_cast<int32_t>(index)});
    }
  }
  sort_mentions();

  std::set<int32_t> broken;
  for (const Diagnostic& diagnostic : compilation_.diagnostics.all()) {
    if (diagnostic.severity == Severity::Error && diagnostic.span.valid()) broken.insert(diagnostic.span.file);
  }
  std::vector<Use> guessed;
  for (const int32_t file : broken) guess_mentions(file, guessed);
  mentions_.insert(mentions_.end(), guessed.begin(), guessed.end());
  sort_mentions();
}

void Analysis::sort_mentions() {
  std::sort(mentions_.begin(), mentions_.end(),
            [](const Use& a, const Use& b) { return location_of(a) < location_of(b); });
  const auto same = [](const Use& a, const Use& b) { return location_of(a) == location_of(b); };
  mentions_.erase(std::unique(mentions_.begin(), mentions_.end(), same), mentions_.end());
}

/// The checker never sees a statement that did not parse, so the names in it are matched by their spelling.
void Analysis::guess_mentions(int32_t file, std::vector<Use>& guessed) const {
  std::multimap<std::string_view, const Symbol*> by_name;
  for (const Symbol& symbol : symbols()) by_name.emplace(symbol.name, &symbol);
  Diagnostics ignored;
  const Span whole = {file, 0, static_cast<uint32_t>(sources().file(file).text.size())};
  for (const syntax::Token& token : syntax::lex(sources(), whole, ignored)) {
    const bool declares = (&token)[1].is(syntax::TokenKind::Colon) || syntax::starts_declaration(&token - 1);
    if (!token.is(syntax::TokenKind::Name) || declares || mention_at(file, token.begin) != nullptr) continue;
    const Span span = {file, token.begin, token.end};
    const bool is_member = (&token)[-1].is(syntax::TokenKind::Dot);
    const Symbol* best = nullptr;
    int matches = 0;
    for (auto [entry, end] = by_name.equal_range(sources().text(span)); entry != end; ++entry) {
      const Symbol& symbol = *entry->second;
      if (!fits_position(symbol, token) || !(is_member || is_visible(symbol, sources(), file, token.begin, -1)))
        continue;
      if (best == nullptr || symbol.scope.valid()) best = &symbol;
      ++matches;
    }
    if (best != nullptr && (!is_member || matches == 1))
      guessed.push_back({span, static_cast<int32_t>(best - symbols().data())});
  }
}

int32_t Analysis::file_index(const std::string& path) const {
  const auto found = std::find(paths_.begin(), paths_.end(), path);
  return found == paths_.end() ? -1 : static_cast<int32_t>(found - paths_.begin());
}

const Use* Analysis::mention_at(int32_t file, uint32_t offset) const {
  const auto after = std::partition_point(mentions_.begin(), mentions_.end(),
                                          [&](const Use& use) { return location_of(use) <= std::pair(file, offset); });
  return after != mentions_.begin() && touches(after[-1].span, file, offset) ? &after[-1] : nullptr;
}

int32_t Analysis::owner_at(int32_t file, uint32_t offset) const {
  for (const Function& function : program().functions) {
    if (function.owner >= 0 && touches(function.span, file, offset)) return function.owner;
  }
  return -1;
}

std::vector<const Symbol*> Analysis::visible_at(int32_t file, uint32_t offset) const {
  const int32_t owner = owner_at(file, offset);
  std::vector<const Symbol*> visible;
  for (const bool is_local : {false, true}) {
    for (const Symbol& symbol : symbols()) {
      if (symbol.scope.valid() == is_local && is_visible(symbol, sources(), file, offset, owner))
        visible.push_back(&symbol);
    }
  }
  return visible;
}

}  // namespace relc::lsp
