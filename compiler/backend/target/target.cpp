// The table of platforms.
#include "compiler/backend/target/target.h"

#include "compiler/base/text.h"
#include "embedded/aarch64_bitcode.h"
#include "embedded/aarch64_object.h"
#include "embedded/host_table_bitcode.h"
#include "embedded/wasm32_bitcode.h"
#include "embedded/wasm32_object.h"
#include "embedded/wasm32_plain_bitcode.h"
#include "embedded/wasm32_plain_object.h"
#include "embedded/windows_bitcode.h"
#include "embedded/windows_object.h"
#include "embedded/x86_64_bitcode.h"
#include "embedded/x86_64_object.h"

namespace relc {

const Platform& platform_of(Architecture architecture) {
  static const Platform platforms[] = {
      {Architecture::X86, "x86_64-unknown-linux-gnu", "x86-64", embedded::x86_64_bitcode(), embedded::x86_64_object(),
       "g++-x86-64-linux-gnu", "x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu"},
      {Architecture::Arm, "aarch64-unknown-linux-gnu", "generic", embedded::aarch64_bitcode(),
       embedded::aarch64_object(), "g++-aarch64-linux-gnu", "aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu"},
      {Architecture::Wasm, "wasm32-unknown-wasi", "generic", embedded::wasm32_bitcode(), embedded::wasm32_object(),
       "wasi-libc libc++-19-dev-wasm32", "wasm-ld-19", "lld-19"},
  };
  return platforms[static_cast<int>(architecture)];
}

const Platform& plain_wasm_platform() {
  static const Platform platform = [] {
    Platform plain = platform_of(Architecture::Wasm);
    plain.bitcode = embedded::wasm32_plain_bitcode();
    plain.object = embedded::wasm32_plain_object();
    return plain;
  }();
  return platform;
}

const Platform& windows_platform() {
  static const Platform platform = {
      Architecture::X86,           "x86_64-w64-windows-gnu",     "x86-64",
      embedded::windows_bitcode(), embedded::windows_object(),   "g++-mingw-w64-x86-64-posix",
      "x86_64-w64-mingw32-gcc",    "gcc-mingw-w64-x86-64-posix", /*is_windows=*/true};
  return platform;
}

const Platform& host_platform() {
#ifdef __aarch64__
  return platform_of(Architecture::Arm);
#else
  return platform_of(Architecture::X86);
#endif
}

const Platform* find_platform(std::string_view triple) {
  const std::vector<std::string_view> parts = split(triple, '-');
  if (parts.empty()) return nullptr;
  for (const std::string_view spelling :
       {"x86_64-windows-gnu", "x86_64-pc-windows-gnu", "x86_64-w64-windows-gnu", "x86_64-w64-mingw32"}) {
    if (triple == spelling) return &windows_platform();
  }
  const bool is_wasm = parts[0] == "wasm32";
  for (size_t i = 1; i < parts.size(); ++i) {
    const bool fits = is_wasm ? parts[i] == "wasi" : parts[i] == "pc" || parts[i] == "linux" || parts[i] == "gnu";
    if (!fits && parts[i] != "unknown") return nullptr;
  }
  if (is_wasm) return &platform_of(Architecture::Wasm);
  if (parts[0] == "x86_64" || parts[0] == "amd64") return &platform_of(Architecture::X86);
  if (parts[0] == "aarch64" || parts[0] == "arm64") return &platform_of(Architecture::Arm);
  return nullptr;
}

std::string_view host_table_bitcode() { return embedded::host_table_bitcode(); }

}  // namespace relc
