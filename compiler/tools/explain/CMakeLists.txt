relc_component(tool_explain DEPENDS tool_common tool_report COMMANDS explain)
relc_embed(tool_explain explain_style page.css)
