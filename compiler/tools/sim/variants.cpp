// Puts each value in place of the constant's own in the source, and compiles that.
#include "compiler/tools/sim/variants.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "compiler/tools/play/error.h"

namespace relc::play {
namespace {

/// A comma in brackets is part of a value.
std::vector<std::string> values_in(std::string_view list) {
  std::vector<std::string> values(1);
  int depth = 0;
  for (const char c : list) {
    depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    c == ',' && depth == 0 ? static_cast<void>(values.emplace_back()) : values.back().push_back(c);
  }
  return values;
}

}  // namespace

std::vector<Variant> compile_variants(const std::string& path, const std::string& setting) {
  std::shared_ptr<const Program> original = compile_and_report(path);
  if (original == nullptr) return {};
  if (setting.empty()) return {{"", "", std::move(original)}};
  const std::string name = setting.substr(0, setting.find('='));
  Diagnostics reported_already;
  const syntax::Module module = syntax::load(path, reported_already);
  const auto found = std::ranges::find_if(module.declarations, [&](const syntax::Decl* decl) {
    return decl->kind == syntax::DeclKind::Const && decl->name.text == name && decl->value != nullptr;
  });
  if (found == module.declarations.end()) throw PlayError{concat("--set: ", path, " has no `const ", name, " = …`")};
  const Span span = (*found)->value->span;
  const SourceFile& file = module.sources->file(span.file);
  const Type& type = *std::ranges::find(original->constants, name, &Constant::name)->type;
  std::vector<Variant> variants;
  for (const std::string& value : values_in(std::string_view(setting).substr(name.size() + 1))) {
    // The constant keeps its type, so `2` will do for a `fixed`, and a member needs no enum before it.
    std::string written = concat('(', value, ')');
    if (type.is(TypeKind::Enum) && value.find('.') == std::string::npos)
      written = concat(original->enums[type.declaration].name, '.', value);
    if (type.is(TypeKind::Fixed) || type.is(TypeKind::Float) || type.is(TypeKind::Big)) {
      written = concat('(', written, " as ",
                       type.is(TypeKind::Fixed) ? "fixed"
                       : type.is(TypeKind::Big) ? "big"
                                                : "float",
                       ')');
    }
    FrontOptions options;
    options.load.overlay[file.path] = std::string(file.text).replace(span.begin, span.end - span.begin, written);
    const Compilation compilation = compile_file(path, options);
    if (compilation.program == nullptr) {
      report_diagnostics(compilation);
      throw PlayError{concat("--set: the rules do not compile with ", name, " = ", value)};
    }
    variants.push_back({name, value, compilation.program});
  }
  return variants;
}

}  // namespace relc::play
