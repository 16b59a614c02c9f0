add_executable(make-valley colours.c erosion.c land.c main.c)
target_link_libraries(make-valley PRIVATE islet_library)
