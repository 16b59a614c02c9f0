# Each release's API and command line, used from outside.
pkg_check_modules(COMPAT_EGL IMPORTED_TARGET egl)

# With ISLET_INSTALL off, as under the sanitizers, nothing else builds the shared library.
# Linking to it here does.
if(COMPAT_EGL_FOUND)
    add_executable(compat_1_api release_1_api.c)
    target_link_libraries(compat_1_api PRIVATE islet::shared PkgConfig::COMPAT_EGL m)
    add_test(NAME compat_1_api COMMAND compat_1_api)
    set_tests_properties(compat_1_api PROPERTIES TIMEOUT 600)
endif()

foreach(release 1 2)
    add_test(NAME compat_${release}_cli
        COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/release_${release}_cli.sh $<TARGET_FILE:islet>)
    set_tests_properties(compat_${release}_cli PROPERTIES LABELS script TIMEOUT 600
        ENVIRONMENT XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}) # release 1 had no settings to guard
endforeach()
