# Compiler and linker flags for every target.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_UNITY_BUILD ${RELC_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(RELC_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)
include_directories(${PROJECT_SOURCE_DIR} ${RELC_GENERATED_DIR})

# The interpreter's floats must round like compiled rules', one operation at a time.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
if(RELC_WERROR)
  add_compile_options(-Werror)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fuse-ld=lld RELC_HAS_LLD)
  if(RELC_HAS_LLD)
    add_link_options(-fuse-ld=lld)
  endif()
endif()
add_link_options(LINKER:--gc-sections)

if(RELC_SANITIZE)
  add_compile_options(-fsanitize=${RELC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # Compiled rules carry no type information for these two checks to read.
  add_compile_options(-fno-sanitize=vptr $<$<CXX_COMPILER_ID:Clang>:-fno-sanitize=function>)
  add_link_options(-fsanitize=${RELC_SANITIZE})
endif()
if(RELC_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()
