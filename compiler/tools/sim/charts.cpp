// Lays out axes, bars, lines and bands. sim.css gives them their colours.
#include "compiler/tools/sim/charts.h"

#include <algorithm>
#include <cmath>

#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/sim/summary.h"
#include "compiler/tools/sim/tally.h"

namespace relc::play {
namespace {

constexpr double kChartWidth = 360;
constexpr double kChartHeight = 170;
constexpr double kPlotLeft = 46;
constexpr double kPlotRight = kChartWidth - 16;
constexpr double kPlotTop = 8;
constexpr double kPlotBottom = kChartHeight - 22;
constexpr double kMostBars = 32;

struct Axis {
  double low;
  double high;
  bool is_whole = false;
  const char* unit = "";

  double share(double value) const { return (value - low) / (high - low); }

  /// Multiples of 1, 2 or 5 times a power of ten, at most five of them.
  std::vector<double> ticks() const {
    const double least = std::max((high - low) / 4.5, is_whole ? 1.0 : 0.0);
    double step = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {2.0, 2.5, 2.0}) step *= step < least ? factor : 1;
    std::vector<double> values;
    for (int index = 0; index < 5; ++index) {
      const double value = (std::ceil(low / step) + index) * step;
      if (value <= high) values.push_back(value);
    }
    return values;
  }

  std::string label(double value) const {
    constexpr std::array<const char*, 7> kPrefixes = {"", "k", "M", "G", "T", "P", "E"};
    size_t power = 0;
    if (const double size = std::max(-low, high); size >= 10000 && high - low > size / 100) {
      for (; std::abs(value) >= 1000 && power + 1 < kPrefixes.size(); ++power) value /= 1000;
    }
    return concat(rounded(value), kPrefixes[power], unit);
  }
};

/// An axis from `low` to `high`, with a margin if they are one value.
Axis spanning(double low, double high, bool is_whole) {
  const double margin = low == high ? std::max(1.0, std::abs(low) / 8) : 0;
  return {low - margin, high + margin, is_whole};
}

struct Point {
  double x;
  double y;
};

class Plot {
 public:
  Plot(Axis across, Axis up) : across_(across), up_(up) {
    for (const double value : up.ticks()) {
      marks_ += tag("line.rule", {}, {{"x1", kPlotLeft}, {"x2", kPlotRight}, {"y1", y(value)}, {"y2", y(value)}});
      marks_ += tag("text.muted", up.label(value), {{"x", kPlotLeft - 6}, {"y", y(value) + 4}, {"text-anchor", "end"}});
    }
    for (const double value : across.ticks()) {
      marks_ +=
          tag("text.muted", across.label(value), {{"x", x(value)}, {"y", kChartHeight - 6}, {"text-anchor", "middle"}});
    }
  }

  void add_bar(double from, double to, double height, const std::string& hint) {
    const double pixels = std::max(y(0) - y(height), 1.0);  // However rare an outcome is, it shows.
    marks_ += tag("rect.bar", tag("title", hint),
                  {{"x", x(from) + 0.5}, {"y", y(0) - pixels}, {"width", x(to) - x(from) - 1}, {"height", pixels}});
  }

  /// `shape` is a `polyline` or `polygon`, with its class.
  void add_shape(std::string_view shape, const std::vector<Point>& points) {
    const auto coordinates = [&](Point point) { return concat(rounded(x(point.x)), ',', rounded(y(point.y))); };
    marks_ += tag(shape, {}, {{"points", join(points, " ", coordinates)}});
  }

  void add_band(std::vector<Point> lower, const std::vector<Point>& upper) {
    lower.insert(lower.end(), upper.rbegin(), upper.rend());
    add_shape("polygon.band", lower);
  }

  Html finish(const std::string& caption) const {
    const std::string box = concat("0 0 ", rounded(kChartWidth), ' ', rounded(kChartHeight));
    return tag("figure", tag("figcaption.muted", caption) +
                             tag("svg", marks_, {{"viewBox", box}, {"role", "img"}, {"aria-label", caption}}));
  }

 private:
  double x(double value) const { return kPlotLeft + across_.share(value) * (kPlotRight - kPlotLeft); }
  double y(double value) const { return kPlotBottom - up_.share(value) * (kPlotBottom - kPlotTop); }

  Axis across_;
  Axis up_;
  Html marks_;
};

bool counts_whole_numbers(const Distribution& distribution) {
  return distribution.kind() != rel::ValueKind::Fixed && distribution.kind() != rel::ValueKind::Float;
}

}  // namespace

Html histogram(const Distribution& distribution) {
  const auto real = [&](const Distribution::Bucket& bucket) { return real_of(distribution.kind(), bucket.value); };
  std::vector<Distribution::Bucket> buckets = distribution.buckets();
  std::erase_if(buckets, [&](const Distribution::Bucket& bucket) { return !std::isfinite(real(bucket)); });
  if (buckets.empty()) return {};

  // A bar of whole numbers holds as many of them as its neighbours do, and has them at its centre.
  const bool is_whole = counts_whole_numbers(distribution);
  const Axis values = spanning(real(buckets.front()), real(buckets.back()), is_whole);
  const double span = values.high - values.low;
  const double width = is_whole ? std::ceil((span + 1) / kMostBars) : span / kMostBars;
  const double start = values.low - (is_whole ? 0.5 : 0);
  std::vector<int64_t> bars(static_cast<size_t>(is_whole ? std::floor(span / width) + 1 : kMostBars));
  for (const Distribution::Bucket& bucket : buckets) {
    bars[std::min(bars.size() - 1, static_cast<size_t>((real(bucket) - start) / width))] += bucket.count;
  }

  const auto percent = [&](int64_t count) {
    return 100 * static_cast<double>(count) / static_cast<double>(distribution.count());
  };
  Plot plot({start, start + width * static_cast<double>(bars.size()), is_whole},
            {0, percent(*std::max_element(bars.begin(), bars.end())), false, "%"});
  for (size_t bar = 0; bar < bars.size(); ++bar) {
    if (bars[bar] == 0) continue;
    const double from = start + width * static_cast<double>(bar);
    const std::string first = rounded(is_whole ? from + 0.5 : from);
    const std::string last = rounded(is_whole ? from + width - 0.5 : from + width);
    plot.add_bar(from, from + width, percent(bars[bar]),
                 concat(first, first == last ? "" : " to " + last, ": ", grouped(bars[bar], "run")));
  }
  return plot.finish("At the end of a run");
}

Html percentile_bands(const std::vector<Distribution>& samples) {
  const std::vector<int> percents = {5, 25, 50, 75, 95};
  std::vector<std::vector<Point>> lines(percents.size());
  std::vector<Point> means;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    const Distribution& values = samples[sample];
    if (values.count() == 0 || !std::isfinite(values.mean())) continue;
    const auto step = static_cast<double>(step_of_sample(sample));
    const std::vector<Word> percentiles = values.percentiles(percents);
    for (size_t line = 0; line < lines.size(); ++line)
      lines[line].push_back({step, real_of(values.kind(), percentiles[line])});
    means.push_back({step, values.mean()});
    low = std::min({low, values.mean(), lines.front().back().y});
    high = std::max({high, values.mean(), lines.back().back().y});
  }
  if (means.size() < 2) return {};
  Plot plot({0, means.back().x, true}, spanning(low, high, counts_whole_numbers(samples.front())));
  plot.add_band(lines[0], lines[4]);
  plot.add_band(lines[1], lines[3]);
  plot.add_shape("polyline.mean", means);
  plot.add_shape("polyline.median", lines[2]);
  return plot.finish("Step by step");
}

Html survival_curve(const std::vector<Distribution>& samples) {
  if (samples.size() < 2) return {};
  std::vector<Point> points;
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    points.push_back({static_cast<double>(step_of_sample(sample)),
                      100 * static_cast<double>(samples[sample].count()) / static_cast<double>(samples[0].count())});
  }
  Plot plot({0, points.back().x, true}, {0, 100, false, "%"});
  plot.add_shape("polyline.median", points);
  return plot.finish("Runs that get as far as each step");
}

}  // namespace relc::play
