# What `cmake --install` puts in place. Nothing in it names the prefix, so it can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(summary "voxel islands, generated, meshed and drawn in real time")
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/islet)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/src/include/islet TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

# Apart, so that a user of the shared library need not find the static one's dependencies.
foreach(kind shared static)
    install(TARGETS islet_${kind} EXPORT islet-${kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT islet-${kind} NAMESPACE islet:: DESTINATION ${package_dir} FILE islet_${kind}.cmake)
endforeach()
write_basic_package_version_file(islet-config-version.cmake
    VERSION ${ISLET_VERSION} COMPATIBILITY SameMajorVersion)
install(FILES islet-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/islet-config-version.cmake
    DESTINATION ${package_dir})

file(RELATIVE_PATH to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(islet.pc.in islet.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/islet.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

add_custom_target(islet_installable ALL)
add_dependencies(islet_installable islet_shared islet_static)

if(ISLET_PROGRAM)
    include(program.cmake)
endif()
if(ISLET_PROGRAM AND PROJECT_IS_TOP_LEVEL)
    include(packages.cmake)
endif()
