// The bar chart of results.
#include <algorithm>

#include "compiler/base/text.h"
#include "test/bench/report.h"

namespace bench {
namespace {

using relc::concat;

constexpr int kLeft = 170;
constexpr int kPixelsPerRatio = 130;
constexpr int kLargestRatio = 4;  ///< A longer bar is cut off, and its label says so.
constexpr int kWidth = kLeft + kLargestRatio * kPixelsPerRatio + 150;
constexpr int kBar = 14;
constexpr int kTop = 52;
constexpr const char* kColours[] = {"#0b62d6", "#7db2f5", "#555c66", "#e08a1e", "#9a66c9"};

int x_of(double ratio) { return kLeft + static_cast<int>(std::min<double>(ratio, kLargestRatio) * kPixelsPerRatio); }

std::string label(int x, int y, const char* anchor, const std::string& text) {
  return concat("<text x='", x, "' y='", y, "' text-anchor='", anchor, "'>", text, "</text>\n");
}

std::string box(int x, int y, int width, int height, const char* colour) {
  return concat("<rect x='", x, "' y='", y, "' width='", width, "' height='", height, "' fill='", colour, "'/>\n");
}

/// Draws a job's bars from `y` down, and moves it past them.
std::string bars(const Result& result, int& y) {
  std::string svg = label(kLeft - 10, y + kBar - 3, "end", result.job.name);
  for (size_t side = 0; side < result.sides.size(); ++side) {
    const std::optional<double> ratio = result.ratio(side, kByHand);
    if (!ratio) continue;
    svg += box(kLeft, y, x_of(*ratio) - kLeft, kBar - 2, kColours[side]);
    svg += label(x_of(*ratio) + 5, y + kBar - 3, "start",
                 concat(*ratio > kLargestRatio ? "… " : "", figure(*ratio), " ", all_sides()[side].name));
    y += kBar;
  }
  y += kBar;
  return svg;
}

}  // namespace

std::string chart(const std::vector<Result>& results) {
  int y = kTop;
  std::string body;
  for (const Result& result : results) {
    if (result.job.goal != 0) body += bars(result, y);
  }
  std::string grid = label(kLeft, 20, "start", "Time as a multiple of hand-written C++ (shorter is faster)");
  for (int ratio = 0; ratio <= kLargestRatio; ++ratio) {
    grid += box(x_of(ratio), kTop - 6, 1, y - kTop, "#d8dce1") +
            label(x_of(ratio), kTop - 10, "middle", concat(ratio, "×"));
  }
  return concat("<svg xmlns='http://www.w3.org/2000/svg' width='", kWidth, "' height='", y,
                "' font-family='sans-serif' font-size='12' fill='#1c2128'>\n", box(0, 0, kWidth, y, "#ffffff"), grid,
                body, "</svg>\n");
}

}  // namespace bench
