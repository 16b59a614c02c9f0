# Compiles files into the tables that src/base/embedded.h declares.

# Adds the rule for TABLE.c, which holds the files that match the patterns after it.
function(islet_embed table)
    file(GLOB files LIST_DIRECTORIES false CONFIGURE_DEPENDS ${ARGN})
    add_custom_command(
        OUTPUT ${table}.c
        COMMAND ${CMAKE_COMMAND} -DTABLE=${table} "-DFILES=${files}" -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
        COMMENT "Writing ${table}.c"
        VERBATIM)
endfunction()

# That rule runs this file as a script.
if(CMAKE_SCRIPT_MODE_FILE)
    set(source "#include \"base/embedded.h\"\n")
    set(number 0)
    foreach(path IN LISTS FILES)
        cmake_path(GET path FILENAME name)
        file(READ "${path}" hex HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
        string(APPEND source "static const unsigned char file_${number}[] = {${bytes}0};\n")
        string(APPEND rows "    {\"${name}\", file_${number}, sizeof file_${number} - 1},\n")
        math(EXPR number "${number} + 1")
    endforeach()
    file(WRITE ${TABLE}.tmp "${source}const embedded_file ${TABLE}[] = {\n${rows}    {0},\n};\n")
    file(RENAME ${TABLE}.tmp ${TABLE}.c)
endif()
