relc_component(tool_fmt DEPENDS syntax tool_common COMMANDS fmt)
