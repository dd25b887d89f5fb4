relc_component(prove DEPENDS base sema desugar interp matrix runtime_text LLVM support LIBRARIES PkgConfig::Z3)
