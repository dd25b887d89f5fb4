relc_component(course DEPENDS desugar)
