#include "io/decode.h"

#include "base/error.h"

#include <stb_image_wiring.h>

#include <limits.h>
#include <string.h>

/* stb_image's hooks take no context, so the allocator is lent to the thread for one call. */
static _Thread_local allocator *lent_memory;

void *islet_stb_resize(void *block, size_t size) {
    return memory_grow(lent_memory, block, size, 1);
}

void islet_stb_free(void *block) {
    memory_free(block);
}

bool decode_image(allocator *memory, const unsigned char *bytes, size_t size, image *picture,
                  islet_error *error) {
    if (size > INT_MAX)
        return fail(error, ISLET_ERROR_LIMIT, "an image file holds at most 2 GB");
    int width, height, channels;
    lent_memory = memory;
    unsigned char *rgba = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    lent_memory = NULL;
    if (!rgba && strcmp(stbi_failure_reason(), "outofmem") == 0)
        return fail_memory(error, "an image");
    if (!rgba)
        return fail(error, ISLET_ERROR_CORRUPT, "cannot decode the image: %s",
                    stbi_failure_reason());
    bool made = image_resize(picture, memory, width, height, error);
    for (size_t i = 0; made && i < image_area(picture); i++) {
        const unsigned char *in = rgba + 4 * i;
        picture->pixels[i] = (uint32_t)in[3] << 24 | (uint32_t)(in[0] << 16 | in[1] << 8 | in[2]);
    }
    memory_free(rgba);
    return made;
}
