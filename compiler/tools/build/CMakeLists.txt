relc_component(tool_build DEPENDS driver tool_common COMMANDS build)
