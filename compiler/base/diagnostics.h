// Errors and warnings, as data.
//
// Every diagnostic is a row of the table in `diagnostics/`, which has a file for each stage so that a new row rebuilds
// only that stage. A stage includes its own file, and writes:
//
//   diagnostics.report(diag::kDuplicateName, span, name).label(first, "first declared here");
#pragma once

#include <cstdint>
#include <deque>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/base/source.h"
#include "compiler/base/text.h"

namespace relc {

enum class Severity : uint8_t { Error, Warning };

/// A row of the table. Each `{}` in `format` takes the next argument.
struct DiagnosticKind {
  Severity severity;
  std::string_view name;
  std::string_view format;
};

#define RELC_DIAGNOSTIC(severity, constant, name, format)                     \
  namespace relc::diag {                                                      \
  inline constexpr DiagnosticKind constant{Severity::severity, name, format}; \
  }

struct Label {
  Span span;
  std::string message;
};

/// Putting `replacement` in place of `span` mends the error.
struct Fix {
  std::string message;
  Span span;
  std::string replacement;
};

struct Diagnostic {
  Severity severity = Severity::Error;
  std::string_view name;
  std::string message;
  Span span;  ///< Not valid if it is about nothing in a source file.
  std::vector<Label> labels;
  std::vector<std::string> notes;
  std::vector<std::string> helps;
  std::vector<Fix> fixes;

  /// Points at another location, such as the other end of a conflict; or, given `span` itself, captions the caret.
  Diagnostic& label(Span where, std::string text);
  Diagnostic& note(std::string text);
  /// Advice that is not a plain replacement.
  Diagnostic& help(std::string text);
  Diagnostic& fix(std::string text, Span where, std::string replacement);
  /// Adds the fix "did you mean `x`?" for `span`, if one of `candidates` is near `written`.
  Diagnostic& suggest(std::string_view written, const std::vector<std::string_view>& candidates);
};

class Diagnostics {
 public:
  /// The arguments are whatever `concat` takes. The result stays valid until `sort`.
  template <typename... Arguments>
  Diagnostic& report(const DiagnosticKind& kind, Span span, const Arguments&... arguments) {
    return add(kind, span, {concat(arguments)...});
  }

  bool has_errors() const { return errors_ > 0; }
  int error_count() const { return errors_; }
  const std::deque<Diagnostic>& all() const { return all_; }
  /// Orders them by file and offset.
  void sort();

 private:
  Diagnostic& add(const DiagnosticKind& kind, Span span, std::initializer_list<std::string> arguments);

  std::deque<Diagnostic> all_;
  int errors_ = 0;
};

}  // namespace relc
