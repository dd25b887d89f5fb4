relc_component(driver DEPENDS interp desugar course prove generate cpp llvm lower wasm web python csharp runtime_console)
