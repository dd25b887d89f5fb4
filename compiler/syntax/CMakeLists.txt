relc_component(syntax DEPENDS base LIBRARIES Boost::headers ${RELC_LIBCSV})
# The grammar's `a >> b > c` means what C++ makes of it.
target_compile_options(relc_syntax PRIVATE $<$<CXX_COMPILER_ID:Clang>:-Wno-overloaded-shift-op-parentheses>
                                           $<$<CXX_COMPILER_ID:GNU>:-Wno-parentheses>)

# Each file of lang/std is embedded, and listed for standard_library.cpp.
file(GLOB library_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lang/std/*.rel)
set(includes "")
set(rows "")
foreach(file IN LISTS library_files)
  cmake_path(GET file STEM stem)
  relc_embed(syntax std_${stem} ${file})
  string(APPEND includes "#include \"embedded/std_${stem}.h\"\n")
  string(APPEND rows " {\"std/${stem}.rel\", embedded::std_${stem}()},")
endforeach()
file(CONFIGURE OUTPUT ${RELC_GENERATED_DIR}/standard_library.inc CONTENT "${includes}#define RELC_LIBRARY_FILES${rows}\n")
