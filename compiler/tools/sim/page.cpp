// Puts a simulation's figures, table and charts on a page.
#include "compiler/tools/sim/page.h"

#include <algorithm>

#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/report/report.h"
#include "compiler/tools/sim/balance.h"
#include "compiler/tools/sim/charts.h"
#include "compiler/tools/sim/summary.h"
#include "embedded/sim_css.h"

namespace relc::play {
namespace {

Html statistics_table(const Tally& tally) {
  std::vector<TableColumn> columns = {{"value"}};
  for (const char* name : kStatisticNames) columns.push_back({name, true});
  std::vector<std::vector<Html>> rows;
  for (const Series& series : tally.series) {
    if (!series.members.empty()) continue;
    rows.push_back({tag("code", series.name)});
    for (const std::string& statistic : statistics_of(series.at_end)) rows.back().emplace_back(statistic);
  }
  Html content = report_table(columns, rows);
  for (const std::string& sentence : caveats(tally)) content += tag("p.muted", sentence);
  return tag("div.card", content);
}

Html table_card(const Table& table) {
  if (table.empty()) return {};
  std::vector<TableColumn> columns;
  for (const std::string& heading : table[0]) columns.push_back({heading, !columns.empty()});
  std::vector<std::vector<Html>> rows;
  for (const std::vector<std::string>& row : std::span(table).subspan(1)) rows.emplace_back(row.begin(), row.end());
  return tag("div.card", report_table(columns, rows));
}

Html member_bars(const Series& series) {
  const std::vector<int64_t> counts = member_counts(series);
  const auto runs = static_cast<double>(series.at_end.count());
  Html rows;
  for (size_t member = 0; member < counts.size(); ++member) {
    const std::string width = concat("width: ", rounded(100 * static_cast<double>(counts[member]) / runs), '%');
    rows += tag("tr", tag("td", series.members[member]) + tag("td.share", tag("div", {}, {{"style", width}})) +
                          tag("td.number", percentage(counts[member], series.at_end.count())));
  }
  return tag("div.scroll", tag("table", rows));
}

bool ever_changes(const Series& series) {
  const Word last = series.at_end.min();
  const auto differs = [&](const Distribution& values) { return values.min() != last || values.max() != last; };
  return differs(series.at_end) || std::any_of(series.samples.begin(), series.samples.end(), differs);
}

}  // namespace

std::string summary_page(const std::vector<Tally>& tallies) {
  const Tally& tally = tallies[0];
  const std::string title = "Simulation of " + tally.experiment.game;
  if (!tally.experiment.constant.empty())
    return report_page(title, describe(tally.experiment), table_card(comparison_table(tallies)), embedded::sim_css());
  const int64_t runs = tally.experiment.runs;
  Html content = report_figures({{grouped(runs), "runs"},
                                 {percentage(tally.ended, runs), "ended"},
                                 {percentage(tally.stuck, runs), "got stuck"},
                                 {percentage(tally.cut_off(), runs), "reached the limit"}});
  Html outcomes;
  Html charts;
  for (const Series& series : tally.series) {
    const Html name = tag("code", series.name);
    if (!series.members.empty()) {
      outcomes += report_card(name, member_bars(series));
    } else if (&series == &tally.series.front()) {
      charts += report_card(name, histogram(series.at_end) + survival_curve(series.samples));
    } else if (ever_changes(series)) {
      charts += report_card(name, histogram(series.at_end) + percentile_bands(series.samples));
    }
  }
  const std::string legend = concat(
      "Step by step, the solid line is the median and the dashed one the mean. The bands hold the middle "
      "50% and 90% of the runs that got so far, among the first ",
      grouped(std::min(runs, kSampledRuns)), ". A value that never changes has no chart.");
  if (!tally.moves.empty())
    content += report_section("Balance", table_card(payoff_table(tally)) + table_card(move_table(tally)));
  content += report_section("At the end of a run", tag("div.grid", outcomes) + statistics_table(tally));
  content += report_section("Distributions", tag("p.muted", legend) + tag("div.grid", charts));
  return report_page(title, describe(tally.experiment), content, embedded::sim_css());
}

}  // namespace relc::play
