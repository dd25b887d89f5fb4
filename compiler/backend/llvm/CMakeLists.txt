relc_component(llvm DEPENDS base game target
               LLVM core bitreader linker passes object orcjit x86codegen aarch64codegen webassemblycodegen
                    x86desc x86info aarch64desc aarch64info webassemblydesc webassemblyinfo x86asmparser aarch64asmparser)
