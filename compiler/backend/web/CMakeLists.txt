relc_component(web DEPENDS sema wasm LLVM support)
relc_embed(web theme_css theme.css)
relc_embed(web page_css page/page.css)

# No script uses another while it loads, so any order will do.
file(GLOB scripts CONFIGURE_DEPENDS page/*.mjs)
set(joined ${CMAKE_CURRENT_BINARY_DIR}/page.mjs)
add_custom_command(OUTPUT ${joined} COMMAND ${CMAKE_COMMAND} -E cat ${scripts} > ${joined} DEPENDS ${scripts} VERBATIM)
relc_embed(web page_scripts ${joined})
