relc_component(tool_report DEPENDS web)
