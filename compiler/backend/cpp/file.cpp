// Puts the parts of an emitted C++ file in order.
#include "compiler/backend/cpp/file.h"

#include "compiler/backend/cpp/comments.h"
#include "compiler/backend/cpp/exports.h"
#include "compiler/backend/cpp/expressions.h"
#include "compiler/backend/cpp/functions.h"
#include "compiler/base/text.h"
#include "compiler/ir/walk.h"
#include "embedded/pasted_console.h"
#include "embedded/pasted_float_rules.h"
#include "embedded/pasted_library.h"
#include "runtime/start/entry_table.h"

namespace relc {
namespace {

constexpr std::string_view kOpening = R"(//
// This is one self-contained C++17 file. It needs the C library alone, and neither exceptions nor RTTI.
//   -DREL_CONSOLE    adds the console's `main`
//   -DREL_PORTABLE   uses no compiler extension
// Its parts are the header, the runtime, the rules and the C interface. Search for "====" to go from one to the next.
#define REL_PASTED

// A game uses only some of the runtime, and its rules may hold tests whose answers the compiler can see.
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wtautological-compare"
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Warray-bounds"
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wunused-const-variable"
#pragma clang diagnostic ignored "-Wunneeded-internal-declaration"
#else
#pragma GCC diagnostic ignored "-Wbool-compare"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#endif
)";

constexpr std::string_view kMain = R"(
int main(int argc, char** argv) {
  const rel::Rules* rules = rel::rules::checked_rules();
  if (rules != nullptr) return rel::rel_play(rules, argc, argv);
  fputs("error: the rules were compiled with flags that change how floats round\n", stderr);
  return 1;
}
)";

constexpr size_t kListWidth = 116;

std::string part(std::string_view title) { return concat("\n// ==== ", title, '\n'); }

/// `{a, b, c}` over as many lines as it takes. C++ has no empty array, so there is at least a zero.
template <typename Items, typename Show>
std::string braced(const Items& items, Show show) {
  std::string text = "{";
  size_t width = kListWidth;
  for (const auto& item : items) {
    const std::string shown = concat(' ', show(item), ',');
    width += shown.size();
    if (width > kListWidth) {
      text += "\n   ";
      width = shown.size();
    }
    text += shown;
  }
  return text + (items.empty() ? "0}" : "\n}");
}

/// Not a string literal, since some compilers limit how long one may be.
std::string character_literal(char letter) {
  const auto byte = static_cast<unsigned char>(letter);
  const bool is_plain = byte >= ' ' && byte <= '~' && letter != '\'' && letter != '\\';
  if (is_plain) return concat('\'', letter, '\'');
  return byte == 0 ? "0" : concat("'\\", byte / 64, byte / 8 % 8, byte % 8, '\'');
}

bool uses_floats(const ir::Module& code) {
  bool found = false;
  for (const ir::Function* function : code.functions) {
    ir::each_node(function->body, [&](const ir::Node* node) { found = found || node->type == ir::Ty::F32; });
  }
  return found;
}

std::string description(const LoweredGame& game) {
  const DataBlock& block = game.plan.schema_block();
  const auto entry_name = [](const ir::Function* entry) { return entry != nullptr ? cpp_name(*entry) : "nullptr"; };
  std::string out = "\n// The names and types that the rules declare, laid out as runtime/engine/schema.h says.\n";
  append(out, "const struct {\n  int32_t numbers[", block.numbers().size(), "];\n  char text[", block.text().size() + 1,
         "];\n} kSchema = {", braced(block.numbers(), cpp_integer), ", ", braced(block.text(), character_literal),
         "};\n\n");
  append(out, "const uint8_t kIndexes[] = ", braced(game.plan.indexes(), cpp_integer), ";\n");
  append(out, "const uint8_t kErasable[] = ", braced(game.plan.erasable(), cpp_integer), ";\n");
  append(out, "const Entry kEntries[] = ", braced(entry_table(game), entry_name), ";\n\n");
  out +=
      "const Rules kRules = {static_cast<const Schema*>(static_cast<const void*>(&kSchema)), kIndexes, kErasable,\n"
      "                      rel_entry_in_table, const_cast<Entry*>(kEntries)};\n\n";
  append(out, "const Rules* checked_rules() { return ",
         uses_floats(game.code) ? "passes_float_test() ? &kRules : nullptr" : "&kRules", "; }\n");
  return out;
}

std::string rules(const LoweredGame& game) {
  std::string out = "namespace {\nnamespace rel::rules {\n";
  for (size_t index = 0; index < game.code.data.size(); ++index) {
    append(out, "\n[[maybe_unused]] const Word ", cpp_data_name(index),
           "[] = ", braced(game.code.data[index], cpp_integer), ";\n");
  }
  for (const ir::Function* function : game.code.functions)
    append(out, '\n', cpp_function(*function, game.plan.program(), game.has_lines));
  if (game.has_lines) out += "#line 1 \"<relc>\"\n";
  return concat(out, description(game), "\n}  // namespace rel::rules\n}  // namespace\n");
}

std::string exports(const LoweredGame& game) {
  const std::vector<const ir::Function*> entries = entry_table(game);
  std::string out;
  for (const Export& function : game.exports) {
    const int32_t index = rel::entry_index(function.function, static_cast<int32_t>(function.mode));
    append(out, '\n', cpp_export(function, function.target.empty() ? entries[index] : nullptr));
  }
  return out;
}

}  // namespace

std::string cpp_file(const LoweredGame& game, const Interface& interface) {
  const std::string macro = c_export_macro(interface.prefix);
  const std::string header = concat("#if defined(", macro, ")\n#elif defined(_WIN32)\n#define ", macro,
                                    " __declspec(dllexport)\n#elif defined(__GNUC__)\n#define ", macro,
                                    " __attribute__((visibility(\"default\")))\n#endif\n", c_header(interface));
  const std::string_view source = game.plan.program().sources->file(0).base_name();
  return concat(cpp_comment(concat("The rules of ", source, ", compiled by relc. Edit that file, not this one.")), '\n',
                kOpening, embedded::pasted_float_rules(),         //
                part("The header"), header,                       //
                part("The runtime"), embedded::pasted_library(),  //
                part("The rules"), rules(game),                   //
                part("The C interface"), exports(game),           //
                part("The console"), "#ifdef REL_CONSOLE\n", embedded::pasted_console(), kMain, "#endif\n");
}

}  // namespace relc
