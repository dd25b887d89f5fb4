// Finds what can depend on a secret.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/base/diagnostics.h"
#include "compiler/sema/effects.h"

namespace relc::course {

/// Which secrets count: all, or only those with no `unless`.
enum class Hidden : uint8_t { Sometimes, Always };

/// For each local that can hold something of a secret, that secret's name.
using Taints = std::map<int32_t, std::string>;

/// Each method gives the name of a secret that the code can read, or nothing. The length of a list is no secret.
class Secrets {
 public:
  /// Call it before any function is rewritten.
  Secrets(const Program& program, Hidden hidden);

  std::string read_by(int32_t function);
  std::string read_by(const Expr& expr, const Taints& taints);
  /// Leaves aside the statement's blocks.
  std::string read_by(const Stmt& stmt, const Taints& taints);
  Taints taints_in(const Block& body);

 private:
  std::string read_by(const Effect& effect, const Taints& taints);
  std::string of_objects(int32_t object_type) const;

  const Program& program_;
  std::map<int32_t, std::string> globals_;
  std::map<std::pair<int32_t, int32_t>, std::string> fields_;
  std::map<int32_t, std::string> object_types_;
  std::vector<std::optional<std::string>> functions_;
};

void find_unseen_formulas(Program& program, Secrets& secrets);
void warn_of_secret_legality(const Program& program, Diagnostics& diagnostics);

}  // namespace relc::course
