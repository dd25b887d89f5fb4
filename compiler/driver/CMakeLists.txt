relc_component(driver DEPENDS interp desugar prove generate cpp llvm lower wasm web)
