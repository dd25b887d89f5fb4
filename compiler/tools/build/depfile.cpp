// Spells paths so that make, Ninja and CMake all read them alike. For most punctuation they share no escape.
#include "compiler/tools/build/depfile.h"

#include <algorithm>
#include <filesystem>

#include "compiler/base/files.h"
#include "compiler/base/text.h"
#include "compiler/tools/common/input.h"
#include "runtime/engine/chars.h"
#include "runtime/text/file.h"

namespace relc {
namespace {

namespace fs = std::filesystem;

bool is_plain_path(std::string_view path, std::string_view also = "") {
  return !path.empty() && std::ranges::all_of(path, [&](char letter) {
    return rel::is_name_part(letter) || static_cast<unsigned char>(letter) >= 0x80 ||
           std::string_view("/.+,@- #$").find(letter) != std::string_view::npos ||
           also.find(letter) != std::string_view::npos;
  });
}

std::string spelled_for_make(std::string_view path) {
  if (!is_plain_path(path, ":")) {
    write_to(stderr, concat("relc: warning: make or Ninja may misread `", path,
                            "` in the depfile; run relc where the path to it has no punctuation\n"));
  }
  std::string text;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#' || letter == ':') text += '\\';
    if (letter == '$') text += '$';
    text += letter;
  }
  return text;
}

/// Only a link is ever replaced.
bool make_link(const std::string& link, const std::string& file) {
  std::error_code error;
  if (fs::is_symlink(link, error)) fs::remove(link, error);
  fs::create_symlink(file, link, error);
  return !error;
}

std::string relative_path(const std::string& path) {
  std::error_code error;
  return fs::proximate(path, error).string();
}

/// `link` is where a link may go, or empty.
std::string plainest_name(const std::string& path, const std::string& link) {
  std::string absolute = canonical_path(path);
  if (is_plain_path(absolute)) return absolute;
  std::string relative = relative_path(absolute);
  if (is_plain_path(relative)) return relative;
  return is_plain_path(link) && make_link(link, absolute) ? link : relative;
}

}  // namespace

std::string dependency_rule(const std::string& depfile, const std::string& target, const SourceSet& sources) {
  const std::string link_stem = rel::is_stream(depfile.c_str()) ? "" : relative_path(depfile);
  std::string rule = spelled_for_make(target) + ":";
  // With a rule of its own, a file that has been deleted does not stop make.
  std::string empty_rules;
  for (int32_t index = 0; index < sources.size(); ++index) {
    const SourceFile& file = sources.file(index);
    if (file.is_standard_library) continue;
    const std::string link = link_stem.empty() ? "" : concat(link_stem, '.', index);
    const std::string name = spelled_for_make(plainest_name(file.path, link));
    append(rule, " \\\n  ", name);
    append(empty_rules, name, ":\n");
  }
  return concat(rule, '\n', empty_rules);
}

}  // namespace relc
