relc_component(tool_run DEPENDS tool_common runtime_console COMMANDS run)
