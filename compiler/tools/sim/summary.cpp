// Writes a tally as text, JSON and CSV.
#include "compiler/tools/sim/summary.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/base/json.h"
#include "compiler/base/text.h"
#include "compiler/tools/play/layout.h"
#include "compiler/tools/sim/balance.h"
#include "runtime/text/number.h"

namespace relc::play {
namespace {

std::string number_text(rel::ValueKind kind, Word value) {
  if (kind != rel::ValueKind::Fixed && kind != rel::ValueKind::Float) return concat(value);
  rel::TextBuffer text;
  kind == rel::ValueKind::Fixed ? rel::write_fixed(text, value) : rel::write_float(text, value);
  return text.terminated();
}

std::array<std::string, 6> exact_statistics_of(const Distribution& distribution) {
  std::array<std::string, 6> statistics = statistics_of(distribution);
  if (std::isfinite(distribution.mean())) statistics[0] = JsonWriter().real(distribution.mean()).text();
  return statistics;
}

/// A spreadsheet would take a cell that starts with some signs for a formula, unless it is a number.
std::string csv_cell(const std::string& text) {
  const bool is_number = text.find_first_not_of("-0123456789.") == std::string::npos;
  const std::string safe = concat(!is_number && text.find_first_of("=+-@") == 0 ? "'" : "", text);
  return safe.find_first_of(",\"\n") == std::string::npos ? safe : concat('"', join(split(safe, '"'), "\"\""), '"');
}

std::string members_line(const Series& series) {
  const std::vector<int64_t> counts = member_counts(series);
  std::vector<std::string> shares;
  for (size_t member = 0; member < counts.size(); ++member) {
    if (counts[member] == 0) continue;
    shares.push_back(concat(series.members[member], ' ', percentage(counts[member], series.at_end.count())));
  }
  return concat(series.name, ": ", join(shares, ", "), '\n');
}

void write_series(JsonWriter& json, const Series& series) {
  json.key(series.name).begin_object();
  if (series.members.empty()) {
    const std::array<std::string, 6> statistics = exact_statistics_of(series.at_end);
    for (size_t index = 0; index < statistics.size(); ++index) {
      json.key(kStatisticNames[index]);
      rel::is_digit(statistics[index].back()) ? json.raw(statistics[index]) : json.string(statistics[index]);
    }
    if (series.at_end.error() != 0) json.key("error").real(series.at_end.error());
    if (series.at_end.nans() != 0) json.key("nans").integer(series.at_end.nans());
  } else {
    const std::vector<int64_t> counts = member_counts(series);
    json.key("counts").begin_object();
    for (size_t member = 0; member < counts.size(); ++member) json.key(series.members[member]).integer(counts[member]);
    json.end_object();
  }
  json.end_object();
}

}  // namespace

std::array<std::string, 6> statistics_of(const Distribution& distribution) {
  const std::vector<Word> percentiles = distribution.percentiles({5, 50, 95});
  const auto text = [&](Word value) { return number_text(distribution.kind(), value); };
  const bool is_share = distribution.kind() == rel::ValueKind::Bool;
  const int64_t trues = is_share && distribution.max() != 0 ? distribution.buckets().back().count : 0;
  return {is_share ? percentage(trues, distribution.count()) : rounded(distribution.mean()),
          text(distribution.min()),
          text(percentiles[0]),
          text(percentiles[1]),
          text(percentiles[2]),
          text(distribution.max())};
}

std::string rounded(double number) {
  if (std::isnan(number)) return "nan";
  std::array<char, 128> digits{};
  double shown = std::round(number);
  if (std::abs(number) < 1000) {
    const char* end = std::to_chars(digits.begin(), digits.end(), number, std::chars_format::general, 4).ptr;
    std::from_chars(digits.begin(), end, shown);
  }
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), shown, std::chars_format::fixed).ptr};
}

std::string percentage(int64_t part, int64_t whole) {
  const auto tenths = static_cast<int64_t>((__int128{part} * 2000 / whole + 1) / 2);
  if (tenths == 0 && part != 0) return "<0.1%";
  if (tenths == 1000 && part != whole) return ">99.9%";
  return concat(tenths / 10, '.', tenths % 10, '%');
}

std::vector<int64_t> member_counts(const Series& series) {
  std::vector<int64_t> counts(series.members.size());
  for (const Distribution::Bucket& bucket : series.at_end.buckets()) counts.at(bucket.value) = bucket.count;
  return counts;
}

std::string describe(const Experiment& experiment) {
  return concat(grouped(experiment.runs, "run"), " of at most ", grouped(experiment.steps, "step"), ", with seed ",
                experiment.seed, " and ",
                !experiment.bots.empty()      ? "the bots " + join(experiment.bots, ", ")
                : experiment.maximize.empty() ? "random moves"
                                              : "the moves that maximize " + experiment.maximize);
}

std::vector<std::string> caveats(const Tally& tally) {
  std::vector<std::string> sentences;
  for (const Series& series : tally.series) {
    const Distribution& values = series.at_end;
    if (values.error() != 0) {
      sentences.push_back(
          concat("The percentiles of ", series.name, " are within ", rounded(values.error() * 100), "%."));
    }
    if (values.nans() != 0) {
      sentences.push_back(
          concat(series.name, " was nan in ", grouped(values.nans(), "run"), ", which its row leaves out."));
    }
  }
  return sentences;
}

std::vector<std::vector<std::string>> comparison_table(const std::vector<Tally>& tallies) {
  Table rows = {{tallies[0].experiment.constant}};
  for (const Tally& tally : tallies) {
    const size_t column = rows[0].size();
    rows[0].push_back(tally.experiment.value);
    const auto put = [&](const std::string& name, std::string value) {
      auto row = std::find_if(rows.begin() + 1, rows.end(),
                              [&](const std::vector<std::string>& cells) { return cells[0] == name; });
      if (row == rows.end()) row = rows.insert(row, {name});
      row->resize(tallies.size() + 1, "-");
      (*row)[column] = std::move(value);
    };
    put("ended", percentage(tally.ended, tally.experiment.runs));
    const Table payoffs = payoff_table(tally);
    for (size_t seat = 1; seat < payoffs.size(); ++seat) {
      put("payoff of " + payoffs[seat][0], concat(payoffs[seat][1], " +/- ", payoffs[seat][2]));
      put("wins of " + payoffs[seat][0], payoffs[seat][3]);
    }
    for (const Series& series : tally.series) {
      if (series.members.empty()) put("mean " + series.name, statistics_of(series.at_end)[0]);
      const std::vector<int64_t> counts = series.members.empty() ? std::vector<int64_t>{} : member_counts(series);
      for (size_t member = 0; member < counts.size(); ++member)
        put(concat(series.name, " is ", series.members[member]), percentage(counts[member], series.at_end.count()));
    }
    for (const MoveTally& move : tally.moves) {
      if (move.payoffs.count() > 0) put("payoff after " + move.name, rounded(move.payoffs.mean()));
    }
  }
  return rows;
}

std::string summary_text(const std::vector<Tally>& tallies) {
  const Tally& tally = tallies[0];
  const std::string heading = concat(tally.experiment.game, ": ", describe(tally.experiment), '\n');
  if (!tally.experiment.constant.empty()) return concat(heading, '\n', aligned(comparison_table(tallies)));
  std::vector<std::vector<std::string>> rows = {{""}};
  rows[0].insert(rows[0].end(), kStatisticNames.begin(), kStatisticNames.end());
  std::string notes;
  for (const Series& series : tally.series) {
    if (!series.members.empty()) {
      notes += members_line(series);
      continue;
    }
    rows.push_back({series.name});
    for (const std::string& statistic : statistics_of(series.at_end)) rows.back().push_back(statistic);
  }
  for (const std::string& sentence : caveats(tally)) append(notes, sentence, '\n');
  std::string balance;
  for (const Table& table : {payoff_table(tally), move_table(tally)})
    balance += table.empty() ? "" : '\n' + aligned(table);
  return concat(heading, grouped(tally.ended), " ended, ", grouped(tally.stuck), " got stuck, ",
                grouped(tally.cut_off()), " reached the limit\n\n", aligned(rows), notes.empty() ? "" : "\n", notes,
                balance);
}

std::string summary_json(const std::vector<Tally>& tallies) {
  JsonWriter json;
  const std::string& constant = tallies[0].experiment.constant;
  if (!constant.empty()) json.begin_object().key("set").string(constant).key("results").begin_array();
  for (const Tally& tally : tallies) {
    json.begin_object();
    if (!constant.empty()) json.key("value").string(tally.experiment.value);
    json.key("runs").integer(tally.experiment.runs).key("ended").integer(tally.ended);
    json.key("stuck").integer(tally.stuck).key("values").begin_object();
    for (const Series& series : tally.series) write_series(json, series);
    write_balance(json.end_object(), tally);
    json.end_object();
  }
  if (!constant.empty()) json.end_array().end_object();
  return json.text() + "\n";
}

std::string summary_csv(const std::vector<Tally>& tallies) {
  const std::string& constant = tallies[0].experiment.constant;
  std::string csv =
      concat(constant, constant.empty() ? "" : ",", "name,member,count,", join(kStatisticNames, ","), '\n');
  for (const Tally& tally : tallies) {
    const std::string start = constant.empty() ? "" : csv_cell(tally.experiment.value) + ',';
    const auto add = [&](const std::string& name, const std::string& member, const Distribution& values) {
      append(csv, start, csv_cell(name), ',', member, ',', values.count(), ',', join(exact_statistics_of(values), ","),
             '\n');
    };
    for (const Series& series : tally.series) {
      if (series.members.empty()) add(series.name, "", series.at_end);
      const std::vector<int64_t> counts = series.members.empty() ? std::vector<int64_t>{} : member_counts(series);
      for (size_t member = 0; member < counts.size(); ++member)
        append(csv, start, series.name, ',', series.members[member], ',', counts[member], ",,,,,,\n");
    }
    for (const SeatTally& seat : tally.seats) add("payoff", seat.name, seat.payoffs);
    for (const MoveTally& move : tally.moves) {
      if (move.payoffs.count() > 0) add("payoff after " + move.name, "", move.payoffs);
    }
  }
  return csv;
}

}  // namespace relc::play
