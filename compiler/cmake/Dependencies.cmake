# Finds the libraries that relc is built on, and names all that are missing at once.

set(missing_packages "")
macro(relc_require found package)
  if(NOT ${found})
    list(APPEND missing_packages ${package})
  endif()
endmacro()

find_package(Threads REQUIRED)

find_package(LLVM 19.1 CONFIG QUIET HINTS /usr/lib/llvm-19)
relc_require(LLVM_FOUND llvm-19-dev)
find_library(RELC_ZSTD zstd)
relc_require(RELC_ZSTD libzstd-dev)
find_library(RELC_ZLIB z)
relc_require(RELC_ZLIB zlib1g-dev)
find_library(RELC_LIBEDIT edit)
relc_require(RELC_LIBEDIT libedit-dev)
find_library(RELC_LIBCSV csv)
relc_require(RELC_LIBCSV libcsv-dev)

# Whichever compiler builds relc, LLVM's own clang compiles the runtime to bitcode.
find_program(RELC_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
relc_require(RELC_CLANG clang-19)

find_package(Boost 1.81 CONFIG QUIET)
relc_require(Boost_FOUND libboost1.81-dev)
find_package(CLI11 CONFIG QUIET)
relc_require(CLI11_FOUND libcli11-dev)

find_package(PkgConfig QUIET)
relc_require(PKG_CONFIG_FOUND pkg-config)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(Z3 QUIET IMPORTED_TARGET z3)
  relc_require(Z3_FOUND libz3-dev)
endif()
# Another version may prove more or less within the same work, and so accept other programs.
set(RELC_Z3_VERSION 4.8.12 CACHE STRING "The version of Z3 to accept")
string(REGEX MATCH "^[0-9]+\\.[0-9]+\\.[0-9]+" found_z3 "${Z3_VERSION}")
if(Z3_FOUND AND NOT found_z3 STREQUAL RELC_Z3_VERSION)
  message(FATAL_ERROR "relc is made for Z3 ${RELC_Z3_VERSION}, but found ${found_z3}. To use that one, set "
                      "RELC_Z3_VERSION=${found_z3}; a `conserve` may then compile with one relc and not with another.")
endif()

if(RELC_TESTS)
  find_package(GTest CONFIG QUIET)
  relc_require(GTest_FOUND "libgtest-dev libgmock-dev")
endif()

if(missing_packages)
  list(JOIN missing_packages " " names)
  message(FATAL_ERROR "relc needs packages that were not found. On Debian:\n  sudo apt-get install ${names}\n")
endif()
