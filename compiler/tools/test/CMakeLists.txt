relc_component(tool_test DEPENDS tool_common COMMANDS test)
