relc_component(tool_common DEPENDS driver)
