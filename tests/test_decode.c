/* The checks that stand between an image file and stb_image, which reads no checksums. */
#include "support/support.h"

#include "base/engine.h"
#include "io/decode.h"
#include "io/png.h"

#include <string.h>

#define PATH "test_decode.png"

static uint8_t *find_tag(uint8_t *bytes, size_t size, const char tag[4]) {
    for (size_t at = 0; at + 4 <= size; at++)
        if (memcmp(bytes + at, tag, 4) == 0)
            return bytes + at;
    return NULL;
}

static void a_png_fails_on_damaged_pixels_but_not_on_damaged_extras(void **state) {
    allocator *memory = &((islet_engine *)*state)->memory;
    image picture = {0};
    assert_true(image_resize(&picture, memory, 2, 1, NULL));
    picture.pixels[0] = 0xff102030;
    picture.pixels[1] = 0xffc0b0a0;
    uint8_t *bytes;
    size_t size;
    assert_true(png_save(&picture, PATH, NULL));
    assert_true(file_read(memory, PATH, SIZE_MAX, &bytes, &size, NULL));
    remove(PATH);

    uint8_t *extra = find_tag(bytes, size, "sRGB"), *pixels = find_tag(bytes, size, "IDAT");
    assert_true(extra && pixels);
    bytes[extra - bytes + 4] ^= 1;
    picture.pixels[1] = 0;
    assert_true(decode_image(memory, bytes, size, &picture, NULL));
    assert_int_equal(picture.pixels[1], 0xffc0b0a0);

    enum { IEND_BYTES = 12 };
    for (size_t at = (size_t)(pixels - bytes) + 4; at < size - IEND_BYTES; at++) {
        islet_error error;
        bytes[at] ^= 1;
        assert_false(decode_image(memory, bytes, size, &picture, &error));
        assert_ok(strstr(error.message, "the PNG chunk at byte"), error);
        bytes[at] ^= 1;
    }
    memory_free(bytes);
    memory_free(picture.pixels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_png_fails_on_damaged_pixels_but_not_on_damaged_extras),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
