relc_component(lower DEPENDS optimise)
