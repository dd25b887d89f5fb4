// Decoding, quoting and the nearest name.
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "runtime/text/decode.h"
#include "runtime/text/format.h"
#include "runtime/text/json_writer.h"
#include "runtime/text/nearest.h"

namespace rel {
namespace {

using namespace std::string_view_literals;

std::string decoded(std::string_view bytes) {
  TextBuffer text;
  decode_text({bytes.data(), bytes.size()}, text);
  return {text.begin(), text.end()};
}

TEST(Decode, TakesMarksAndLineEndsAway) {
  EXPECT_EQ(decoded("\xEF\xBB\xBFx\r\n\r\ry\n\n"), "x\n\n\ny\n\n");
  EXPECT_EQ(decoded("\xFF\xFE\xE9\0\r\0\n\0\x3D\xD8\x38\xDC"sv), "é\n🐸");
  EXPECT_EQ(decoded("\xFE\xFF\x20\xAC"sv), "€");
}

TEST(Decode, KeepsWhatOnlyStartsLikeAMark) {
  EXPECT_EQ(decoded("\xEF\xBB"), "\xEF\xBB");
  EXPECT_EQ(decoded("\xEF\xBC\x81"), "\xEF\xBC\x81");
}

TEST(Decode, ReplacesHalfACharacter) { EXPECT_EQ(decoded("\xFF\xFE\x3D\xD8x\0\x38\xDCy"sv), "\uFFFDx\uFFFD\uFFFD"); }

TEST(Quoting, KeepsTextHarmless) {
  TextBuffer text;
  write_json_string(text, "</script>\"\\\n\t");
  EXPECT_STREQ(text.terminated(), R"("\u003c/script>\"\\\n\u0009")");
  text.clear();
  EXPECT_STREQ(write_quoted(text, "é\x1B\xC0\x80\xED\xA0\x80\nmore").terminated(), "`é??????`");
}

TEST(NearestName, PrefersCaseThenSwaps) {
  NearestName nearest("scroe");
  nearest.consider("scale");
  EXPECT_TRUE(nearest.is_close());
  nearest.consider("score");
  EXPECT_STREQ(nearest.nearest().data, "score");
  nearest.consider("SCROE");
  EXPECT_STREQ(nearest.nearest().data, "SCROE");

  NearestName letter("a");
  letter.consider("b");
  EXPECT_FALSE(letter.is_close());
}

}  // namespace
}  // namespace rel
