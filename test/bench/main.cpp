// relc-bench: times every job on every side, in turns, and reports the median round of each.
#include <benchmark/benchmark.h>
#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <stdexcept>

#include "compiler/base/files.h"
#include "compiler/base/text.h"
#include "test/bench/report.h"

namespace bench {
namespace {

void print_usage() {
  puts(
      "usage: relc-bench [--update=PAGE.md] [--benchmark_filter=REGEX] [other options of Google Benchmark]\n"
      "  --update  also rewrites the page's tables, and the chart PAGE.svg\n"
      "  A benchmark is named JOB/SIDE, as in `swarm 16,384/relc`.\n");
  benchmark::PrintDefaultHelp();
}

/// A figure of /proc/self/status, in bytes; 0 where there is none.
double process_memory(std::string_view key) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(key)) return std::stod(line.substr(key.size())) * 1024;
  }
  return 0;
}

/// An untimed round, which also warms the code up. Resident memory is the one measure that serves every side.
double measure_peak(const Job& job, const Side& side) {
  if (job.workload == "trade") payments_of(job);
  malloc_trim(0);
  if (!(std::ofstream("/proc/self/clear_refs") << "5" << std::flush)) return 0;
  const double before = process_memory("VmRSS:") - process_memory("RssFile:");
  const Round round = side.start(job);
  round.run();
  return process_memory("VmHWM:") - process_memory("RssFile:") - before;
}

void time_round(benchmark::State& state, const Job& job, const Side& side, Measurement& measurement) {
  if (measurement.checksums.empty()) measurement.peak_bytes = measure_peak(job, side);
  const Round round = side.start(job);
  while (state.KeepRunning()) round.run();
  measurement.checksums.push_back(round.checksum());
}

/// Keeps each side's median time. That is CPU time, but for a job on several threads.
class MedianRounds : public benchmark::BenchmarkReporter {
 public:
  void add_job(Result& result) {
    for (int round = 0; round < result.job.rounds; ++round) {
      for (size_t index = 0; index < all_sides().size(); ++index) {
        const Side& side = all_sides()[index];
        if (!side.workloads.contains(result.job.workload)) continue;
        const std::string name = relc::concat(result.job.name, "/", side.name);
        Measurement& measurement = result.sides[index];
        measurements_[name] = &measurement;
        benchmark::RegisterBenchmark(name.c_str(), [&](benchmark::State& state) {
          time_round(state, result.job, side, measurement);
        })->Iterations(1);
      }
    }
  }

  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const std::string& name = run.run_name.function_name;
      std::vector<double>& times = times_[name];
      if (times.empty()) fprintf(stderr, "%s\n", name.c_str());
      times.push_back(name.find("threads") != std::string::npos ? run.GetAdjustedRealTime() : run.GetAdjustedCPUTime());
      std::ranges::sort(times);
      measurements_.at(name)->nanoseconds = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
    }
  }

 private:
  std::map<std::string, Measurement*> measurements_;
  std::map<std::string, std::vector<double>> times_;
};

void write_or_throw(const std::string& path, const std::string& text) {
  const std::string error = relc::write_file(path, text);
  if (!error.empty()) throw std::runtime_error(relc::concat("cannot write ", path, ": ", error));
}

void update_page(const std::string& path, const std::vector<Result>& results) {
  constexpr std::string_view kBegin = "<!-- results -->\n";
  relc::FileContents page = relc::read_file(path);
  if (!page.ok()) throw std::runtime_error(relc::concat("cannot read ", path, ": ", page.error));
  const size_t begin = page.text.find(kBegin);
  const size_t end = page.text.find("<!-- end of results -->", begin);
  if (end == std::string::npos) throw std::runtime_error(path + " has no <!-- results --> ... <!-- end of results -->");
  write_or_throw(path, page.text.replace(begin, end - begin, relc::concat(kBegin, "\n", tables(results), "\n")));
  write_or_throw(path.substr(0, path.rfind('.')) + ".svg", chart(results));
}

int run_jobs(const std::string& page) {
  std::vector<Result> results;
  for (const Job& job : all_jobs()) results.push_back({job, std::vector<Measurement>(all_sides().size())});
  MedianRounds reporter;
  for (Result& result : results) reporter.add_job(result);
  if (benchmark::RunSpecifiedBenchmarks(&reporter) == 0) return 2;

  std::erase_if(results, [](const Result& result) {
    return std::all_of(result.sides.begin(), result.sides.end(),
                       [](const auto& side) { return side.nanoseconds == 0; });
  });
  fputs(tables(results).c_str(), stdout);
  for (const Result& result : results) {
    if (!result.checksum()) throw std::runtime_error("the sides' checksums differ for " + result.job.name);
  }
  if (!page.empty()) update_page(page, results);
  return 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv, bench::print_usage);
  constexpr std::string_view kUpdate = "--update=";
  const bool updates = argc == 2 && std::string_view(argv[1]).starts_with(kUpdate);
  if (!updates && benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  try {
    return bench::run_jobs(updates ? argv[1] + kUpdate.size() : "");
  } catch (const std::exception& error) {
    fprintf(stderr, "relc-bench: %s\n", error.what());
    return 1;
  }
}
