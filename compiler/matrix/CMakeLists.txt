relc_component(matrix LLVM support)
