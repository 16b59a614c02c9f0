# Peers get the best settings that this machine has. Islet is built as it ships.
add_library(stb_peer_build OBJECT ${PROJECT_SOURCE_DIR}/third_party/stb_voxel_render.c)
target_compile_options(stb_peer_build PRIVATE -w -O3 -march=native)
target_link_libraries(stb_peer_build PRIVATE islet_third_party)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(islet-bench ${sources})
target_link_libraries(islet-bench PRIVATE islet_app stb_peer_build)
