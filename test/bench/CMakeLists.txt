# relc-bench. Only `./dev bench` builds it.
find_package(benchmark CONFIG QUIET)
if(NOT benchmark_FOUND)
  return()
endif()

set(CMAKE_UNITY_BUILD OFF)
set(tuned -O3 -march=native)

# A family of workloads is a pair of files: NAME_by_hand.cpp, with its jobs, and NAME_host.cpp.
file(GLOB baselines CONFIGURE_DEPENDS *_by_hand.cpp)
file(GLOB hosts CONFIGURE_DEPENDS *_host.cpp)
add_executable(relc-bench EXCLUDE_FROM_ALL main.cpp jobs.cpp report.cpp chart.cpp ${baselines})
set_source_files_properties(${baselines} entt.cpp report.cpp PROPERTIES COMPILE_OPTIONS "${tuned};-ffp-contract=fast;-DNDEBUG")
target_compile_definitions(relc-bench PRIVATE BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(relc-bench PRIVATE benchmark::benchmark relc_base)

# Builds every workload with `--emit=KIND`, and the hosts that call them.
function(add_compiled_side kind extension side)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${kind})
  file(MAKE_DIRECTORY ${folder})
  add_library(bench_${kind} OBJECT EXCLUDE_FROM_ALL ${hosts})
  # The linter cannot read it until relc has written the headers.
  set_target_properties(bench_${kind} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(bench_${kind} PRIVATE ${folder})
  target_compile_definitions(bench_${kind} PRIVATE SIDE=${kind} THIS_SIDE=${side})
  target_compile_options(bench_${kind} PRIVATE ${tuned})
  target_link_libraries(relc-bench PRIVATE bench_${kind})

  file(GLOB games CONFIGURE_DEPENDS workloads/*.rel ${PROJECT_SOURCE_DIR}/lang/examples/chess.rel)
  foreach(source IN LISTS games)
    cmake_path(GET source STEM name)
    set(game ${folder}/${name})
    add_custom_command(OUTPUT ${game}.${extension} ${game}.h DEPENDS relc ${source} VERBATIM
                       COMMAND relc build ${source} --emit=${kind} --prefix=${kind}_${name} -o ${game})
    target_sources(bench_${kind} PRIVATE ${game}.${extension} ${game}.h)
    if(extension STREQUAL "a")
      target_link_libraries(bench_${kind} INTERFACE ${game}.a)
    endif()
  endforeach()
endfunction()
add_compiled_side(lib a kRelc)
add_compiled_side(cpp cpp kEmitted)

find_path(RELC_ENTT entt/entity/registry.hpp HINTS ${PROJECT_SOURCE_DIR}/build/peers/include)
if(RELC_ENTT)
  target_sources(relc-bench PRIVATE entt.cpp)
  target_include_directories(relc-bench SYSTEM PRIVATE ${RELC_ENTT})
endif()

pkg_check_modules(LUAJIT QUIET IMPORTED_TARGET luajit)
if(LUAJIT_FOUND)
  target_sources(relc-bench PRIVATE luajit.cpp)
  target_link_libraries(relc-bench PRIVATE PkgConfig::LUAJIT)
endif()
