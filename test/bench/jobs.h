// What is measured, and the sides that are measured doing it.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace bench {

struct Job {
  std::string name;
  std::string workload;  ///< The name under which each side enters its version.
  int64_t size;          ///< Objects at the start.
  int64_t steps;         ///< Ticks, trades, games or copies in a round.
  const char* unit;
  double nanoseconds;  ///< A round's time is divided by this to give `unit`s.
  double goal;         ///< The most that relc may take, as a multiple of the hand-written time; 0 for none.
  int rounds;
  std::string scales;  ///< The job that is a tenth of this one, if any.
};

const std::vector<Job>& all_jobs();

/// A constant of this type adds jobs to the list.
struct Jobs {
  Jobs(std::initializer_list<Job> jobs);
};

/// A fresh world, set up and ready to be timed.
struct Round {
  std::function<void()> run;
  std::function<int64_t()> checksum;
};

template <typename Game>
Round round_of(const Job& job) {
  const auto game = std::make_shared<Game>(job);
  return {[game, steps = job.steps] { game->run(steps); }, [game] { return game->checksum(); }};
}

using Start = Round (*)(const Job&);

struct Side {
  const char* name;
  std::map<std::string, Start> workloads;  ///< Empty if the peer was not installed.

  Round start(const Job& job) const { return workloads.at(job.workload)(job); }
};

const std::vector<Side>& all_sides();
constexpr size_t kRelc = 0;
constexpr size_t kEmitted = 1;
constexpr size_t kByHand = 2;
constexpr size_t kEntt = 3;
constexpr size_t kLuajit = 4;

/// A constant of this type enters one side's versions of some workloads.
struct Versions {
  Versions(size_t side, std::map<std::string, Start> workloads);
};

/// The language's generator, so that every side draws the same numbers.
class Random {
 public:
  /// Both ends included.
  int64_t between(int64_t low, int64_t high) {
    uint64_t bits = state_ += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return low + static_cast<int64_t>(__uint128_t{bits ^ bits >> 31} * static_cast<uint64_t>(high - low + 1) >> 64);
  }

 private:
  uint64_t state_ = 0;
};

struct Payment {
  int32_t from;
  int32_t to;
  int32_t amount;
};

/// The host's calls in a trade job. A few of them are refused.
const std::vector<Payment>& payments_of(const Job& job);

/// How much the object with this ID counts in a checksum.
inline int64_t weight_of(int64_t id) { return id % 7 + 1; }

}  // namespace bench
