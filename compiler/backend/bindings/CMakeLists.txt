relc_component(bindings DEPENDS base runtime_text)
relc_embed(bindings api_types ${PROJECT_SOURCE_DIR}/runtime/api/types.h)
