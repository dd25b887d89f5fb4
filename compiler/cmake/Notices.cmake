# Installs `copyright`: the notices of the libraries that are compiled into relc, as their Debian packages give them.

set(notices "relc has the libraries below compiled into it. Those that it loads when it runs have their own packages.\n")

# relc_add_notice(LIBRARY PACKAGE [PATTERN]): the pattern picks a part of the package's file.
function(relc_add_notice library package)
  set(file /usr/share/doc/${package}/copyright)
  if(EXISTS ${file})
    file(READ ${file} text)
    if(ARGC GREATER 2)
      string(REGEX MATCH "${ARGV2}" text "${text}")
    endif()
  else()
    message(STATUS "${file} is missing: add ${library}'s notice to `copyright` before giving relc to others")
    set(text "Its notice was not found when relc was built.\n")
  endif()
  set(notices "${notices}\n==== ${library}\n\n${text}" PARENT_SCOPE)
endfunction()

relc_add_notice(LLVM llvm-${LLVM_VERSION_MAJOR}-dev)
relc_add_notice(CLI11 libcli11-dev)
# The rest of Boost's file is two megabytes about parts that relc does not use.
relc_add_notice(Boost libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev "License: BSL-1.0\n( [^\n]*\n)+")

file(WRITE ${PROJECT_BINARY_DIR}/copyright "${notices}")
install(FILES ${PROJECT_BINARY_DIR}/copyright TYPE DOC)
