# A file that is not for every system says so at the end of its name.
if(WIN32)
    set(other_systems "posix|cgroup|egl|x11|none")
elseif(APPLE)
    set(other_systems "win32|egl|x11")
elseif(X11_XShm_FOUND AND X11_Xext_FOUND)
    set(other_systems "win32|window|none")
    set(x11_libraries X11::X11 X11::Xext)
else()
    set(other_systems "win32|window|x11")
endif()

function(islet_list_sources result)
    list(TRANSFORM ARGN APPEND /*.c)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    list(FILTER found EXCLUDE REGEX "(/platform/web/[^/]*|_(web|${other_systems})\\.c)$")
    set(${result} ${found} PARENT_SCOPE)
endfunction()

islet_embed(embedded_shaders ${PROJECT_SOURCE_DIR}/shaders/*)

# libislet opens no window.
islet_list_sources(library_sources base world terrain edit sim mesh io scene render)
islet_add_objects(islet_baseline ${library_sources} embedded_shaders.c)
set(targets islet_baseline)

# Packing four list entries into a vector costs more than the stores it saves.
set_source_files_properties(mesh/blocks_kernel.c PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

# A picture need not round alike everywhere, so these may fuse multiplies with adds.
set_source_files_properties(render/cpu/box_kernel.c render/cpu/shade_kernel.c
    render/photo/denoise_kernel.c render/photo/develop_kernel.c render/photo/path_kernel.c
    render/cpu/translucent_kernel.c render/instances/draw_kernel.c
    render/raytrace/band_kernel.c render/voxelspace/resolve_kernel.c
    PROPERTIES COMPILE_OPTIONS -ffp-contract=fast)

# Each *_kernel.c is built again for the wider instruction sets; see base/cpu.h.
if(ISLET_WIDE_KERNELS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
    set(kernel_definitions ISLET_WIDE_KERNELS)
    set(kernels ${library_sources})
    list(FILTER kernels INCLUDE REGEX "_kernel\\.c$")
    set(avx2_flags -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
    # On Windows, gcc cannot align the stack for the wider vectors that it keeps there.
    if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        list(APPEND avx2_flags -Wa,-muse-unaligned-vector-move)
    endif()
    set(avx512_flags ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
    foreach(set avx2 avx512)
        islet_add_objects(islet_${set} ${kernels})
        target_compile_options(islet_${set} PRIVATE ${${set}_flags} -DKERNEL_SET=${set})
        list(APPEND targets islet_${set})
    endforeach()
endif()

set(objects $<TARGET_OBJECTS:islet_third_party>)
foreach(target IN LISTS targets)
    target_include_directories(${target} BEFORE PRIVATE include .)
    target_compile_options(${target} PRIVATE "SHELL:-include \"${PROJECT_SOURCE_DIR}/cmake/exports.h\"")
    target_compile_definitions(${target} PRIVATE ${kernel_definitions})
    target_link_libraries(${target} PRIVATE islet_third_party)
    list(APPEND objects $<TARGET_OBJECTS:${target}>)
endforeach()
set(islet_objects ${objects} PARENT_SCOPE)
set(islet_object_targets ${targets} islet_third_party PARENT_SCOPE)

# The same objects with their internal names in reach, for the program, tests and tools.
add_library(islet_library STATIC EXCLUDE_FROM_ALL)
target_include_directories(islet_library PUBLIC include .)
target_compile_definitions(islet_library PUBLIC ${kernel_definitions})
target_link_libraries(islet_library PUBLIC islet_third_party)
foreach(target IN LISTS targets)
    target_sources(islet_library PRIVATE $<TARGET_OBJECTS:${target}>)
endforeach()

if(NOT ISLET_PROGRAM)
    return()
endif()

# The program but for its command line, so that tests and benchmarks can link it.
islet_list_sources(app_sources platform ui viewer)
islet_embed(embedded_ui_files ${PROJECT_SOURCE_DIR}/shaders/ui/*
    ${ISLET_INTER}/Inter-Regular.otf ${ISLET_INTER}/Inter-SemiBold.otf)
set(truetype ${PROJECT_SOURCE_DIR}/third_party/stb_truetype.c)
set_source_files_properties(${truetype} PROPERTIES COMPILE_OPTIONS -w)
add_library(islet_app STATIC ${app_sources} ${truetype} embedded_ui_files.c)
target_link_libraries(islet_app PUBLIC islet_library PkgConfig::GLFW PkgConfig::CJSON
    PkgConfig::UTF8PROC PkgConfig::WEBP GIF::GIF ${x11_libraries} ${CMAKE_DL_LIBS}
    $<$<PLATFORM_ID:Windows>:winmm>)

islet_list_sources(cli_sources cli)
add_executable(islet WIN32 ${cli_sources})
target_link_libraries(islet PRIVATE islet_app)
if(WIN32)
    add_subdirectory(../packaging/windows windows)
endif()
