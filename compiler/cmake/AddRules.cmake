# relc_add_rules(TARGET FILE.rel [PREFIX name] [EMIT obj|cpp] [OPTIONS flag...])
#
# Compiles the rules into TARGET, which becomes a static library if it does not exist yet, and puts the header on its
# include path. The header is named after PREFIX, or else after the file. docs/building.md says what EMIT is by default.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

# Sets `triple` to relc's name for the platform that the project is built for, or to nothing if relc has none.
function(relc_find_triple)
  set(triple "" PARENT_SCOPE)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
      set(triple aarch64-linux-gnu PARENT_SCOPE)
    elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
      set(triple x86_64-linux-gnu PARENT_SCOPE)
    endif()
  endif()
endfunction()

# A function cannot enable C++ for a project that has only C, but a C compiler's driver takes C++ when told to. The
# rules need no C++ library.
function(relc_compile_as_cpp target code has_cpp)
  set(source ${code} TARGET_DIRECTORY ${target})
  set_source_files_properties(${source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  if(has_cpp)
    target_compile_features(${target} PRIVATE cxx_std_17)
  elseif(MSVC)
    set_source_files_properties(${source} PROPERTIES LANGUAGE C COMPILE_OPTIONS "/TP;/std:c++17")
  else()
    set_source_files_properties(${source} PROPERTIES LANGUAGE C
                                COMPILE_OPTIONS "-xc++;-std=c++17;-fno-exceptions;-fno-rtti;-Wno-error")
  endif()
endfunction()

function(relc_add_rules target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PREFIX;EMIT" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "relc_add_rules takes one .rel file, then PREFIX, EMIT or OPTIONS: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  cmake_path(GET source STEM LAST_ONLY name)
  if(arg_PREFIX)
    set(name ${arg_PREFIX})
    list(APPEND arg_OPTIONS --prefix=${arg_PREFIX})
  endif()
  if(NOT TARGET ${target})
    add_library(${target} STATIC)
    set(is_new TRUE)
  else()
    set(is_new FALSE)
  endif()
  get_target_property(home ${target} SOURCE_DIR)
  get_directory_property(has_cpp DIRECTORY ${home} DEFINITION CMAKE_CXX_COMPILER_LOADED)
  relc_find_triple()
  if(NOT arg_EMIT AND CMAKE_CROSSCOMPILING AND (has_cpp OR NOT triple))
    set(arg_EMIT cpp)
  elseif(NOT arg_EMIT)
    set(arg_EMIT obj)
  endif()

  # relc gets relative paths, so that the depfile is free of whatever the folders above are called.
  set(stem ${target}.rules/${name})
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${target}.rules)
  if(arg_EMIT STREQUAL "obj")
    set(extension .o)
    if(CMAKE_CROSSCOMPILING AND triple)
      list(PREPEND arg_OPTIONS --target=${triple})
    endif()
  elseif(arg_EMIT STREQUAL "cpp")
    set(extension .cpp)
  else()
    message(FATAL_ERROR "relc_add_rules: EMIT is obj or cpp, not ${arg_EMIT}")
  endif()
  file(MAKE_DIRECTORY ${directory})
  set(code ${directory}/${name}${extension})
  set(outputs ${code} ${directory}/${name}.h)
  add_custom_command(
    OUTPUT ${outputs}
    COMMAND relc::relc build ${source} --emit=${arg_EMIT} -o ${stem}${extension} --depfile=${stem}.d ${arg_OPTIONS}
    DEPENDS ${source} relc::relc
    DEPFILE ${directory}/${name}.d
    COMMENT "Compiling rules ${name}"
    VERBATIM)

  # CMake runs a custom command only for the targets of the folder that declares it.
  if(NOT home STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    string(MAKE_C_IDENTIFIER "${target}_${name}_rules" step)
    add_custom_target(${step} DEPENDS ${outputs})
    add_dependencies(${target} ${step})
    set_source_files_properties(${outputs} TARGET_DIRECTORY ${target} PROPERTIES GENERATED ON)
  endif()
  if(is_new AND CMAKE_C_COMPILER_LOADED AND (arg_EMIT STREQUAL "obj" OR NOT has_cpp))
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
  elseif(is_new)
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  endif()
  target_sources(${target} PRIVATE ${outputs})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${directory}>)
  if(arg_EMIT STREQUAL "cpp")
    relc_compile_as_cpp(${target} ${code} "${has_cpp}")
  endif()
endfunction()
