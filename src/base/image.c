#include "base/image.h"

#include "base/error.h"

bool image_resize(image *picture, allocator *memory, int width, int height, islet_error *error) {
    uint32_t *pixels =
        memory_grow(memory, picture->pixels, (size_t)width * (size_t)height, sizeof *pixels);
    if (!pixels)
        return fail(error, ISLET_ERROR_MEMORY, "not enough memory for a %dx%d picture", width,
                    height);
    *picture = (image){width, height, pixels};
    return true;
}

void image_free(image *picture) {
    memory_free(picture->pixels);
    *picture = (image){0};
}
