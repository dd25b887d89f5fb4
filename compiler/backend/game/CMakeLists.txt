relc_component(game DEPENDS bindings ir plan)
