relc_component(optimise DEPENDS ir matrix plan)
