# Each target is a libFuzzer program. They link the interpreter, and none of the compiler's back ends.
set(targets source table console binary_save json_save delta)
set(links DEPENDS course interp plan runtime_api)
add_compile_definitions(RELC_FUZZ_GAME="${CMAKE_CURRENT_SOURCE_DIR}/Inputs/game.rel")
set(CMAKE_UNITY_BUILD OFF)

if(NOT RELC_FUZZ)
  # An ordinary build only keeps them compiling.
  list(TRANSFORM targets APPEND .cpp)
  add_library(fuzz-sources OBJECT harness.cpp ${targets})
  target_compile_options(fuzz-sources PRIVATE -O0)
  relc_link(fuzz-sources PRIVATE ${links})
  return()
endif()

add_library(fuzz-harness OBJECT harness.cpp)
relc_link(fuzz-harness PUBLIC ${links})
add_custom_target(fuzzers)
foreach(name IN LISTS targets)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE fuzz-harness)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
endforeach()
