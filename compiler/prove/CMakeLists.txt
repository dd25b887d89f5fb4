relc_component(prove DEPENDS base sema interp runtime_text LLVM support LIBRARIES PkgConfig::Z3)
