// Diagnostics as text for people, and as JSON for programs.
#include "compiler/base/render.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "compiler/base/utf8.h"

namespace relc {
namespace {

constexpr size_t kMostShown = 100;
/// A longer line is cut down to this many bytes on each side of the caret.
constexpr size_t kContextBytes = 120;

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";

std::string_view name_of(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

struct Printable {
  std::string text;
  size_t width = 0;
};

/// Source text must not move the cursor or change the terminal's state.
Printable make_printable(std::string_view text) {
  Printable shown;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_code_point(text);
    if (code == '\t') {
      shown.text += "    ";
      shown.width += 4;
    } else if (is_unprintable(code)) {
      shown.text += "\uFFFD";
      shown.width += 1;
    } else {
      const std::string_view letter = before.substr(0, before.size() - text.size());
      shown.text += letter;
      shown.width += display_width(letter);
    }
  }
  return shown;
}

std::string keep_start(std::string_view text) {
  if (text.size() <= kContextBytes) return std::string(text);
  size_t end = kContextBytes;
  while (end > 0 && is_continuation_byte(text[end])) --end;
  return concat(text.substr(0, end), "…");
}

std::string keep_end(std::string_view text) {
  if (text.size() <= kContextBytes) return std::string(text);
  size_t start = text.size() - kContextBytes;
  while (start < text.size() && is_continuation_byte(text[start])) ++start;
  return concat("…", text.substr(start));
}

/// The first line of a span, in three parts.
struct Excerpt {
  int line;
  std::string_view before;
  std::string_view marked;
  std::string_view after;

  Excerpt(const SourceFile& file, Span span) : line(file.line_of(span.begin)) {
    const std::string_view text = file.line_text(line);
    before = text.substr(0, span.begin - file.line_starts[line - 1]);
    marked = text.substr(before.size(), span.end - span.begin);
    after = text.substr(before.size() + marked.size());
  }
};

class Renderer {
 public:
  Renderer(const Diagnostic& diagnostic, const SourceSet& sources, bool colour)
      : diagnostic_(diagnostic), sources_(sources), colour_(colour) {
    widen_gutter(diagnostic.span);
    for (const Label& label : diagnostic.labels) widen_gutter(label.span);
    for (const Fix& fix : diagnostic.fixes) widen_gutter(fix.span);
  }

  std::string run() {
    const std::string_view style = diagnostic_.severity == Severity::Error ? kRed : kYellow;
    append(out_, paint(kBold, concat(diagnostic_.span.valid() ? location(diagnostic_.span) : "relc", ':')), ' ',
           paint(style, concat(name_of(diagnostic_.severity), ':')), ' ',
           paint(kBold, make_printable(diagnostic_.message).text), '\n');
    const auto caption = std::find_if(diagnostic_.labels.begin(), diagnostic_.labels.end(),
                                      [&](const Label& label) { return label.span == diagnostic_.span; });
    if (diagnostic_.span.valid()) {
      show_span(diagnostic_.span, '^', style, caption == diagnostic_.labels.end() ? "" : caption->message);
    }
    for (auto label = diagnostic_.labels.begin(); label != diagnostic_.labels.end(); ++label) {
      if (label != caption) show_label(*label);
    }
    for (const std::string& note : diagnostic_.notes) show_remark("note", note);
    for (const std::string& help : diagnostic_.helps) show_remark("help", help);
    for (const Fix& fix : diagnostic_.fixes) show_fix(fix);
    return std::move(out_);
  }

 private:
  void widen_gutter(Span span) {
    if (span.valid()) gutter_ = std::max(gutter_, concat(sources_.line(span)).size() + 1);
  }

  std::string paint(std::string_view style, std::string_view text) const {
    return colour_ ? concat("\x1b[", style, 'm', text, "\x1b[0m") : std::string(text);
  }

  std::string location(Span span) const {
    const SourceFile& file = sources_.file(span.file);
    const Position position = file.position_of(span.begin);
    return concat(make_printable(file.path).text, ':', position.line, ':', position.column);
  }

  void show_row(std::string_view number, std::string_view sign, std::string_view text) {
    append(out_, std::string(gutter_ - number.size(), ' '), paint(kBlue, concat(number, ' ', sign)),
           text.empty() ? "" : " ", text, '\n');
  }

  void show_span(Span span, char mark, std::string_view style, std::string_view caption) {
    const Excerpt excerpt(sources_.file(span.file), span);
    const Printable before = make_printable(keep_end(excerpt.before));
    const Printable marked = make_printable(keep_start(excerpt.marked));
    const std::string line = concat(before.text, marked.text, make_printable(keep_start(excerpt.after)).text);
    if (line != last_line_ || excerpt.line != last_number_) show_row(concat(excerpt.line), "|", line);
    last_line_ = line;
    last_number_ = excerpt.line;
    const std::string marks(std::max<size_t>(marked.width, 1), mark);
    show_row("", "|",
             concat(std::string(before.width, ' '),
                    paint(style, concat(marks, caption.empty() ? "" : " ", make_printable(caption).text))));
  }

  void show_label(const Label& label) {
    if (label.span.file != file_shown_) show_row("", ":::", location(label.span));
    file_shown_ = label.span.file;
    show_span(label.span, '-', kBlue, label.message);
  }

  void show_remark(std::string_view word, std::string_view text) {
    const std::string indent = concat('\n', std::string(gutter_ + word.size() + 5, ' '));
    const auto printable = [](std::string_view line) { return make_printable(line).text; };
    show_row("", "=", concat(paint(kBold, concat(word, ':')), ' ', join(split(text, '\n'), indent, printable)));
  }

  /// Shows the line as it would be, unless the change takes several.
  void show_fix(const Fix& fix) {
    show_remark("help", fix.message);
    const Excerpt excerpt(sources_.file(fix.span.file), fix.span);
    if (excerpt.marked.size() < fix.span.end - fix.span.begin || fix.replacement.find('\n') != std::string::npos)
      return;
    const std::string line = concat(make_printable(keep_end(excerpt.before)).text,
                                    paint(kGreen, make_printable(keep_start(fix.replacement)).text),
                                    make_printable(keep_start(excerpt.after)).text);
    if (!trim(concat(excerpt.before, fix.replacement, excerpt.after)).empty())
      show_row(concat(excerpt.line), "|", line);
  }

  const Diagnostic& diagnostic_;
  const SourceSet& sources_;
  bool colour_;
  size_t gutter_ = 3;
  int32_t file_shown_ = diagnostic_.span.file;
  std::string last_line_;
  int last_number_ = 0;
  std::string out_;
};

void write_location(JsonWriter& json, Span span, const SourceSet& sources) {
  if (!span.valid()) {
    for (const char* key : {"file", "line", "column", "end_line", "end_column"}) json.key(key).null();
    return;
  }
  const SourceFile& file = sources.file(span.file);
  const Position begin = file.position_of(span.begin);
  const Position end = file.position_of(span.end);
  json.key("file").string(file.path).key("line").integer(begin.line).key("column").integer(begin.column);
  json.key("end_line").integer(end.line).key("end_column").integer(end.column);
}

}  // namespace

std::string render(const Diagnostic& diagnostic, const SourceSet& sources, bool colour) {
  return Renderer(diagnostic, sources, colour).run();
}

std::string render(const Diagnostics& diagnostics, const SourceSet& sources, bool colour) {
  std::string out;
  size_t shown[2] = {};
  size_t left_out = 0;
  for (const Diagnostic& diagnostic : diagnostics.all()) {
    // Each severity has its own count, so that warnings never crowd out an error.
    if (++shown[static_cast<int>(diagnostic.severity)] <= kMostShown) {
      out += render(diagnostic, sources, colour);
    } else {
      ++left_out;
    }
  }
  if (left_out > 0) append(out, "… and ", left_out, " more\n");
  return out;
}

bool wants_colour(int descriptor) {
  const char* refusal = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) != 0 && (refusal == nullptr || *refusal == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

void write_json(JsonWriter& json, const Diagnostic& diagnostic, const SourceSet& sources) {
  json.begin_object().key("severity").string(name_of(diagnostic.severity));
  json.key("code").string(diagnostic.name).key("message").string(diagnostic.message);
  write_location(json, diagnostic.span, sources);
  json.key("labels").begin_array();
  for (const Label& label : diagnostic.labels) {
    write_location(json.begin_object().key("message").string(label.message), label.span, sources);
    json.end_object();
  }
  json.end_array().key("notes").begin_array();
  for (const std::string& note : diagnostic.notes) json.string(note);
  for (const std::string& help : diagnostic.helps) json.string(help);
  json.end_array().key("fixes").begin_array();
  for (const Fix& fix : diagnostic.fixes) {
    write_location(json.begin_object().key("message").string(fix.message), fix.span, sources);
    json.key("replacement").string(fix.replacement).end_object();
  }
  json.end_array().end_object();
}

}  // namespace relc
