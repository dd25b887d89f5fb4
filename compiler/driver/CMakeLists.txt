relc_component(driver DEPENDS interp cpp llvm lower wasm web)
