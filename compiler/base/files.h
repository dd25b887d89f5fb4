// Reads and writes whole files.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace relc {

struct FileContents {
  std::string text;
  std::string error;  ///< The cause, such as "No such file or directory"; empty if it was read.

  bool ok() const { return error.empty(); }
};

/// The file's bytes as they are. A file of more than `limit` bytes is an error, and is not read to its end.
FileContents read_file(const std::string& path, size_t limit = SIZE_MAX);
/// Reads the file and applies `decode_text`.
FileContents read_text_file(const std::string& path, size_t limit = SIZE_MAX);

/// The `error` for a file of more than `limit` bytes.
std::string too_large_cause(size_t limit);

/// From UTF-8, or UTF-16 with a byte order mark, to UTF-8 with `\n` line ends and no mark.
std::string decode_text(std::string_view bytes);

/// Writes the file whole or not at all. Returns the cause of a failure, or an empty string.
[[nodiscard]] std::string write_file(const std::string& path, std::string_view bytes);

bool is_folder(const std::string& path);

/// The regular files in a folder, sorted; and if `is_deep`, those in its folders that are not hidden. It stops after
/// looking at `most_entries` of any sort.
std::vector<std::string> find_files(const std::string& folder, std::string_view extension, bool is_deep,
                                    size_t most_entries = SIZE_MAX);

/// Absolute, with links followed as far as the path exists: one file has one such name.
std::string canonical_path(const std::string& path);

/// Where `relative` leads from the folder of `file`.
std::string path_beside(const std::string& file, const std::string& relative);

}  // namespace relc
