relc_unit_test(matrix DEPENDS matrix)
