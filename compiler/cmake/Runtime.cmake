# Compiles the runtime for each target that relc can build games for.

set(RELC_RUNTIME_FOLDERS ${RELC_LAYERS})
list(FILTER RELC_RUNTIME_FOLDERS INCLUDE REGEX "^runtime/")
list(TRANSFORM RELC_RUNTIME_FOLDERS REPLACE "^runtime/" "")

# Each folder is one unit. Its headers are in it too, since generated code calls their inline functions.
foreach(folder IN LISTS RELC_RUNTIME_FOLDERS)
  file(GLOB files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
       ${PROJECT_SOURCE_DIR}/runtime/${folder}/*.h ${PROJECT_SOURCE_DIR}/runtime/${folder}/*.cpp)
  list(TRANSFORM files REPLACE "(.+)" "#include \"\\1\"\n")
  list(JOIN files "" includes)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${folder}.unit.cpp CONTENT "${includes}")
endforeach()

function(relc_can_target result architecture triple)
  set(${result} FALSE PARENT_SCOPE)
  if(architecture STREQUAL CMAKE_SYSTEM_PROCESSOR)
    set(${result} TRUE PARENT_SCOPE)
  elseif(architecture IN_LIST RELC_FOREIGN_TARGETS)
    execute_process(COMMAND ${RELC_CLANG} --target=${triple} -fsyntax-only -include new -include stdio.h -x c++ /dev/null
                    RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      set(${result} TRUE PARENT_SCOPE)
    else()
      message(STATUS "relc will not build games for ${triple}: its C and C++ headers are not installed")
    endif()
  endif()
endfunction()

# relc_add_runtime(ARCHITECTURE TRIPLE HOT_LEVEL COLD_LEVEL FLAG...)
#
# Embeds ARCHITECTURE_bitcode and ARCHITECTURE_object. Values, text, saves and the console are most of a built game's
# size and little of its time, so they have their own optimisation levels.
function(relc_add_runtime architecture triple hot_level cold_level)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${architecture})
  file(MAKE_DIRECTORY ${directory})
  string(REGEX REPLACE "-.*" "" processor ${triple})
  if(triple MATCHES "windows")
    set(processor windows)
  endif()
  relc_can_target(available ${processor} ${triple})
  if(NOT available)
    file(CONFIGURE OUTPUT ${directory}/empty CONTENT "")
    relc_embed(target ${architecture}_bitcode ${directory}/empty)
    relc_embed(target ${architecture}_object ${directory}/empty)
    return()
  endif()
  if(architecture STREQUAL processor)
    set_property(GLOBAL APPEND PROPERTY RELC_TARGETS ${architecture})
  endif()

  set(parts "")
  foreach(folder IN LISTS RELC_RUNTIME_FOLDERS)
    set(part ${directory}/${folder}.bc)
    set(unit ${CMAKE_CURRENT_BINARY_DIR}/${folder}.unit.cpp)
    set(level ${hot_level})
    if(folder MATCHES "engine|text|save")
      set(level ${cold_level})
    endif()
    if(folder MATCHES "view|console")
      set(level -Oz)
    endif()
    # Unwind tables are a tenth of a small game. They are kept for the calls that a host profiles or is called back from.
    if(NOT folder MATCHES "table|api")
      list(APPEND level -fno-asynchronous-unwind-tables)
    endif()
    add_custom_command(
      OUTPUT ${part}
      COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${RELC_CLANG} --target=${triple} ${level} ${ARGN}
              -std=c++17 -DREL_BITCODE -DNDEBUG
              -fno-exceptions -fno-rtti -fno-threadsafe-statics -fno-math-errno -ffp-contract=off -fvisibility=hidden
              -I${PROJECT_SOURCE_DIR} -MD -MF ${part}.d -emit-llvm -c ${unit} -o ${part}
      DEPENDS ${unit}
      DEPFILE ${part}.d
      COMMENT "Compiling runtime/${folder} for ${architecture}"
      VERBATIM)
    list(APPEND parts ${part})
  endforeach()
  set(tools ${LLVM_TOOLS_BINARY_DIR})
  set(passes internalize,globaldce,mergefunc)
  set(relocation pic)
  if(processor STREQUAL "wasm32")
    set(passes "internalize,lto<Oz>,mergefunc")
    set(relocation static)
  endif()
  add_custom_command(
    OUTPUT ${directory}/runtime.bc ${directory}/runtime.o
    COMMAND ${tools}/llvm-link ${parts} -o runtime.bc
    COMMAND ${tools}/opt -passes=${passes} -internalize-public-api-list=rel_* -vectorize-loops=false
            -vectorize-slp=false -enable-gvn-hoist -enable-gvn-sink runtime.bc -o closed.bc
    COMMAND ${tools}/llc -filetype=obj -function-sections -data-sections -relocation-model=${relocation} closed.bc
            -o runtime.o
    DEPENDS ${parts}
    WORKING_DIRECTORY ${directory}
    COMMENT "Linking the runtime for ${architecture}"
    VERBATIM)
  relc_embed(target ${architecture}_bitcode ${directory}/runtime.bc)
  relc_embed(target ${architecture}_object ${directory}/runtime.o)
endfunction()
