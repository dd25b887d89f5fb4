// The platforms that relc builds games for, and the runtime that it carries for each.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace relc {

enum class Architecture : uint8_t { X86, Arm, Wasm };

struct Platform {
  Architecture architecture;
  std::string_view triple;
  std::string_view baseline_cpu;
  /// The whole runtime, in two forms. Both are empty if relc was built without `runtime_packages`.
  std::string_view bitcode;
  std::string_view object;
  std::string_view runtime_packages;
  std::string_view linker;  ///< From another platform.
  std::string_view linker_package;
  bool is_windows = false;
};

const Platform& platform_of(Architecture architecture);
const Platform& host_platform();
const Platform& windows_platform();
/// With the smaller runtime that `rel::kIsPlainRuntime` describes.
const Platform& plain_wasm_platform();
/// Takes the usual spellings, such as `arm64` and `aarch64-unknown-linux-gnu`. Null for any other platform.
const Platform* find_platform(std::string_view triple);

struct Target {
  const Platform* platform = &host_platform();
  /// `native`, one of LLVM's names, or empty for any CPU of the platform.
  std::string cpu;
  bool optimise = true;
};

/// runtime/table alone, for the host.
std::string_view host_table_bitcode();

struct KernelSymbol {
  const char* name;
  void (*address)();
};

/// Where this process has the runtime's out-of-line kernel functions. A null name ends the list.
extern "C" const KernelSymbol relc_runtime_symbols[];

}  // namespace relc
