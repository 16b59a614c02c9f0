# The toolchain of tools/windows: 64-bit Windows from Debian, with all libraries linked in.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)

# third_party/windows.sh builds them there. Debian has zlib ready made.
cmake_path(SET islet_prefix NORMALIZE ${CMAKE_CURRENT_LIST_DIR}/../build/windows-libraries)
set(CMAKE_FIND_ROOT_PATH ${islet_prefix} /usr/x86_64-w64-mingw32)
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(ENV{PKG_CONFIG_LIBDIR} ${islet_prefix}/lib/pkgconfig)
set(ZLIB_LIBRARY /usr/x86_64-w64-mingw32/lib/libz.a CACHE FILEPATH "")

set(CMAKE_C_FLAGS_INIT "-DCJSON_HIDE_SYMBOLS -DUTF8PROC_STATIC -DXML_STATIC")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-static -L\"${islet_prefix}/lib\"")
set(CMAKE_SHARED_LINKER_FLAGS_INIT "-static -L\"${islet_prefix}/lib\"")
