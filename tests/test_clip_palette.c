/* A GIF's palette and dither: how near they come to a picture, and that they cannot flicker. */
#include "support/support.h"

#include "viewer/clip_palette.h"

enum { SIDE = 256, BLOCK = 8 };

static uint32_t pixels[SIDE * SIDE], colours[CLIP_COLOURS];

static clip_palette *palette_of_pixels(islet_engine *engine) {
    clip_palette *made = clip_palette_create(&engine->memory);
    clip_palette_sample(made, &(image){SIDE, SIDE, pixels});
    clip_palette_choose(made, colours);
    return made;
}

static uint32_t dithered(clip_palette *chosen, uint32_t colour, int at) {
    uint8_t index = clip_palette_dither(chosen, colour, at % SIDE, at / SIDE);
    assert_true(index < CLIP_COLOURS);
    return colours[index];
}

/* Of one channel, in the mean of a block: what the eye sees from a little way off. */
static double block_error(clip_palette *chosen, int left, int top, int shift) {
    int sum = 0;
    for (int i = 0; i < BLOCK * BLOCK; i++) {
        int at = (top + i / BLOCK) * SIDE + left + i % BLOCK;
        sum += (int)(dithered(chosen, pixels[at], at) >> shift & 255) -
               (int)(pixels[at] >> shift & 255);
    }
    return fabs((double)sum / (BLOCK * BLOCK));
}

/* Its 255 colours are some 16 levels apart, so with no dither a block would be out by about 3. */
static void a_smooth_picture_has_no_bands(void **state) {
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        pixels[i] = 0xff000080 | i % SIDE << 16 | i / SIDE << 8;
    clip_palette *chosen = palette_of_pixels(*state);
    double sum = 0;
    int count = 0;
    for (int top = 16; top < SIDE - 16; top += BLOCK)
        for (int left = 16; left < SIDE - 16; left += BLOCK, count += 2)
            sum += block_error(chosen, left, top, 16) + block_error(chosen, left, top, 8);
    assert_between(sum / count, 0, 1.2);
    memory_free(chosen);
}

static void a_few_distinct_colours_are_kept_exactly(void **state) {
    uint64_t chance = 3;
    for (int i = 0; i < SIDE * SIDE; i++) {
        pixels[i] = 0xff;
        for (int channel = 0; channel < 3; channel++)
            pixels[i] = pixels[i] << 8 | (uint32_t)(51 * random_int(&chance, 0, 5));
    }
    clip_palette *chosen = palette_of_pixels(*state);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_int_equal(dithered(chosen, pixels[i], i), pixels[i]);
    memory_free(chosen);
}

static void a_pixel_depends_on_nothing_that_came_before(void **state) {
    uint64_t chance = 4;
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = 0xff000000 | ((uint32_t)random_int(&chance, 0, 0xffffff) & 0x3f7f3f);
    clip_palette *forward = palette_of_pixels(*state), *backward = palette_of_pixels(*state);
    static uint32_t first[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        first[i] = dithered(forward, pixels[i], i);
    for (int i = SIDE * SIDE; i-- > 0;)
        assert_int_equal(dithered(backward, pixels[i], i), first[i]);
    memory_free(forward);
    memory_free(backward);
}

static void a_picture_that_is_all_clear_still_gives_a_colour(void **state) {
    memset(pixels, 0, sizeof pixels);
    clip_palette *chosen = palette_of_pixels(*state);
    assert_int_equal(dithered(chosen, 0xffffffff, 0), 0xff000000);
    memory_free(chosen);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_picture_has_no_bands),
        cmocka_unit_test(a_few_distinct_colours_are_kept_exactly),
        cmocka_unit_test(a_pixel_depends_on_nothing_that_came_before),
        cmocka_unit_test(a_picture_that_is_all_clear_still_gives_a_colour),
    };
    return cmocka_run_group_tests(tests, engine_open, engine_close);
}
