# The zip file of tools/windows: the program at the top, to be double-clicked, and the rest in folders.
install(TARGETS islet islet_console DESTINATION .)
install(TARGETS islet_shared RUNTIME DESTINATION library ARCHIVE DESTINATION library)
install(FILES ${PROJECT_BINARY_DIR}/islet.def DESTINATION library)
install(DIRECTORY src/include DESTINATION library)
install(DIRECTORY assets docs DESTINATION . PATTERN build EXCLUDE)
install(FILES README.md DESTINATION .)
install(FILES LICENSE DESTINATION licences RENAME islet.txt)
install(DIRECTORY ${ISLET_LICENCES}/ DESTINATION licences)

add_custom_target(islet_installable ALL)
add_dependencies(islet_installable islet islet_shared)

set(CPACK_GENERATOR ZIP)
set(CPACK_PACKAGE_VERSION ${ISLET_VERSION})
set(CPACK_PACKAGE_FILE_NAME islet-${ISLET_VERSION}-windows-x86_64)
set(CPACK_STRIP_FILES ON)
include(CPack)
