relc_component(tool_lsp DEPENDS tool_common tool_explain tool_fmt runtime_save COMMANDS lsp)
target_compile_definitions(relc_tool_lsp PRIVATE RELC_VERSION="${PROJECT_VERSION}")
