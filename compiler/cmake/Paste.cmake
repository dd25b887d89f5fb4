# Joins source files into one text for emitted C++, each after those that it includes.
# Takes ROOT, OUTPUT, FILES, and PASTED: files that an earlier text already holds.
cmake_minimum_required(VERSION 3.25)

function(paste file keep)
  get_property(seen GLOBAL PROPERTY seen)
  if(file IN_LIST seen)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY seen ${file})

  file(READ ${ROOT}/${file} text)
  string(REGEX MATCHALL "#include \"[^\"]+\"" includes "${text}")
  list(TRANSFORM includes REPLACE "#include \"(.+)\"" "\\1")
  foreach(included IN LISTS includes)
    paste(${included} ${keep})
  endforeach()

  string(REGEX REPLACE "#include \"[^\n]+\n|#pragma once\n" "" text "${text}")
  string(REGEX REPLACE "\n\n\n+" "\n\n" text "${text}")
  # Nothing of the runtime is visible outside the file, so that several games link into one program.
  string(REGEX REPLACE "\n(namespace rel[a-z:]* {)" "\nnamespace {\n\\1" text "${text}")
  string(REGEX REPLACE "\n(}  // namespace rel[a-z:]*)" "\n\\1\n}  // namespace" text "${text}")
  if(keep)
    file(APPEND ${OUTPUT} "\n// ---- ${file}\n${text}")
  endif()
endfunction()

file(WRITE ${OUTPUT} "")
foreach(file IN LISTS PASTED)
  paste(${file} FALSE)
endforeach()
foreach(file IN LISTS FILES)
  paste(${file} TRUE)
endforeach()
