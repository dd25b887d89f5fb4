relc_component(interp DEPENDS schema runtime_text)
