# The program, and what a shell and a desktop need with it.
set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS islet)
add_dependencies(islet_installable islet)
install(FILES islet.desktop DESTINATION ${data}/applications)
install(FILES islet.svg DESTINATION ${data}/icons/hicolor/scalable/apps)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/assets/ DESTINATION ${data}/islet/assets)
install(FILES ${PROJECT_SOURCE_DIR}/README.md TYPE DOC)
# The typeface is compiled in, and its licence must go with it.
install(FILES /usr/share/doc/fonts-inter/copyright TYPE DOC RENAME copyright-inter OPTIONAL)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC PATTERN build EXCLUDE)

if(WIN32)
    install(TARGETS islet_console)
endif()

# These two are written by asking the program, which a cross build cannot run.
if(CMAKE_CROSSCOMPILING OR WIN32)
    return()
endif()
set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_command(
    OUTPUT islet.1.gz islet.bash
    COMMAND bash ${here}/describe $<TARGET_FILE:islet> ${CMAKE_CURRENT_BINARY_DIR}
    DEPENDS islet describe islet.1.in islet.bash.in
    COMMENT "Writing the man page and the completion"
    VERBATIM)
add_custom_target(islet_descriptions DEPENDS islet.1.gz islet.bash)
add_dependencies(islet_installable islet_descriptions)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/islet.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/islet.bash DESTINATION ${data}/bash-completion/completions
    RENAME islet)
