relc_component(desugar DEPENDS sema)
