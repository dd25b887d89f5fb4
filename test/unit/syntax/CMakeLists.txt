relc_unit_test(syntax DEPENDS syntax)
