relc_unit_test(table DEPENDS driver runtime_table)
