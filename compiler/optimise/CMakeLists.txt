relc_component(optimise DEPENDS ir plan)
