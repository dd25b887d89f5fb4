relc_component(base DEPENDS runtime_text)
