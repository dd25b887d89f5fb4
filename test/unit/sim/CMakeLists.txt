relc_unit_test(sim DEPENDS tool_sim)
