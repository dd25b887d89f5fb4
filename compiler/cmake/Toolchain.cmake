# Defaults that must be chosen before project(). Whatever the user has set wins.

if(NOT CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX} AND NOT CMAKE_TOOLCHAIN_FILE)
  find_program(RELC_PREFERRED_CC clang-19)
  find_program(RELC_PREFERRED_CXX clang++-19)
  if(RELC_PREFERRED_CC AND RELC_PREFERRED_CXX)
    set(CMAKE_C_COMPILER ${RELC_PREFERRED_CC})
    set(CMAKE_CXX_COMPILER ${RELC_PREFERRED_CXX})
  endif()
endif()

find_program(RELC_CCACHE ccache)
if(RELC_CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Relative paths let several checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${CMAKE_CURRENT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${RELC_CCACHE})
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug, RelWithDebInfo, or None for the quickest compile")
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags of a release build")
