relc_component(ir DEPENDS base sema runtime_text)
