# A game that fetches Islet from the git URL in ISLET_URL. See tools/test-package.
cmake_minimum_required(VERSION 3.21)
project(game LANGUAGES C)

function(list_settings result)
    foreach(name BUILD_SHARED_LIBS CMAKE_BUILD_TYPE CMAKE_C_FLAGS CMAKE_C_STANDARD CMAKE_PROJECT_VERSION
            CMAKE_POSITION_INDEPENDENT_CODE CMAKE_RUNTIME_OUTPUT_DIRECTORY CMAKE_INSTALL_LIBDIR)
        string(APPEND settings "${name}=${${name}} ")
    endforeach()
    set(${result} "${settings}" PARENT_SCOPE)
endfunction()

list_settings(before)
include(FetchContent)
FetchContent_Declare(islet GIT_REPOSITORY ${ISLET_URL} GIT_TAG main)
FetchContent_MakeAvailable(islet)
list_settings(after)
if(NOT before STREQUAL after)
    message(FATAL_ERROR "Islet changed the parent's settings from ${before} to ${after}")
endif()

add_executable(picture ${islet_SOURCE_DIR}/docs/examples/picture.c)
target_link_libraries(picture PRIVATE islet::islet)
