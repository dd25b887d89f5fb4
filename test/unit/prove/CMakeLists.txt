relc_unit_test(prove DEPENDS driver prove)
target_compile_definitions(prove_test PRIVATE RELC_EXAMPLES="${PROJECT_SOURCE_DIR}/lang/examples")
