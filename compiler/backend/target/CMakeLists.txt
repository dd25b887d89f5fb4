relc_component(target DEPENDS base LLVM object objcopy)
include(${PROJECT_SOURCE_DIR}/compiler/cmake/Runtime.cmake)

# Without its C library a target's runtime stays empty, and `relc build` names the package to install.
if(CMAKE_BUILD_TYPE STREQUAL "None")
  set(RELC_FOREIGN_TARGETS "" CACHE STRING "Other targets to compile the runtime for")
else()
  set(RELC_FOREIGN_TARGETS "x86_64;aarch64;wasm32;windows" CACHE STRING "Other targets to compile the runtime for")
endif()
relc_add_runtime(x86_64 x86_64-linux-gnu -O2 -Os -fPIC)
relc_add_runtime(aarch64 aarch64-linux-gnu -O2 -Os -fPIC -mno-outline-atomics)
relc_add_runtime(windows x86_64-w64-windows-gnu -O2 -Os)
set(wasm_flags -fno-slp-vectorize -msimd128 -mbulk-memory -mnontrapping-fptoint)
relc_add_runtime(wasm32 wasm32-wasi -Oz -Oz ${wasm_flags})
relc_add_runtime(wasm32_plain wasm32-wasi -Oz -Oz ${wasm_flags} -DREL_PLAIN)

# The JIT reads this part alone, which keeps its start cheap.
relc_embed(target host_table_bitcode ${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_SYSTEM_PROCESSOR}/table.bc)

set(runtime_symbols ${CMAKE_CURRENT_BINARY_DIR}/runtime_symbols.c)
set(script ${PROJECT_SOURCE_DIR}/compiler/cmake/RuntimeSymbols.cmake)
add_custom_command(
  OUTPUT ${runtime_symbols}
  COMMAND ${CMAKE_COMMAND} -DNM=${LLVM_TOOLS_BINARY_DIR}/llvm-nm -DBITCODE=${CMAKE_SYSTEM_PROCESSOR}/table.bc
          -DOUTPUT=${runtime_symbols} -P ${script}
  DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_SYSTEM_PROCESSOR}/table.bc ${script}
  VERBATIM)
target_sources(relc_target PRIVATE ${runtime_symbols})
set_source_files_properties(${runtime_symbols} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(relc_target PUBLIC relc_runtime_table)

set(RELC_WASM_LIBC /usr/lib/wasm32-wasi/libc.a CACHE FILEPATH "The C library that WebAssembly games link")
set(RELC_WASM_BUILTINS ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/lib/wasi/libclang_rt.builtins-wasm32.a
    CACHE FILEPATH "The compiler support library that WebAssembly games link")
target_compile_definitions(relc_target PRIVATE RELC_WASM_LIBC="${RELC_WASM_LIBC}"
                                               RELC_WASM_BUILTINS="${RELC_WASM_BUILTINS}")
