relc_component(tool_solve COMMANDS solve DEPENDS tool_play LIBRARIES Boost::headers)
