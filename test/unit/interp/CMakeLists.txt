relc_unit_test(interp DEPENDS interp runtime_console)
