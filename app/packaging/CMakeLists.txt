# What `cmake --install` puts where, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)
set(manual ${CMAKE_INSTALL_DATADIR}/doc/passlab)

# Graphviz keeps its layout engine outside the loader's path. The build tree uses the same RUNPATH,
# since CMake would otherwise pad it with an empty entry, which means the working directory.
set_target_properties(passlab PROPERTIES INSTALL_RPATH $ORIGIN/../lib/passlab
  INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS passlab)

# Debian 12's run-time libraries are older than those that GCC 16 compiles against.
foreach(library IN ITEMS libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
    OUTPUT_VARIABLE library_path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${library_path} library_path)
  install(FILES ${library_path} DESTINATION lib/passlab RENAME ${library})
endforeach()

install(FILES passlab.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES passlab.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES passlab.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES passlab.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages)

# The pages keep their places, so that the links between them hold.
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md
  ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${manual})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/samples DESTINATION ${manual}
  PATTERN .clang-format EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/engine/passes DESTINATION ${manual}/engine
  FILES_MATCHING PATTERN about.md)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME passlab)
set(CPACK_PACKAGE_CONTACT "The PassLab authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for teaching compilers")
set(CPACK_PACKAGE_DESCRIPTION
  "Opens a C, C++ or LLVM IR program and steps through each decision of a pass,\nwith the reason in a sentence and the graphs drawn beside it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Beyond those that dpkg finds by itself.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-22, libllvm22, qt6-qpa-plugins, fonts-inter, fonts-jetbrains-mono, fonts-dejavu-core")
include(CPack)
