// Reads and writes whole files.
#include "compiler/base/files.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "compiler/base/runtime_text.h"
#include "compiler/base/text.h"
#include "runtime/text/decode.h"
#include "runtime/text/file.h"

namespace relc {

std::string too_large_cause(size_t limit) { return concat("it is larger than the limit of ", limit >> 20, " MiB"); }

FileContents read_file(const std::string& path, size_t limit) {
  rel::TextBuffer bytes;
  const int error = rel::read_file(path.c_str(), bytes, limit);
  if (error != 0) return {.error = error == EFBIG ? too_large_cause(limit) : std::strerror(error)};
  return {.text = to_string(bytes)};
}

FileContents read_text_file(const std::string& path, size_t limit) {
  FileContents contents = read_file(path, limit);
  contents.text = decode_text(contents.text);
  return contents;
}

std::string decode_text(std::string_view bytes) {
  const bool may_have_mark = !bytes.empty() && static_cast<unsigned char>(bytes[0]) >= 0xEF;
  if (!may_have_mark && bytes.find('\r') == std::string_view::npos) return std::string(bytes);
  rel::TextBuffer text;
  rel::decode_text(to_chars(bytes), text);
  return to_string(text);
}

std::string write_file(const std::string& path, std::string_view bytes) {
  const int error = rel::write_file(path.c_str(), to_chars(bytes));
  return error == 0 ? "" : std::strerror(error);
}

bool is_folder(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_directory(path, error);
}

std::vector<std::string> find_files(const std::string& folder, std::string_view extension, bool is_deep,
                                    size_t most_entries) {
  namespace fs = std::filesystem;
  std::vector<std::string> files;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; entry != fs::end(entry) && most_entries > 0; entry.increment(error), --most_entries) {
    const fs::path& path = entry->path();
    if (!is_deep || path.filename().string().starts_with('.')) entry.disable_recursion_pending();
    if (path.extension() == extension && entry->is_regular_file(error)) files.push_back(path.string());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::string canonical_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path absolute = std::filesystem::absolute(path, error);
  const std::filesystem::path canonical = std::filesystem::weakly_canonical(absolute, error);
  return error ? path : canonical.string();
}

std::string path_beside(const std::string& file, const std::string& relative) {
  const std::filesystem::path joined = std::filesystem::path(file).parent_path() / relative;
  // `..` after a link does not lead back, so the shorter spelling is used only if it names the same file.
  const std::string shorter = joined.lexically_normal().string();
  return canonical_path(shorter) == canonical_path(joined.string()) ? shorter : joined.string();
}

}  // namespace relc
