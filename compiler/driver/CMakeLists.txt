relc_component(driver DEPENDS interp prove cpp llvm lower wasm web)
