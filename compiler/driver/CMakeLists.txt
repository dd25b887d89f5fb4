relc_component(driver DEPENDS interp)
