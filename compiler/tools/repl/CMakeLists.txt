relc_component(tool_repl DEPENDS tool_diff tool_explain tool_test runtime_console
               LIBRARIES ${RELC_LIBEDIT} COMMANDS repl)
