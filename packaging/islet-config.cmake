# Defines islet::islet: the shared library, or the static one if ISLET_STATIC is true.
include(CMakeFindDependencyMacro)

set(_islet_kind shared)
if(ISLET_STATIC)
    set(_islet_kind static)
    find_dependency(Threads)
    find_dependency(PNG)
    find_dependency(ZLIB)
    find_dependency(TIFF 4.5)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/islet_${_islet_kind}.cmake")
if(NOT TARGET islet::islet)
    add_library(islet::islet INTERFACE IMPORTED)
    set_target_properties(islet::islet PROPERTIES INTERFACE_LINK_LIBRARIES islet::${_islet_kind})
endif()
unset(_islet_kind)
