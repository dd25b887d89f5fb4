# The system's Python is the one that sees the packages that `dev` installs.
find_program(RELC_PYTHON python3 HINTS /usr/bin)

relc_add_folders(* unit/*)

get_property(targets GLOBAL PROPERTY RELC_TARGETS)
configure_file(site.json.in site.json @ONLY)
add_test(NAME lit COMMAND ${RELC_PYTHON} ${LLVM_INSTALL_PREFIX}/build/utils/lit/lit.py --succinct --verbose
                          --param build=${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
