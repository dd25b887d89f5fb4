relc_component(base DEPENDS runtime_text)
# No header here includes one of LLVM's.
relc_link(relc_base PRIVATE LLVM support)
# LLVM's JSON stream asserts that it is finished when it is destroyed, but an exception may abandon one.
target_compile_definitions(relc_base PRIVATE NDEBUG)
