// Prints and verifies the IR between passes.
#pragma once

#include <cstdint>
#include <string_view>

#include "compiler/driver/pipeline.h"

namespace relc {

enum class IrForm : uint8_t { Structured, Lowered };

/// Throws `std::logic_error`, naming `pass`, if the function breaks a rule of the IR.
void verify_after(std::string_view pass, const ir::Function& function, IrForm form);

class PassObserver {
 public:
  PassObserver(const PassOptions& options, const Program& program) : options_(options), program_(program) {}

  /// Prints and verifies a function that is not yet lowered, as far as the options ask.
  void after(std::string_view pass, const ir::Function& function) const;
  /// Prints the function if the options ask for it after `pass`.
  void print_after(std::string_view pass, const ir::Function& function) const;

 private:
  const PassOptions& options_;
  const Program& program_;
};

}  // namespace relc
