cmake_minimum_required(VERSION 3.21)
# With a VERSION, this would also set that of a parent project that has none.
project(islet LANGUAGES C)

file(STRINGS src/include/islet/core.h line REGEX "^#define ISLET_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" ISLET_VERSION "${line}")

set(can_ship ${PROJECT_IS_TOP_LEVEL})
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
    set(can_ship OFF)
endif()

option(ISLET_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(ISLET_INSTALL "Build both libraries, and the rules to install and package" ${can_ship})
option(ISLET_TESTS "Build the tests" OFF)
option(ISLET_BENCH "Build the benchmarks against peers" OFF)
option(ISLET_FUZZ "Link the fuzzers, which needs clang" OFF)
option(ISLET_WERROR "Treat warnings as errors" OFF)

if((ISLET_TESTS OR ISLET_BENCH) AND NOT ISLET_PROGRAM)
    message(FATAL_ERROR "ISLET_TESTS and ISLET_BENCH need ISLET_PROGRAM")
endif()

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
include(cmake/flags.cmake)
include(cmake/embed.cmake)

include(third_party/find.cmake)
add_subdirectory(third_party)
add_subdirectory(src)
include(cmake/libraries.cmake)

# The example game, as a user of the library builds it.
if(ISLET_PROGRAM)
    file(GLOB artillery CONFIGURE_DEPENDS docs/examples/artillery/*.c)
    add_executable(islet-artillery ${artillery})
    target_link_libraries(islet-artillery PRIVATE islet::static PkgConfig::GLFW)
endif()

if(ISLET_INSTALL)
    add_subdirectory(packaging)
endif()
if(ISLET_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(ISLET_TESTS OR ISLET_FUZZ)
    add_subdirectory(tools/fuzzers)
endif()
if(ISLET_BENCH)
    add_subdirectory(tools/benchmarks)
    add_subdirectory(tools/valley)
endif()
