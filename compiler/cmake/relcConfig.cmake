# What `find_package(relc)` reads: the program relc::relc, and the function relc_add_rules.
include(${CMAKE_CURRENT_LIST_DIR}/relcTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddRules.cmake)
