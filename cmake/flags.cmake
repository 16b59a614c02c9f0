# How Islet is compiled. All of it ends with the folder that includes this file.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
if(CMAKE_C_FLAGS MATCHES "-fsanitize")
    add_compile_definitions(ISLET_SANITIZED)
endif()
if(WIN32)
    add_compile_definitions(_POSIX_THREAD_SAFE_FUNCTIONS WIN32_LEAN_AND_MEAN)
    # As on Linux. It is also the default for threads.
    add_link_options(LINKER:--stack,8388608)
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    if(PROJECT_IS_TOP_LEVEL)
        set(CMAKE_BUILD_TYPE Release)
    else()
        string(APPEND CMAKE_C_FLAGS " ${CMAKE_C_FLAGS_RELEASE}")
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
    add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes
        -Wvla -Wformat=2 $<$<BOOL:${ISLET_WERROR}>:-Werror>)
    # MinGW's isnan() and its kin have a branch for floats, which gcc warns of for any double.
    add_compile_options($<$<PLATFORM_ID:Windows>:-Wno-float-conversion>)
else()
    # What a parent may choose for its own code, and ours cannot take.
    set(CMAKE_UNITY_BUILD OFF)
    add_compile_options(-w -fno-fast-math)
endif()

# A fused multiply-add rounds differently, and a seed must give one world everywhere.
add_compile_options(-ffp-contract=off -fno-math-errno)

# Objects that go into every form of the library, and so are compiled once.
function(islet_add_objects name)
    add_library(${name} OBJECT ${ARGN})
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden INTERPROCEDURAL_OPTIMIZATION OFF)
    # The static library's partial link needs machine code.
    target_compile_options(${name} PRIVATE -fno-lto
        $<$<NOT:$<PLATFORM_ID:Darwin,Windows>>:-fno-semantic-interposition>)
endfunction()
