# relc_add_rules(TARGET FILE.rel [PREFIX name] [EMIT obj|cpp] [OPTIONS flag...])
#
# Compiles the rules into TARGET, which becomes a static library if it does not exist yet, and puts the header on its
# include path. The header is named after PREFIX, or else after the file. EMIT is `obj` unless cross-compiling.
include_guard(GLOBAL)
cmake_policy(VERSION 3.20...3.25)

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
  if(NOT arg_EMIT AND CMAKE_CROSSCOMPILING)
    set(arg_EMIT cpp)
  elseif(NOT arg_EMIT)
    set(arg_EMIT obj)
  endif()

  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${target}.rules)
  set(stem ${directory}/${name})
  if(arg_EMIT STREQUAL "obj")
    set(code ${stem}.o)
  elseif(arg_EMIT STREQUAL "cpp")
    set(code ${stem}.cpp)
  else()
    message(FATAL_ERROR "relc_add_rules: EMIT is obj or cpp, not ${arg_EMIT}")
  endif()
  file(MAKE_DIRECTORY ${directory})
  add_custom_command(
    OUTPUT ${code} ${stem}.h
    COMMAND relc::relc build ${source} --emit=${arg_EMIT} -o ${code} --depfile=${stem}.d ${arg_OPTIONS}
    DEPENDS ${source} relc::relc
    DEPFILE ${stem}.d
    COMMENT "Compiling rules ${name}"
    VERBATIM)

  if(NOT TARGET ${target})
    add_library(${target} STATIC)
    if(arg_EMIT STREQUAL "obj" AND CMAKE_C_COMPILER_LOADED)
      set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
    else()
      set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
    endif()
  endif()
  target_sources(${target} PRIVATE ${code} ${stem}.h)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${directory}>)
  if(arg_EMIT STREQUAL "cpp")
    target_compile_features(${target} PRIVATE cxx_std_17)
    set_source_files_properties(${code} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()
