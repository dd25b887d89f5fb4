relc_component(tool_check DEPENDS tool_common COMMANDS check)
