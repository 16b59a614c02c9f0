# The .deb and the tarball.
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_VERSION ${ISLET_VERSION})
set(CPACK_PACKAGE_CONTACT "The Islet contributors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY ${summary})
string(TOLOWER islet-${ISLET_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR} CPACK_PACKAGE_FILE_NAME)
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "One seed makes an island, the same on every machine. This package holds the
viewer and its command line, and the C library with its header.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# OpenGL is loaded at run time, and the CPU renderers work without it. islet.pc names the rest.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libegl1 libgl1 libgl1-mesa-dri zenity libexpat1-dev
    libminizip-dev libode-dev libopenexr-dev libpng-dev libtiff-dev libwebp-dev zlib1g-dev)
list(JOIN CPACK_DEBIAN_PACKAGE_RECOMMENDS ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
include(CPack)
