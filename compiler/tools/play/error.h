// Whatever stops `sim` or `solve` with exit status 1.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compiler/tools/command.h"

namespace relc::play {

/// Console lines that lead from a new world to a fault or a broken invariant.
struct Reproduction {
  std::string path;
  uint64_t seed = 0;
  std::vector<std::string> script;
};

/// Throwing this ends the command, so the loops that play need not test for it.
struct PlayError {
  std::string message;
  std::optional<Reproduction> reproduction;
  std::string why;  ///< Lines that explain a fault.
};

inline PlayError out_of_memory_error() { return {"out of memory"}; }

/// Runs a command's body. An error's message goes to standard error, and its script to standard output.
ExitStatus report_errors(bool as_json, const std::function<ExitStatus()>& body);

}  // namespace relc::play
