// The list of jobs and the list of sides.
#include "test/bench/jobs.h"

#include <map>

namespace bench {
namespace {

std::vector<Job>& job_list() {
  static std::vector<Job> jobs;
  return jobs;
}

std::vector<Side>& side_list() {
  static std::vector<Side> sides = {{"relc"}, {"emitted C++"}, {"by hand"}, {"EnTT"}, {"LuaJIT"}};
  return sides;
}

Job per_object(const char* name, const char* workload, int64_t size, int64_t ticks, double goal, int rounds,
               const char* scales = "") {
  return {name, workload, size, ticks, "ns an object", static_cast<double>(size * ticks), goal, rounds, scales};
}

const Jobs kJobs = {
    per_object("swarm 16,384", "swarm", 16'384, 500, 1.1, 30),
    per_object("swarm 100,000", "swarm", 100'000, 100, 0, 10),
    per_object("swarm 1,000,000", "swarm", 1'000'000, 20, 1.1, 10, "swarm 100,000"),
    per_object("swarm of records 16,384", "swarm_records", 16'384, 500, 1.1, 30),
    per_object("bank 16,384", "bank", 16'384, 500, 1.3, 30),
    per_object("bank 163,840", "bank", 163'840, 50, 0, 10, "bank 16,384"),
    {"trade 100,000", "trade", 100'000, 1'000'000, "ns a trade", 1e6, 1.3, 30, ""},
    {"trade 1,000,000", "trade", 1'000'000, 10'000'000, "ns a trade", 1e7, 0, 3, "trade 100,000"},
    {"social 100,000", "social", 100'000, 10, "ms", 1e6, 0.7, 10, ""},
    {"social 1,000,000", "social", 1'000'000, 10, "ms", 1e6, 0, 2, "social 100,000"},
    {"connect4", "connect4", 0, 20'000, "ns a game", 2e4, 1.0, 20, ""},
    {"churn 10,000 ticks", "churn", 1'000, 10'000, "ns a bullet", 1e7, 2.0, 5, ""},
    {"churn 100,000 ticks", "churn", 1'000, 100'000, "ns a bullet", 1e8, 0, 1, "churn 10,000 ticks"},
    {"snapshot and restore", "snapshot", 16'384, 100, "µs", 1e5, 1.3, 20, ""},
    {"world hash", "hash", 16'384, 100, "µs", 1e5, 3.0, 20, ""},
    {"quiet frame, by copying", "copies", 0, 100, "µs", 1e5, 0, 9, ""},
    {"quiet frame, with --track", "marks", 0, 100, "µs", 1e5, 0, 9, ""},
    {"stormy frame, by copying", "copies", 0, 20, "µs", 2e4, 0, 9, ""},
    {"stormy frame, with --track", "marks", 0, 20, "µs", 2e4, 0, 9, ""},
    {"idle: wait 10⁹ s", "wait", 0, 1'000, "µs", 1e6, 0, 10, ""},
    {"idle: wait until overflow", "wait_too_long", 0, 100, "µs", 1e5, 0, 10, ""},
};

}  // namespace

Jobs::Jobs(std::initializer_list<Job> jobs) { job_list().insert(job_list().end(), jobs); }
Versions::Versions(size_t side, std::map<std::string, Start> workloads) {
  side_list()[side].workloads.merge(workloads);
}

const std::vector<Job>& all_jobs() { return job_list(); }

const std::vector<Side>& all_sides() { return side_list(); }

const std::vector<Payment>& payments_of(const Job& job) {
  static std::map<std::string, std::vector<Payment>> made;
  std::vector<Payment>& payments = made[job.name];
  if (!payments.empty()) return payments;
  Random random;
  const auto draw = [&](int64_t most) { return static_cast<int32_t>(random.between(1, most)); };
  payments.resize(job.steps);
  for (Payment& payment : payments) payment = {draw(job.size), draw(job.size), draw(200)};
  return payments;
}

}  // namespace bench
