// Shows on standard error how far a long job has got.
#pragma once

#include <cstdint>
#include <string>

namespace relc::play {

/// A terminal gets one line that is redrawn, and wiped at the end. A log gets a line every ten seconds.
class Progress {
 public:
  Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Whether it is time for the next `show`.
  bool is_due() const;
  void show(int64_t done, int64_t total, const std::string& detail);

 private:
  void wait_for_next();

  bool is_terminal_;
  bool has_drawn_ = false;
  int64_t due_at_ = 0;  ///< In milliseconds.
};

}  // namespace relc::play
