// The helpers of compiler/base, and how a diagnostic is drawn.
#include <gtest/gtest.h>

#include <cmath>

#include "compiler/base/files.h"
#include "compiler/base/render.h"
#include "compiler/base/utf8.h"

namespace relc {
namespace {

constexpr DiagnosticKind kClash = {Severity::Error, "clash", "`{}` clashes {} times"};
constexpr DiagnosticKind kDoubt = {Severity::Warning, "doubt", "a doubt"};

TEST(Render, ShowsBothEndsWithNotesAndFixes) {
  SourceSet sources;
  sources.add("a.rel", "\tlet 世界 = scor\n");
  sources.add("b.rel", "\nglobal score");
  Diagnostics diagnostics;
  diagnostics.report(kClash, {0, 14, 18}, "{}", 2)
      .label({1, 8, 13}, "the other")
      .label({0, 14, 18}, "this")
      .note("one\ntwo")
      .suggest("scor", {"gold", "score"});
  EXPECT_EQ(render(diagnostics, sources),
            "a.rel:1:11: error: `{}` clashes 2 times\n"
            "  1 |     let 世界 = scor\n"
            "    |                ^^^^ this\n"
            "    ::: b.rel:2:8\n"
            "  2 | global score\n"
            "    |        ----- the other\n"
            "    = note: one\n"
            "            two\n"
            "    = help: did you mean `score`?\n"
            "  1 |     let 世界 = score\n");
  EXPECT_TRUE(render(diagnostics, sources, true).starts_with("\x1b[1ma.rel:1:11:\x1b[0m \x1b[1;31merror:"));

  JsonWriter json;
  write_json(json, diagnostics.all()[0], sources);
  EXPECT_TRUE(
      json.text().starts_with(R"({"severity":"error","code":"clash","message":"`{}` clashes 2 times",)"
                              R"("file":"a.rel","line":1,"column":11,"end_line":1,"end_column":15,"labels":[{)"));
  EXPECT_TRUE(json.text().ends_with(R"("replacement":"score"}]})"));
}

TEST(Render, KeepsHostileLinesShortAndHarmless) {
  SourceSet sources;
  sources.add("a.rel", std::string(5000, 'a') + "\x1b[2J\xff" + std::string(5000, 'b'));
  Diagnostics diagnostics;
  const std::string text = render(diagnostics.report(kDoubt, {0, 5000, 5001}), sources);
  EXPECT_LT(text.size(), 500U);
  EXPECT_NE(text.find("a\uFFFD[2J\uFFFDb"), std::string::npos);
}

TEST(Render, ShowsAnErrorAfterAnyNumberOfWarnings) {
  Diagnostics diagnostics;
  for (int count = 0; count < 103; ++count) diagnostics.report(kDoubt, {});
  diagnostics.report(kClash, {}, "x", 1);
  EXPECT_TRUE(render(diagnostics, SourceSet()).ends_with("relc: error: `x` clashes 1 times\n… and 3 more\n"));
}

TEST(Text, EscapesForEachFormat) {
  EXPECT_EQ(escape_html("<a b='&\">"), "&lt;a b=&#39;&amp;&quot;&gt;");
  JsonWriter json;
  json.begin_array()
      .string("a:\xff")
      .real(0.1)
      .real(NAN)
      .begin_object()
      .key("k")
      .boolean(true)
      .end_object()
      .end_array();
  EXPECT_EQ(json.text(), "[\"a:\uFFFD\",0.1,null,{\"k\":true}]");
}

TEST(Text, MeasuresLettersAsATerminalShowsThem) {
  for (const char* narrow : {"a", "é", "\u0378"}) EXPECT_EQ(display_width(narrow), 1) << narrow;
  for (const char* wide : {"蛙", "🐸", "한"}) EXPECT_EQ(display_width(wide), 2) << wide;
  for (const char* mark : {"\u0301", "\u200D", "\uFE0F"}) EXPECT_EQ(display_width(mark), 0) << mark;
}

TEST(Text, FindsInvalidUtf8) {
  EXPECT_EQ(find_invalid_utf8("aé€🐸"), std::string_view::npos);
  for (const char* bad : {"\x80", "\xC0\xAF", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"}) {
    EXPECT_EQ(find_invalid_utf8(concat("é", bad)), 2U);
  }
}

TEST(Files, DecodesWhatEditorsSave) {
  EXPECT_EQ(decode_text("\xEF\xBB\xBF"
                        "a\r\nb\rc"),
            "a\nb\nc");
  EXPECT_EQ(decode_text(std::string_view("\xFF\xFE\xE9\0\r\0\n\0", 8)), "é\n");
}

}  // namespace
}  // namespace relc
