relc_component(tool_build DEPENDS driver tool_common tool_explain COMMANDS build)
