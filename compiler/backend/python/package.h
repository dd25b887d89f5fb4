// A game as a typed Python package.
#pragma once

#include <string>
#include <vector>

#include "compiler/backend/bindings/interface.h"

namespace relc {

struct PackageFile {
  std::string name;
  std::string text;
};

/// Whether Python can import a package of this name.
bool is_python_name(std::string_view name);

/// The C functions that the package's library has.
std::vector<Export> python_exports(const rel::Schema& schema, Features features);

/// The files in the package's folder, but for `library`.
std::vector<PackageFile> python_package(const rel::Schema& schema, Features features, std::string_view library);

/// The first line of a `pyproject.toml` that relc may replace.
constexpr std::string_view kPythonProjectMark = "# Written by relc, which replaces it at each build.";

/// The `pyproject.toml` that goes beside the folder.
std::string python_project(std::string_view name, std::string_view library);

}  // namespace relc
