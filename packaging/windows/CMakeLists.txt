# What makes islet.exe a Windows program, and islet.com beside it.
enable_language(RC)
string(REPLACE . , version_numbers ${ISLET_VERSION}.0)
configure_file(islet.rc.in islet.rc @ONLY)

# The tests link it too, for the manifest's code page.
add_library(islet_resources OBJECT ${CMAKE_CURRENT_BINARY_DIR}/islet.rc)
target_include_directories(islet_resources PRIVATE .)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/islet.rc PROPERTY OBJECT_DEPENDS
    ${CMAKE_CURRENT_SOURCE_DIR}/islet.ico ${CMAKE_CURRENT_SOURCE_DIR}/islet.manifest)
set_target_properties(islet_resources PROPERTIES COMPILE_OPTIONS "")
target_sources(islet PRIVATE $<TARGET_OBJECTS:islet_resources>)

add_executable(islet_console console.c)
set_target_properties(islet_console PROPERTIES OUTPUT_NAME islet SUFFIX .com)
add_dependencies(islet islet_console)
