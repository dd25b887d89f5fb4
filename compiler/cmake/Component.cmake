# The functions with which each folder declares itself.

# Adds each folder that matches one of the patterns and has a CMakeLists.txt.
function(relc_add_folders)
  list(TRANSFORM ARGN APPEND /CMakeLists.txt OUTPUT_VARIABLE patterns)
  file(GLOB scripts CONFIGURE_DEPENDS ${patterns})
  foreach(script IN LISTS scripts)
    cmake_path(GET script PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

function(relc_link target scope)
  cmake_parse_arguments(arg "" "" "DEPENDS;LLVM;LIBRARIES" ${ARGN})
  list(TRANSFORM arg_DEPENDS PREPEND relc_)
  target_link_libraries(${target} ${scope} ${arg_DEPENDS} ${arg_LIBRARIES})
  if(arg_LLVM)
    llvm_map_components_to_libnames(llvm_libraries ${arg_LLVM})
    target_link_libraries(${target} ${scope} ${llvm_libraries})
    target_include_directories(${target} SYSTEM ${scope} ${LLVM_INCLUDE_DIRS})
  endif()
endfunction()

# relc_component(NAME [DEPENDS component...] [LLVM component...] [LIBRARIES target...] [COMMANDS word...])
#
# Makes the library relc_NAME of this folder's sources. For each word in COMMANDS, the folder defines
# `Command WORD_command()`, which becomes `relc WORD`.
function(relc_component name)
  cmake_parse_arguments(arg "" "" "COMMANDS;DEPENDS;LLVM;LIBRARIES" ${ARGN})
  set(links DEPENDS ${arg_DEPENDS} LLVM ${arg_LLVM} LIBRARIES ${arg_LIBRARIES})
  set(target relc_${name})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  if(NOT sources)
    add_library(${target} INTERFACE)
    relc_link(${target} INTERFACE ${links})
    return()
  endif()
  add_library(${target} STATIC ${sources})
  relc_link(${target} PUBLIC ${links})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  if(folder MATCHES "^runtime/")
    set_target_properties(${target} PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
  if(arg_COMMANDS)
    set_property(GLOBAL APPEND PROPERTY RELC_COMMANDS ${arg_COMMANDS})
    set_property(GLOBAL APPEND PROPERTY RELC_COMMAND_TARGETS ${target})
  endif()
endfunction()

# relc_embed(COMPONENT NAME FILE)
#
# After `#include "embedded/NAME.h"`, `relc::embedded::NAME()` is the file's bytes as a string_view, aligned to 16 and
# followed by a zero. The file may be made by a custom command of the same folder.
function(relc_embed component name file)
  cmake_path(ABSOLUTE_PATH file NORMALIZE)
  set(stem ${RELC_GENERATED_DIR}/embedded/${name})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.h.in ${stem}.h @ONLY)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.c.in ${stem}.c @ONLY)
  set_source_files_properties(${stem}.c PROPERTIES OBJECT_DEPENDS ${file} SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(relc_${component} PRIVATE ${stem}.c)
endfunction()

# relc_unit_test(NAME [DEPENDS component...] [LLVM component...] [LIBRARIES target...])
#
# Makes the GoogleTest program unit/NAME_test of this folder's sources.
function(relc_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/unit)
  # Optimising a test's own code takes longer than running it.
  target_compile_options(${name}_test PRIVATE -O0)
  relc_link(${name}_test PRIVATE ${ARGN})
  target_link_libraries(${name}_test PRIVATE GTest::gmock GTest::gtest_main)
endfunction()
