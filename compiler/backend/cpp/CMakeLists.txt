relc_component(cpp DEPENDS base game)

set(folders ${RELC_LAYERS})
list(FILTER folders INCLUDE REGEX "^runtime/")
list(REMOVE_ITEM folders runtime/agents) # Only Python packages call it.
list(TRANSFORM folders PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM folders APPEND /*.cpp OUTPUT_VARIABLE patterns)
file(GLOB library CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(TRANSFORM folders APPEND /*.h)
file(GLOB inputs CONFIGURE_DEPENDS ${patterns} ${folders} *.h)

# Only these touch files or the terminal, which a game's platform may not have.
set(console runtime/text/file.cpp runtime/console/main.cpp runtime/start/play.cpp)
list(REMOVE_ITEM library ${console})
list(APPEND library runtime/table/intrinsics.h runtime/start/entry_table.h compiler/backend/cpp/prelude.h
     compiler/backend/cpp/float_test.h)

# relc_paste(NAME FILES PASTED)
function(relc_paste name files pasted)
  set(script ${PROJECT_SOURCE_DIR}/compiler/cmake/Paste.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}.txt)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${output} "-DFILES=${files}" "-DPASTED=${pasted}"
            -P ${script}
    DEPENDS ${script} ${inputs}
    VERBATIM)
  relc_embed(cpp ${name} ${output})
endfunction()

relc_paste(pasted_float_rules compiler/backend/cpp/strict_floats.h "")
relc_paste(pasted_library "${library}" runtime/api/types.h)
relc_paste(pasted_console "${console}" "${library}")
