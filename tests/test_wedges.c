/* Voxel Space's wedges cover the screen, at any pitch, field of view and size. */
#include "support/support.h"

#include "render/voxelspace/wedges.h"

#include <string.h>

static void check_cover(const islet_camera *camera, int width, int height) {
    static wedge_layout layout;
    static uint8_t owners[ISLET_MAX_RESOLUTION];
    pinhole view = pinhole_for(camera, width, height);
    raster_camera pixels = raster_camera_for(&view, width, height);
    lay_out_wedges(&layout, &pixels, 32);
    assert_true(layout.count < MAX_WEDGES);
    for (int y = 0; y < height; y += 1 + height / 300) {
        memset(owners, 0, width);
        for (const wedge *slice = layout.wedges; slice < layout.wedges + layout.count; slice++) {
            int left, right;
            for (wedge_row(&layout, slice, y, &left, &right); left < right; left++)
                owners[left]++;
        }
        for (int x = 0; x < width; x++)
            assert_int_equal(owners[x], 1);
    }
}

static void every_pixel_is_in_exactly_one_wedge(void **state) {
    static const float pitches[] = {0, 1e-7f, -1e-4f, PI / 2, -PI / 2, PI / 2 - PI / 8};
    uint64_t chance = 1;
    for (int i = 0; i < 400; i++) {
        float pitch =
            i % 3 ? random_float(&chance, -PI / 2, PI / 2) : pitches[i / 3 % COUNT_OF(pitches)];
        islet_camera camera =
            camera_at((orbit_pose){.yaw = (float)i, .pitch = pitch, .distance = 10},
                      i % 2 ? 45 : random_float(&chance, 1, 170));
        int width = random_int(&chance, 1, i % 5 ? 300 : 4),
            height = random_int(&chance, 1, i % 7 ? 300 : 4);
        check_cover(&camera, i % 41 ? width : ISLET_MAX_RESOLUTION,
                    i % 82 ? height : ISLET_MAX_RESOLUTION);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pixel_is_in_exactly_one_wedge)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
