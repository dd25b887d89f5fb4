relc_component(sema DEPENDS base syntax)
