/* The only image here is the embedded font, so none of io/decode.c's defences is needed. */
#include "io/decode.h"

#include "base/error.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_THREAD_LOCALS
#include <stb_image.h>

bool decode_image(allocator *memory, const unsigned char *bytes, size_t size, image *picture,
                  islet_error *error) {
    int width, height;
    stbi_uc *grey = stbi_load_from_memory(bytes, (int)size, &width, &height, NULL, 1);
    bool made =
        grey ? image_resize(picture, memory, width, height, error) : fail_memory(error, "the font");
    for (int i = 0; made && i < width * height; i++)
        picture->pixels[i] = 0xff000000 | grey[i] * 0x010101U;
    stbi_image_free(grey);
    return made;
}
