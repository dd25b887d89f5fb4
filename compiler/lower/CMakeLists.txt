relc_component(lower DEPENDS generate optimise)
