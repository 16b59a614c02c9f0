# libislet as its users get it: shared and static, with no symbols but those of islet.h.
add_library(islet_shared SHARED ${islet_objects})
# The soname moves when the ABI breaks, whatever the version. The file is named for the soname
# alone, so that it can never replace one that an older soname links to.
set_target_properties(islet_shared PROPERTIES SOVERSION 2)

# An archive hides nothing, so its objects are joined into one and the hidden names made local.
# Apple's linker does that unasked.
set(joined ${PROJECT_BINARY_DIR}/islet_joined$<CONFIG>.o)
if(WIN32)
    # Its objects have no hidden symbols, so both libraries go by the functions in the headers.
    file(GLOB headers CONFIGURE_DEPENDS src/include/islet/*.h)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
    foreach(header IN LISTS headers)
        file(STRINGS ${header} lines REGEX "^[a-z]")
        list(FILTER lines EXCLUDE REGEX "^(typedef|static)")
        string(REGEX MATCHALL "islet_[a-z0-9_]+\\(" functions "${lines}")
        string(REGEX REPLACE "\\(;?" "\n" functions "${functions}")
        string(APPEND exported "${functions}")
    endforeach()
    file(CONFIGURE OUTPUT islet.def CONTENT "LIBRARY libislet.dll\nEXPORTS\n${exported}")
    target_sources(islet_shared PRIVATE ${PROJECT_BINARY_DIR}/islet.def)
    set(localise COMMAND ${CMAKE_OBJCOPY} --wildcard -G islet_* -G .refptr.* ${joined})
elseif(NOT APPLE)
    set(localise COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined})
endif()
add_custom_command(
    OUTPUT ${joined}
    COMMAND ${CMAKE_LINKER} -r -o ${joined} ${islet_objects}
    ${localise}
    DEPENDS ${islet_object_targets} ${islet_objects}
    COMMENT "Joining the static library's objects"
    COMMAND_EXPAND_LISTS VERBATIM)
add_library(islet_static STATIC ${joined})

foreach(kind shared static)
    add_library(islet::${kind} ALIAS islet_${kind})
    set_target_properties(islet_${kind} PROPERTIES
        OUTPUT_NAME islet EXPORT_NAME ${kind} LINKER_LANGUAGE C EXCLUDE_FROM_ALL $<NOT:$<BOOL:${ISLET_INSTALL}>>)
    target_include_directories(islet_${kind} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/include>)
    target_link_libraries(islet_${kind} PRIVATE ${islet_dependencies})
endforeach()

if(ISLET_STATIC OR (NOT DEFINED ISLET_STATIC AND NOT BUILD_SHARED_LIBS))
    add_library(islet::islet ALIAS islet_static)
else()
    add_library(islet::islet ALIAS islet_shared)
endif()
