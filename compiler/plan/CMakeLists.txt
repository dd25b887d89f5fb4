relc_component(plan DEPENDS schema sema)
