relc_component(tool_diff DEPENDS tool_common runtime_save COMMANDS diff)
