relc_component(generate DEPENDS ir plan)
