// What can be told about a typed entry from its text alone.
#include "compiler/tools/repl/entry.h"

#include <algorithm>
#include <charconv>

#include "compiler/base/text.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/token.h"
#include "runtime/engine/chars.h"

namespace relc::repl {
namespace {

struct Masked {
  std::string text;  ///< As long as the entry. Comments are blanks, and so is all of a string but its quotes and holes.
  bool is_in_comment = false;
};

/// Blanks the string that opens at `at`, and returns where it ends.
size_t mask_string(std::string& text, size_t at) {
  int holes = 0;
  for (++at; at < text.size() && text[at] != '"' && text[at] != '\n'; ++at) {
    const char letter = text[at];
    holes += (letter == '{' ? 1 : 0) - (letter == '}' ? 1 : 0);
    if (holes <= 0 || letter == '{' || letter == '}') text[at] = ' ';
    if (letter == '\\' && at + 1 < text.size()) text[++at] = ' ';
  }
  return at;
}

Masked mask(std::string_view entry) {
  Masked masked{std::string(entry)};
  std::string& text = masked.text;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool is_block = text.compare(at, 2, "/*") == 0;
    if (text[at] == '"') {
      at = mask_string(text, at);
    } else if (is_block || text.compare(at, 2, "//") == 0) {
      const size_t close = text.find(is_block ? "*/" : "\n", at + 2);
      masked.is_in_comment = is_block && close == std::string::npos;
      const size_t end = close == std::string::npos ? text.size() : close + (is_block ? 2 : 0);
      text.replace(at, end - at, end - at, ' ');
      at = end - 1;
    }
  }
  return masked;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

}  // namespace

bool is_complete(std::string_view entry) {
  if (trim(entry).starts_with(':')) return true;
  const Masked masked = mask(entry);
  const std::string_view code = trim(masked.text);
  if (masked.is_in_comment) return false;
  if (code.empty()) return !trim(entry).starts_with("///");
  int open = 0;
  for (const char letter : code) {
    if (letter == '(' || letter == '[' || letter == '{') ++open;
    if ((letter == ')' || letter == ']' || letter == '}') && --open < 0) return true;
  }
  const bool ends_in_sign = std::string_view("+-*/%@&|^<>=,?").find(code.back()) != std::string_view::npos &&
                            !code.ends_with("++") && !code.ends_with("--");
  return open == 0 && !ends_in_sign && !is_among(last_word(code), {"and", "or", "else"});
}

std::string code_of(std::string_view entry) {
  const Masked masked = mask(entry);
  const std::string_view code = trim(masked.text);
  return code.empty() ? "" : std::string(entry.substr(code.data() - masked.text.data(), code.size()));
}

std::string_view first_word(std::string_view code) {
  return code.substr(0, std::find_if_not(code.begin(), code.end(), rel::is_name_part) - code.begin());
}

std::string_view last_word(std::string_view code) {
  return code.substr(std::find_if_not(code.rbegin(), code.rend(), rel::is_name_part).base() - code.begin());
}

bool parses(std::string text) {
  SourceSet sources;
  Diagnostics diagnostics;
  syntax::parse(sources, sources.add("", std::move(text)), diagnostics);
  return !diagnostics.has_errors();
}

bool is_declaration(std::string_view entry) {
  const std::string code = code_of(entry);
  const std::string_view keyword = first_word(code);
  const std::string_view rest = trim(std::string_view(code).substr(keyword.size()));
  if (keyword == "init") return rest.starts_with('{');
  if (keyword == "test" || keyword == "import") return rest.starts_with('"');
  // These words are not reserved, so `kind and x` is an expression.
  return syntax::kDeclarationWords.has(syntax::kind_spelled(keyword, syntax::TokenKind::Name)) &&
         !is_among(first_word(rest), {"", "and", "or", "as", "is"});
}

std::string spell_out_ids(std::string_view entry, const rel::Engine& world) {
  const std::string code = mask(entry).text;
  std::string spelled;
  for (size_t at = 0; at < code.size(); ++at) {
    rel::Word id = 0;
    const auto [end, error] = std::from_chars(code.data() + at + 1, code.data() + code.size(), id);
    if (code[at] != '#' || error != std::errc()) {
      spelled += entry[at];
      continue;
    }
    const int32_t type = world.type_of(id);
    spelled += type < 0 ? "none" : concat('(', id, " as ", world.schema().object_types[type].name.begin(), ')');
    at = end - code.data() - 1;
  }
  return spelled;
}

}  // namespace relc::repl
