# Writes the table that src/base/embedded.h declares.
# cmake -DOUTPUT=embedded.c "-DFILES=a;b" -P embed.cmake
set(source "#include \"base/embedded.h\"\n")
set(number 0)
foreach(path IN LISTS FILES)
    cmake_path(GET path FILENAME name)
    file(READ "${path}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND source "static const unsigned char file_${number}[] = {${bytes}0};\n")
    string(APPEND table "    {\"${name}\", file_${number}, sizeof file_${number} - 1},\n")
    math(EXPR number "${number} + 1")
endforeach()
file(WRITE "${OUTPUT}.tmp" "${source}const embedded_file embedded_files[] = {\n${table}    {0},\n};\n")
file(RENAME "${OUTPUT}.tmp" "${OUTPUT}")
