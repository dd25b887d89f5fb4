relc_unit_test(analyze DEPENDS tool_analyze)
