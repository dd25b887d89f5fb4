relc_component(optimise DEPENDS ir matrix plan runtime_table)
