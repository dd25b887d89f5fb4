// What the commands that take a source file have in common.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/driver/front.h"
#include "compiler/driver/rules.h"
#include "compiler/tools/command.h"
#include "runtime/console/main.h"

namespace relc {

void write_to(std::FILE* stream, std::string_view text);
/// Writes `relc: error: MESSAGE` to standard error.
ExitStatus fail_with(std::string_view message);
/// Writes a report whole or not at all, and never over one of the sources. Returns why it could not, or nothing.
[[nodiscard]] std::string write_report(const std::string& path, std::string_view contents, const SourceSet& sources);
bool is_source_file(const std::string& path, const SourceSet& sources);
/// Writes its diagnostics to standard error.
void report_diagnostics(const Compilation& compilation);
/// Compiles the file and reports its diagnostics. Null if there was an error.
std::shared_ptr<const Program> compile_and_report(const std::string& path);

/// `--verify-ir`, `--print-after` and `--disable-pass`.
class PassChoice {
 public:
  /// Returns `options` and then its own, which point into this object.
  std::vector<Option> after(std::vector<Option> options);
  /// They print to standard error.
  PassOptions options() const;

 private:
  PassOptions passes_;
};

/// `--engine`, `-O` and the options of `PassChoice`.
class EngineChoice {
 public:
  /// Returns `options` and then its own, which point into this object.
  std::vector<Option> after(std::vector<Option> options);
  RulesOptions rules_options() const;

 private:
  std::string engine_ = "jit";
  std::string level_;
  PassChoice passes_;
};

/// `--seed`, `--load` and `--drop`.
class WorldChoice {
 public:
  /// Returns `options` and then its own, which point into this object.
  std::vector<Option> after(std::vector<Option> options);
  /// It points into this object, and names no script.
  rel::ConsoleOptions console_options() const;

 private:
  uint64_t seed_ = 0;
  std::string save_;
  bool has_save_ = false;
  bool drop_ = false;
};

}  // namespace relc
