// Completion. The line at the cursor is seldom whole, so it is mended, and the checker is asked about the mended text.
#include <algorithm>
#include <climits>
#include <map>
#include <utility>

#include "compiler/sema/builtins.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parse.h"
#include "compiler/tools/lsp/describe.h"
#include "compiler/tools/lsp/requests.h"

namespace relc::lsp {
namespace {

using syntax::Token;
using syntax::TokenKind;

/// Stands in for the word that is being typed.
constexpr std::string_view kTypedWord = "typed__";

/// The protocol's `CompletionItemKind`.
enum class ItemKind : int {
  Function = 3,
  Field = 5,
  Variable = 6,
  Property = 10,
  Enum = 13,
  Keyword = 14,
  EnumMember = 20,
  Constant = 21,
  Struct = 22,
  Event = 23,
};

ItemKind item_kind(SymbolKind kind) {
  switch (kind) {
    case SymbolKind::Constant: return ItemKind::Constant;
    case SymbolKind::Union:
    case SymbolKind::Enum: return ItemKind::Enum;
    case SymbolKind::Case:
    case SymbolKind::Member: return ItemKind::EnumMember;
    case SymbolKind::Alias:
    case SymbolKind::Record:
    case SymbolKind::ObjectType: return ItemKind::Struct;
    case SymbolKind::Field:
    case SymbolKind::RecordField:
    case SymbolKind::CaseField:
    case SymbolKind::EventField:
    case SymbolKind::EnumField: return ItemKind::Field;
    case SymbolKind::Event: return ItemKind::Event;
    case SymbolKind::Function: return ItemKind::Function;
    case SymbolKind::Global:
    case SymbolKind::Parameter:
    case SymbolKind::Local: break;
  }
  return ItemKind::Variable;
}

ItemKind item_kind(BuiltinHelp::Sort sort) {
  switch (sort) {
    case BuiltinHelp::Sort::Value: return ItemKind::Constant;
    case BuiltinHelp::Sort::Type: return ItemKind::Struct;
    case BuiltinHelp::Sort::Function:
    case BuiltinHelp::Sort::Source:
    case BuiltinHelp::Sort::Edit:
    case BuiltinHelp::Sort::Aggregate: break;
  }
  return ItemKind::Function;
}

int count_syntax_errors(const std::string& text) {
  SourceSet sources;
  Diagnostics diagnostics;
  syntax::parse(sources, sources.add("", text), diagnostics);
  return diagnostics.error_count();
}

/// What would close the brackets and string that are open at the end of a line.
std::string closers_for(std::string_view line) {
  std::string closers;
  for (const char letter : line) {
    const size_t opener = std::string_view("([{\"").find(letter);
    if (closers.ends_with(letter)) {
      closers.pop_back();
    } else if (opener != std::string_view::npos && (letter != '{' || closers.find('"') != std::string::npos)) {
      closers += ")]}\""[opener];
    }
  }
  return {closers.rbegin(), closers.rend()};
}

/// The text with a whole word at `word`, and whichever ending of that line leaves the fewest errors.
std::string mend(const SourceFile& source, uint32_t word, uint32_t word_end) {
  const std::string_view text = source.text;
  const uint32_t line_start = source.line_starts[source.line_of(word) - 1];
  const std::string head = concat(text.substr(0, word), kTypedWord);
  const std::string closers = closers_for(text.substr(line_start, word - line_start));
  std::string best;
  int fewest = INT_MAX;
  for (const std::string& ending : {std::string(), closers, closers + " {}", "()" + closers, closers + " = 0"}) {
    std::string mended = concat(head, ending, text.substr(word_end));
    const int errors = count_syntax_errors(mended);
    if (errors < fewest) best = std::move(mended);
    fewest = std::min(fewest, errors);
    if (fewest == 0) break;
  }
  return best;
}

class Completer {
 public:
  Completer(const Analysis& analysis, int32_t file, uint32_t word) : analysis_(analysis), file_(file), word_(word) {}

  void collect() {
    Diagnostics ignored;
    const std::string& text = analysis_.sources().file(file_).text;
    const syntax::TokenList tokens =
        syntax::lex(analysis_.sources(), {file_, 0, static_cast<uint32_t>(text.size())}, ignored);
    const Token* at = std::find_if(tokens.begin(), tokens.end(), [&](const Token& token) { return token.end > word_; });
    if (at == tokens.end() || at->begin > word_) return;
    if (at->is(TokenKind::String) &&
        !closers_for(std::string_view(text).substr(at->begin, word_ - at->begin)).ends_with("}\""))
      return;

    const Token* opener = enclosing_opener(at);
    if (std::string_view(text).substr(0, word_).ends_with('.') && !at[-1].is(TokenKind::DotDot)) {
      add_members();
    } else if (opener == nullptr && at[-1].is(syntax::kSeparators | TokenKind::EndOfText | TokenKind::Private) &&
               !at[-2].is(syntax::kBinarySigns | TokenKind::Assign)) {
      add_keywords(syntax::kDeclarationWords);
    } else if (at[-1].is({TokenKind::Spawn, TokenKind::Link, TokenKind::Emit, TokenKind::Try, TokenKind::Can})) {
      add_targets_of(at[-1].kind);
    } else {
      if (opener != nullptr && at[-1].is({TokenKind::LeftParen, TokenKind::Comma})) add_named_arguments(opener);
      add_values();
    }
  }

  void write(JsonWriter& json) const {
    json.begin_array();
    for (const auto& [label, item] : items_) {
      json.begin_object().key("label").string(label).key("kind").integer(static_cast<int>(item.kind));
      if (!item.detail.empty()) json.key("detail").string(item.detail);
      if (!item.doc.empty()) json.key("documentation").string(item.doc);
      json.end_object();
    }
    json.end_array();
  }

 private:
  struct Item {
    ItemKind kind;
    std::string detail;
    std::string_view doc;
  };

  static const Token* enclosing_opener(const Token* at) {
    for (--at; !at->is(TokenKind::EndOfText); --at) {
      if (at->is(syntax::kOpeners)) return at;
      at += std::min(at->partner, 0);
    }
    return nullptr;
  }

  void add(const Symbol& symbol, std::string_view suffix = "") {
    if (symbol.name != kTypedWord)
      items_[concat(symbol.name, suffix)] = {item_kind(symbol.kind), describe(analysis_, symbol), symbol.doc};
  }

  void add(const BuiltinHelp& builtin) {
    items_.emplace(builtin.name, Item{item_kind(builtin.sort), std::string(builtin.usage), builtin.help});
  }

  template <typename Wanted>
  void add_all(Wanted wanted, std::string_view suffix = "") {
    for (const Symbol& symbol : analysis_.symbols()) {
      if (wanted(symbol)) add(symbol, suffix);
    }
  }

  void add_keywords(syntax::TokenSet words) {
    for (auto kind = TokenKind::Action; kind <= TokenKind::Where; kind = TokenKind(static_cast<int>(kind) + 1)) {
      if (words.has(kind)) items_[std::string(spelling(kind))] = {ItemKind::Keyword};
    }
  }

  const Symbol* symbol_at(uint32_t offset) const {
    const Use* use = analysis_.mention_at(file_, offset);
    return use == nullptr ? nullptr : &analysis_.symbols()[use->symbol];
  }

  void add_members() {
    const Symbol* named = symbol_at(word_ - 1);
    const bool names_type = named != nullptr && (named->kind == SymbolKind::Enum || named->kind == SymbolKind::Union ||
                                                 named->kind == SymbolKind::Alias);
    if (names_type && named->type != nullptr && (named->type->is(TypeKind::Enum) || named->type->is(TypeKind::Union))) {
      const SymbolKind part = named->type->is(TypeKind::Enum) ? SymbolKind::Member : SymbolKind::Case;
      return add_all([&](const Symbol& one) { return one.kind == part && one.owner == named->type->declaration; });
    }
    const bool is_value =
        named != nullptr && !names_type && named->kind != SymbolKind::ObjectType && named->kind != SymbolKind::Record;
    const Type* type = is_value ? named->type : nullptr;
    for (const Receiver& receiver : analysis_.compilation().symbols.receivers) {
      if (receiver.span.file == file_ && receiver.span.end == word_ - 1) type = receiver.type;
    }
    if (type != nullptr) add_fields_of(*type);
  }

  void add_fields_of(const Type& type) {
    if (type.is(TypeKind::Enum)) {
      add_all([&](const Symbol& one) { return one.kind == SymbolKind::EnumField && one.owner == type.declaration; });
    } else if (type.is(TypeKind::Record)) {
      add_record_fields(type, "");
    } else if (type.is(TypeKind::Reference)) {
      items_["id"] = {ItemKind::Property, "id: int"};
      add_all([&](const Symbol& one) { return belongs_to_object(one) && one.owner == type.declaration; });
    }
    for (const BuiltinHelp& edit : builtin_help()) {
      const bool applies = type.is(TypeKind::List) || (type.is_array() && edit.name == "shuffle");
      if (edit.sort == BuiltinHelp::Sort::Edit && applies) add(edit);
    }
    for (const char element : std::string_view("xyzw").substr(0, type.is_array() ? type.length : 0)) {
      items_[concat(element)] = {ItemKind::Property};
    }
  }

  void add_record_fields(const Type& record, std::string_view suffix) {
    add_all([&](const Symbol& one) { return one.kind == SymbolKind::RecordField && one.owner == record.declaration; },
            suffix);
  }

  void add_targets_of(TokenKind keyword) {
    const Program& program = analysis_.program();
    add_all([&](const Symbol& one) {
      if (one.index < 0) return false;
      if (keyword == TokenKind::Emit) return one.kind == SymbolKind::Event;
      if (keyword == TokenKind::Try || keyword == TokenKind::Can) {
        return one.kind == SymbolKind::Function && program.functions[one.index].changes_world();
      }
      return one.kind == SymbolKind::ObjectType &&
             program.object_types[one.index].is_relation() == (keyword == TokenKind::Link);
    });
  }

  void add_named_arguments(const Token* opener) {
    const Symbol* made = symbol_at(opener[-1].begin);
    if (made == nullptr) return;
    const bool names_type = made->kind == SymbolKind::Record || made->kind == SymbolKind::Alias;
    if (names_type && made->type != nullptr && made->type->is(TypeKind::Record)) add_record_fields(*made->type, ":");
    if (!opener[-2].is({TokenKind::Spawn, TokenKind::Link}) || made->kind != SymbolKind::ObjectType || made->index < 0)
      return;
    const int32_t keys = analysis_.program().object_types[made->index].keys;
    add_all(
        [&](const Symbol& one) {
          return one.kind == SymbolKind::Field && one.owner == made->index && one.index >= keys;
        },
        ":");
  }

  /// A later name hides an earlier one.
  void add_values() {
    add_keywords(syntax::kReservedWords | TokenKind::Apply | TokenKind::Match | TokenKind::While | TokenKind::Ask |
                 TokenKind::Resolve);
    for (const BuiltinHelp& builtin : builtin_help()) {
      if (builtin.sort != BuiltinHelp::Sort::Edit) add(builtin);
    }
    if (analysis_.owner_at(file_, word_) >= 0) items_["self"] = {ItemKind::Variable};
    for (const Symbol* symbol : analysis_.visible_at(file_, word_)) add(*symbol);
  }

  const Analysis& analysis_;
  int32_t file_;
  uint32_t word_;
  std::map<std::string, Item> items_;
};

}  // namespace

void answer_completion(const Request& request, JsonWriter& json) {
  const std::string& text = request.source().text;
  uint32_t word = request.cursor();
  uint32_t word_end = word;
  while (word > 0 && rel::is_name_part(text[word - 1])) --word;
  while (rel::is_name_part(text[word_end])) ++word_end;

  Overlay overlay = request.workspace.overlay();
  overlay[request.path] = mend(request.source(), word, word_end);
  const Analysis mended(request.root, overlay, false);
  const int32_t file = mended.file_index(request.path);
  Completer completer(mended, file, word);
  if (file >= 0 && word <= mended.sources().file(file).text.size() && !rel::is_digit(text[word])) completer.collect();
  completer.write(json);
}

}  // namespace relc::lsp
