# `cmake --install` and the Debian package. The runtime and the standard library are inside the executable.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory lib/cmake/relc)
install(TARGETS relc EXPORT relcTargets)
install(EXPORT relcTargets NAMESPACE relc:: DESTINATION ${package_directory})
write_basic_package_version_file(relcConfigVersion.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES compiler/cmake/relcConfig.cmake compiler/cmake/AddRules.cmake
              ${PROJECT_BINARY_DIR}/relcConfigVersion.cmake
        DESTINATION ${package_directory})
install(DIRECTORY docs/ TYPE DOC OPTIONAL)
install(DIRECTORY lang/examples lang/editor DESTINATION ${CMAKE_INSTALL_DATADIR}/relc OPTIONAL
        PATTERN node_modules EXCLUDE PATTERN __pycache__ EXCLUDE)

include(${CMAKE_CURRENT_LIST_DIR}/Notices.cmake)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The relc project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | c-compiler, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "lld-19, binaryen, wasi-libc, libclang-rt-19-dev-wasm32")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gcc-aarch64-linux-gnu")
include(CPack)
