relc_component(tool_sim COMMANDS sim DEPENDS tool_play tool_report LLVM support LIBRARIES Boost::headers Threads::Threads)
relc_embed(tool_sim sim_css sim.css)
