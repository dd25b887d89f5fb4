relc_component(driver DEPENDS interp llvm lower)
