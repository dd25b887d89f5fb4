relc_component(schema DEPENDS sema)
