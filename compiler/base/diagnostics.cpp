// Errors and warnings, as data.
#include "compiler/base/diagnostics.h"

#include <map>
#include <utility>

namespace relc {

Diagnostic& Diagnostic::label(Span where, std::string text) {
  if (where.valid()) labels.push_back({where, std::move(text)});
  return *this;
}

Diagnostic& Diagnostic::note(std::string text) {
  notes.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::help(std::string text) {
  helps.push_back(std::move(text));
  return *this;
}

Diagnostic& Diagnostic::fix(std::string text, Span where, std::string replacement) {
  if (!where.valid()) return help(std::move(text));
  fixes.push_back({std::move(text), where, std::move(replacement)});
  return *this;
}

Diagnostic& Diagnostic::suggest(std::string_view written, const std::vector<std::string_view>& candidates) {
  const std::string_view nearest = nearest_name(written, candidates);
  return nearest.empty() ? *this : fix(concat("did you mean `", nearest, "`?"), span, std::string(nearest));
}

Diagnostic& Diagnostics::add(const DiagnosticKind& kind, Span span, std::initializer_list<std::string> arguments) {
  std::string message;
  std::string_view format = kind.format;
  for (const std::string& argument : arguments) {
    const size_t hole = format.find("{}");
    if (hole == std::string_view::npos) break;
    append(message, format.substr(0, hole), argument);
    format.remove_prefix(hole + 2);
  }
  message += format;
  if (kind.severity == Severity::Error) ++errors_;
  return all_.emplace_back(Diagnostic{kind.severity, kind.name, std::move(message), span});
}

void Diagnostics::sort() {
  std::multimap<std::pair<int32_t, uint32_t>, Diagnostic> by_location;
  for (Diagnostic& diagnostic : all_) {
    const std::pair location(diagnostic.span.file, diagnostic.span.begin);
    by_location.emplace(location, std::move(diagnostic));
  }
  all_.clear();
  for (auto& entry : by_location) all_.push_back(std::move(entry.second));
}

}  // namespace relc
