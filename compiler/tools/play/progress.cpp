// Draws the progress bar.
#include "compiler/tools/play/progress.h"

#include <unistd.h>

#include <cstdio>
#include <ctime>

namespace relc::play {
namespace {

constexpr int kBarWidth = 20;
constexpr const char* kWipeLine = "\r\x1b[K";

int64_t milliseconds_now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return int64_t{now.tv_sec} * 1000 + now.tv_nsec / 1000000;
}

}  // namespace

Progress::Progress() : is_terminal_(isatty(STDERR_FILENO) != 0) { wait_for_next(); }

Progress::~Progress() {
  if (is_terminal_ && has_drawn_) std::fputs(kWipeLine, stderr);
}

bool Progress::is_due() const { return milliseconds_now() >= due_at_; }

void Progress::show(int64_t done, int64_t total, const std::string& detail) {
  const double share = static_cast<double>(done) / static_cast<double>(total);
  std::string bar(static_cast<size_t>(share * kBarWidth), '#');
  bar.resize(kBarWidth, '-');
  std::fprintf(stderr, "%s[%s] %3d%% %s%s", is_terminal_ ? kWipeLine : "", bar.c_str(), static_cast<int>(share * 100),
               detail.c_str(), is_terminal_ ? "" : "\n");
  has_drawn_ = true;
  wait_for_next();
}

void Progress::wait_for_next() { due_at_ = milliseconds_now() + (is_terminal_ ? 200 : 10000); }

}  // namespace relc::play
