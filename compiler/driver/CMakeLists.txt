relc_component(driver DEPENDS interp prove generate cpp llvm lower wasm web)
