find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC islet_app PkgConfig::CMOCKA)
target_compile_definitions(test_support PUBLIC FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_compile_options(test_support PUBLIC -Wno-unused-parameter -Wno-sign-conversion -Wno-psabi)
# The tests' own code takes longer to optimise fully than to run.
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>)

file(GLOB programs CONFIGURE_DEPENDS test_*.c)
if(WIN32)
    target_sources(test_support INTERFACE $<TARGET_OBJECTS:islet_resources>)
    list(FILTER programs EXCLUDE REGEX "test_(cgroup|geotiff)\\.c$") # GDAL makes its files
endif()
foreach(source IN LISTS programs)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

# The rest is for Linux. tools/test-windows runs the scripts in windows/.
if(WIN32)
    add_executable(close_console programs/close_console_win32.c)
    add_executable(double_click programs/double_click_win32.c)
    return()
endif()

if(X11_FOUND)
    add_executable(drop_file programs/drop_file.c)
    target_link_libraries(drop_file PRIVATE X11::X11)
endif()

add_library(slow_display MODULE programs/slow_display.c)
target_link_libraries(slow_display PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(slow_display SYSTEM PRIVATE
    $<TARGET_PROPERTY:islet_third_party,INTERFACE_INCLUDE_DIRECTORIES>)
add_dependencies(slow_display islet_third_party)
target_compile_options(slow_display PRIVATE -Wno-unused-parameter -fno-sanitize=all)
target_link_options(slow_display PRIVATE -fno-sanitize=all)

# tools/test-arm64 and tools/test-package link these. Here they only keep up, and are linted.
add_library(test_outsiders OBJECT programs/print_hash.c package/clash.c)
target_link_libraries(test_outsiders PRIVATE test_support)

file(GLOB scripts CONFIGURE_DEPENDS test_*.sh)
if(NOT ISLET_INSTALL)
    list(FILTER scripts EXCLUDE REGEX "test_examples\\.sh$")
endif()
if(NOT X11_FOUND)
    list(FILTER scripts EXCLUDE REGEX "test_(dropping|fallbacks)\\.sh$")
endif()
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${name} COMMAND bash ${script} $<TARGET_FILE:islet>)
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 LABELS script)
endforeach()
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
    get_property(tests DIRECTORY PROPERTY TESTS)
    set_tests_properties(${tests} PROPERTIES ENVIRONMENT ISLET_SLOWED=1)
endif()

add_subdirectory(compat)
