# The folders that shape a world, alone: they need no library but C's. See tools/test-arm64.
cmake_minimum_required(VERSION 3.21)
project(islet_hashes LANGUAGES C)
include(../../cmake/flags.cmake)

set(src ${PROJECT_SOURCE_DIR}/../../src)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    ${src}/base/*.c ${src}/world/*.c ${src}/terrain/*.c ${src}/edit/*.c ${src}/sim/*.c)
list(FILTER sources EXCLUDE REGEX "_(web|win32)\\.c$")
add_library(shaping STATIC ${sources})
target_include_directories(shaping PUBLIC ${src} ${src}/include)

add_executable(print_hash ../programs/print_hash.c)
target_link_libraries(print_hash PRIVATE shaping -static -pthread m)
