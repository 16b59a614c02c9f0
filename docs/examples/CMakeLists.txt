# A project of its own, on an installed Islet: cmake -S . -B build && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(islet_examples LANGUAGES C)

find_package(islet REQUIRED)

add_executable(picture picture.c)
target_link_libraries(picture PRIVATE islet::islet)

add_executable(field_mesh field_mesh.c)
target_link_libraries(field_mesh PRIVATE islet::islet m)

find_package(glfw3 3.3)
if(glfw3_FOUND)
    add_executable(game_loop game_loop.c)
    target_link_libraries(game_loop PRIVATE islet::islet glfw m)
    add_executable(islet-artillery artillery/main.c artillery/match.c artillery/view.c)
    target_link_libraries(islet-artillery PRIVATE islet::islet glfw m)
endif()
