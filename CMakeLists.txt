cmake_minimum_required(VERSION 3.25)

include(compiler/cmake/Toolchain.cmake)
project(relc VERSION 0.1.0 DESCRIPTION "An ahead-of-time compiler for game rules" LANGUAGES C CXX)

option(RELC_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RELC_WERROR "Treat warnings as errors" OFF)
option(RELC_UNITY "Compile each folder as one unit" ON)
option(RELC_FUZZ "Instrument for libFuzzer and build the fuzz targets" OFF)
set(RELC_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(compiler/cmake/Flags.cmake)
include(compiler/cmake/Dependencies.cmake)
include(compiler/cmake/Component.cmake)
include(compiler/cmake/Layers.cmake)

foreach(layer IN LISTS RELC_LAYERS)
  relc_add_folders(${layer} ${layer}/*)
endforeach()

if(RELC_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
