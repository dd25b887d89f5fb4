relc_component(tool_analyze COMMANDS analyze DEPENDS prove runtime_bots tool_common tool_report LLVM support)
relc_embed(tool_analyze analyze_css analyze.css)
