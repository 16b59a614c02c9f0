# The viewer for browsers. tools/web drives this, through Emscripten's toolchain file.
cmake_minimum_required(VERSION 3.21)
project(islet_web LANGUAGES C)

option(ISLET_WERROR "Treat warnings as errors" OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)

# ODE's own build, with the solver and little else. It takes WebAssembly for Linux, and it must come
# before our flags.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
foreach(option BUILD_SHARED_LIBS ODE_WITH_DEMOS ODE_WITH_OPCODE)
    set(${option} OFF)
endforeach()
foreach(option ODE_DOUBLE_PRECISION ODE_NO_THREADING_INTF ODE_NO_BUILTIN_THREADING_IMPL)
    set(${option} ON)
endforeach()
add_subdirectory(${PROJECT_BINARY_DIR}/ode-source ode EXCLUDE_FROM_ALL)
# Emscripten calls its processor x86, for which ODE's profiling timer has assembly.
set_source_files_properties(${PROJECT_BINARY_DIR}/ode-source/ode/src/timer.cpp
    TARGET_DIRECTORY ODE PROPERTIES HEADER_FILE_ONLY ON)
target_compile_options(ODE PRIVATE -O2 -w -fno-exceptions -D__linux__ -DdNODEBUG)

include(${root}/cmake/flags.cmake)
include(${root}/cmake/embed.cmake)
set(site ${PROJECT_BINARY_DIR}/site)

# Only these are taken from the system's headers, whose C library is not ours.
find_path(CGLM_INCLUDE cglm/struct.h PATHS /usr/include /usr/local/include
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(STB_INCLUDE stb_image.h PATHS /usr/include /usr/local/include PATH_SUFFIXES stb
    NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(ZLIB_INCLUDE zlib.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(COPY ${CGLM_INCLUDE}/cglm ${STB_INCLUDE}/stb_image.h ${STB_INCLUDE}/stb_image_write.h
    ${ZLIB_INCLUDE}/zlib.h ${ZLIB_INCLUDE}/zconf.h DESTINATION borrowed)

find_program(GLAD glad REQUIRED)
add_custom_command(
    OUTPUT glad/src/gl.c glad/include/glad/gl.h
    COMMAND ${GLAD} --quiet --api gl:core=3.3 --extensions= --reproducible --out-path glad c --mx
    VERBATIM)
set(third_party ${PROJECT_BINARY_DIR}/glad/src/gl.c ${root}/third_party/stb_image.c)
set_source_files_properties(${third_party} PROPERTIES COMPILE_OPTIONS -w)
# There is one thread, and the linker takes thread-local storage only with more.
set_source_files_properties(${root}/third_party/stb_image.c ${root}/src/io/decode.c
    PROPERTIES COMPILE_DEFINITIONS "STBI_NO_THREAD_LOCALS;_Thread_local=")

islet_embed(embedded_shaders ${root}/shaders/*)
islet_embed(embedded_ui_files ${root}/shaders/ui/*)

set(folders base world terrain edit sim mesh io scene render platform/web ui viewer)
list(TRANSFORM folders REPLACE ".+" "${root}/src/\\0/*.c")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folders} ${PROJECT_SOURCE_DIR}/*.c)

# What a page has a twin of, or does without. docs/web.md pairs them.
list(FILTER sources EXCLUDE REGEX "_win32[.]c$")
foreach(start base/os/system_posix base/os/system_cgroup io/png[.] io/heightmap/geotiff
        io/heightmap/exr io/heightmap/archive io/image/webp
        io/save/zlib_codec ui/drawn/ viewer/clip viewer/report viewer/recent viewer/save_files viewer/controls/host
        viewer/controls/clip)
    list(FILTER sources EXCLUDE REGEX "/src/${start}[^/]*$")
endforeach()

add_executable(islet ${sources} ${third_party} embedded_shaders.c embedded_ui_files.c)
target_compile_definitions(islet PRIVATE ISLET_WEB)
target_link_libraries(islet PRIVATE ODE)
target_include_directories(islet PRIVATE ${root}/src/include ${root}/src)
target_include_directories(islet SYSTEM PRIVATE ${root}/third_party
    ${PROJECT_BINARY_DIR}/borrowed ${PROJECT_BINARY_DIR}/glad/include
    $<TARGET_PROPERTY:ODE,INTERFACE_INCLUDE_DIRECTORIES>)
# With a 32-bit long, __builtin_expect() changes the sign of a uint32_t.
target_compile_options(islet PRIVATE -O2 -msimd128 -mnontrapping-fptoint -mbulk-memory
    -Wno-sign-conversion)
target_link_options(islet PRIVATE -O2 --no-entry --js-library=${PROJECT_SOURCE_DIR}/imports.js
    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sEXPORTED_RUNTIME_METHODS=ccall,FS
    -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sTOTAL_STACK=4MB)
set_target_properties(islet PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${site} LINK_DEPENDS ${PROJECT_SOURCE_DIR}/imports.js)

file(MAKE_DIRECTORY ${site})
file(GLOB page CONFIGURE_DEPENDS page/*)
list(FILTER page EXCLUDE REGEX "\\.ts$")
foreach(file IN LISTS page)
    configure_file(${file} ${site}/ COPYONLY)
endforeach()
