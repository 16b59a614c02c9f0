# Peers get the best settings that this machine has. Islet is built as it ships.
add_library(stb_peer_build OBJECT ${PROJECT_SOURCE_DIR}/third_party/stb_voxel_render.c)
target_compile_options(stb_peer_build PRIVATE -w)
target_link_libraries(stb_peer_build PRIVATE islet_third_party)

file(GLOB sources CONFIGURE_DEPENDS *.c)
find_library(EMBREE embree3)
if(NOT EMBREE)
    list(FILTER sources EXCLUDE REGEX "embree_peer|rays_suite")
endif()
add_executable(islet-bench ${sources})
target_link_libraries(islet-bench PRIVATE islet_app stb_peer_build $<$<BOOL:${EMBREE}>:${EMBREE}>)
target_compile_definitions(islet-bench PRIVATE $<$<BOOL:${EMBREE}>:HAVE_EMBREE>
    FLYING_EDGES_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/flying_edges.py"
    CYCLES_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/cycles_peer.py"
    BENCH_CACHE="${CMAKE_CURRENT_BINARY_DIR}"
    ISLET_PROGRAM="$<TARGET_FILE:islet>")
add_dependencies(islet-bench islet)
foreach(target stb_peer_build islet-bench)
    target_compile_options(${target} PRIVATE -O3 -march=native)
endforeach()
