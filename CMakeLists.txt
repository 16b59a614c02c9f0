cmake_minimum_required(VERSION 3.21)
project(islet VERSION 0.1.0 LANGUAGES C)

option(ISLET_TESTS "Build the tests" OFF)
option(ISLET_BENCH "Build the benchmarks against peers" OFF)
option(ISLET_FUZZ "Link the fuzzers, which needs clang" OFF)
option(ISLET_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(third_party)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2
    $<$<BOOL:${ISLET_WERROR}>:-Werror>
    # A fused multiply-add rounds differently, and a seed must give one world everywhere.
    -ffp-contract=off -fno-math-errno)

add_subdirectory(src)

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
