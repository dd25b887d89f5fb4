relc_component(matrix)
