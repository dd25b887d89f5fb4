// The tables of results.
#include "test/bench/report.h"

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "compiler/base/text.h"
#include "compiler/base/utf8.h"

namespace bench {
namespace {

using Row = std::vector<std::string>;
using relc::concat;

constexpr const char* kAbsent = "–";

/// Lined up, to be read on a terminal too. The first row is the heading.
std::string markdown(std::vector<Row> rows) {
  std::vector<size_t> widths(rows[0].size(), 3);
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], relc::count_code_points(row[i]));
  }
  Row rule;
  for (const size_t width : widths) rule.push_back(std::string(width - 1, '-') + (rule.empty() ? '-' : ':'));
  rows.insert(rows.begin() + 1, rule);
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - relc::count_code_points(row[i]), ' ');
      text += i == 0 ? concat("| ", row[i], padding, " ") : concat("| ", padding, row[i], " ");
    }
    text += "|\n";
  }
  return text + "\n";
}

Row heading(const char* title) {
  Row row = {title};
  for (const Side& side : all_sides()) row.emplace_back(side.name);
  return row;
}

/// A cell for each side that ran the job.
template <typename Cell>
Row row_of(const std::string& title, const Result& result, Cell cell) {
  Row row = {title};
  for (size_t side = 0; side < result.sides.size(); ++side) {
    const bool ran = result.sides[side].nanoseconds != 0;
    row.push_back(ran ? cell(side) : all_sides()[side].workloads.empty() ? "missing" : kAbsent);
  }
  return row;
}

std::string time_table(const std::vector<Result>& results) {
  std::vector<Row> rows = {heading("Time")};
  rows[0].insert(rows[0].end(), {"relc ÷ by hand", "Goal", "C++ ÷ relc", "Checksum"});
  const auto show = [](std::optional<double> ratio) { return ratio ? figure(*ratio) : kAbsent; };
  for (const Result& result : results) {
    const Job& job = result.job;
    Row row = row_of(concat(job.name, " (", job.unit, ")"), result,
                     [&](size_t side) { return figure(result.sides[side].nanoseconds / job.nanoseconds); });
    const std::optional<double> ratio = result.ratio(kRelc, kByHand);
    const std::optional<int64_t> checksum = result.checksum();
    row.push_back(show(ratio));
    row.push_back(job.goal != 0 && ratio ? concat(*ratio <= job.goal ? "met " : "missed ", figure(job.goal)) : kAbsent);
    row.push_back(show(result.ratio(kEmitted, kRelc)));
    row.push_back(checksum ? std::to_string(*checksum) : "DIFFERENT");
    rows.push_back(row);
  }
  return markdown(rows);
}

std::string memory_table(const std::vector<Result>& results) {
  std::vector<Row> rows = {heading("Peak memory (MB)")};
  for (const Result& result : results) {
    if (result.job.size == 0) continue;
    rows.push_back(row_of(result.job.name, result, [&](size_t side) {
      const double bytes = result.sides[side].peak_bytes;
      return bytes > 0 ? figure(bytes / 1e6) : kAbsent;
    }));
  }
  return markdown(rows);
}

std::string scaling_table(const std::vector<Result>& results) {
  std::vector<Row> rows = {heading("Ten times the size: time, memory")};
  // The time of one tick, where a round of the larger job has fewer.
  const auto work = [](const Job& job) {
    return static_cast<double>(job.steps) * (job.unit == std::string_view("ns an object"));
  };
  for (const Result& large : results) {
    const auto small = std::find_if(results.begin(), results.end(),
                                    [&](const Result& result) { return result.job.name == large.job.scales; });
    if (small == results.end()) continue;
    const double ticks = work(large.job) != 0 ? work(small->job) / work(large.job) : 1;
    rows.push_back(row_of(large.job.name, large, [&](size_t side) -> std::string {
      const Measurement& from = small->sides[side];
      const Measurement& to = large.sides[side];
      if (from.nanoseconds == 0 || from.peak_bytes <= 0) return kAbsent;
      return concat(figure(to.nanoseconds / from.nanoseconds * ticks), "×, ", figure(to.peak_bytes / from.peak_bytes),
                    "×");
    }));
  }
  return rows.size() > 1 ? markdown(rows) : "";
}

std::string machine() {
  std::ifstream info("/proc/cpuinfo");
  std::string name = "an unnamed processor";
  for (std::string line; std::getline(info, line);) {
    if (line.starts_with("model name")) name = line.substr(line.find(':') + 2);
  }
#if defined(__AVX512F__)
  name += " with AVX-512";
#elif defined(__AVX2__)
  name += " with AVX2";
#endif
  return concat("Measured on one core of ", name, ". C++ was built by " __VERSION__ ".\n");
}

}  // namespace

std::optional<int64_t> Result::checksum() const {
  std::optional<int64_t> agreed;
  for (const Measurement& side : sides) {
    for (const int64_t sum : side.checksums) {
      if (agreed.value_or(sum) != sum) return std::nullopt;
      agreed = sum;
    }
  }
  return agreed;
}

std::string figure(double value) {
  char text[32];
  snprintf(text, sizeof text, "%.*f", value >= 99.95 ? 0 : value >= 9.995 ? 1 : value >= 0.9995 ? 2 : 3, value);
  return text;
}

std::string tables(const std::vector<Result>& results) {
  return time_table(results) + memory_table(results) + scaling_table(results) + machine();
}

}  // namespace bench
