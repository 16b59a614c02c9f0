/* Each effect is bounded by boxes in the world, and a box marks the tiles of its rectangle on the
 * screen. That errs only toward marking too many. */
#include "render/cpu/effect_tiles.h"

#include "render/cpu/sprites.h"
#include "scene/frustum.h"

#include <string.h>

typedef struct marking {
    effect_tiles *tiles;
    const raster_camera *camera;
    int rows;
} marking;

/* Coarse samples of the sea serve a few pixels beyond their own, so a rectangle has a margin. */
static void mark_pixels(const marking *work, pixel_rectangle pixels, int margin, unsigned flag) {
    if (pixels.right == 0 && pixels.bottom == 0) /* out of view */
        return;
    int first = max_int(pixels.left - margin, 0) / EFFECT_TILE_WIDTH,
        last = min_int((pixels.right + margin) / EFFECT_TILE_WIDTH, work->tiles->stride - 1);
    for (int row = max_int(pixels.top - margin, 0) / BAND_ROWS;
         row <= min_int((pixels.bottom + margin) / BAND_ROWS, work->rows - 1); row++)
        for (int column = first; column <= last; column++)
            work->tiles->flags[row * work->tiles->stride + column] |= (uint8_t)flag;
}

static void mark_box(const marking *work, vec3s low, vec3s high, unsigned flag) {
    vec3s half = glms_vec3_scale(glms_vec3_sub(high, low), 0.5f);
    if (glms_vec3_min(half) >= 0)
        mark_pixels(work, box_on_screen(work->camera, glms_vec3_add(low, half), half), 4, flag);
}

static void mark_lamps(const marking *work, const lamp_volume *volume) {
    for (size_t i = 0; i < volume->listed.count; i++) {
        region lit = volume->chunks[volume->listed.items[i]].reach;
        if (!region_is_empty(lit))
            mark_box(work, glms_vec3_subs(cell_to_vec3(lit.min), 2),
                     glms_vec3_adds(cell_to_vec3(lit.max), 2), TILE_LAMPS);
    }
}

/* Bounds the points between two heights that some texels of the map shade. */
static void shadow_between(const cloud_map *map, region texels, float bottom, float top, vec3s *low,
                           vec3s *high) {
    low->y = bottom;
    high->y = top;
    for (int i = 0; i < 2; i++) {
        map_axis axis = map->axes[i];
        float one = axis.offset + axis.scale.y * bottom, other = axis.offset + axis.scale.y * top;
        low->raw[2 * i] =
            ((float)texels.min.axis[2 * i] - 1 - max_float(one, other)) / axis.scale.raw[2 * i];
        high->raw[2 * i] =
            ((float)texels.max.axis[2 * i] - min_float(one, other)) / axis.scale.raw[2 * i];
    }
}

/* A shadow slants through the world, so it is taken in slices. */
static void mark_clouds(const marking *work, const frame_data *current) {
    enum { SLICES = 6 };
    const cloud_map *map = &current->cloud_shadows;
    region land = frame_land(current);
    vec3s least = cell_to_vec3(land.min), most = cell_to_vec3(land.max), low, high;
    for (int i = 0; i < map->shadow_count; i++) {
        float sea = max_float(current->light.sea_height, 0);
        shadow_between(map, map->shadows[i], sea, sea, &low, &high);
        mark_box(work, low, high, TILE_SEA_CLOUDS);
        for (int n = 0; map->shades_land && n < SLICES; n++) {
            shadow_between(map, map->shadows[i], mix(least.y, most.y, (float)n / SLICES),
                           mix(least.y, most.y, (float)(n + 1) / SLICES), &low, &high);
            mark_box(work, glms_vec3_maxv(low, least), glms_vec3_minv(high, most),
                     TILE_LAND_CLOUDS);
        }
    }
}

/* One beam of light round all of them, from the nearest down to the lowest land. */
static void mark_instance_shadows(const marking *work, const frame_data *current) {
    const instance_shadows *map = &current->instance_shadows;
    vec3s corners[8], toward = map->basis[2];
    for (int n = 0; n < 4; n++) {
        vec3s place =
            VEC3(n & 1 ? map->high.x : map->low.x, n & 2 ? map->high.y : map->low.y, UINT16_MAX);
        corners[n] = clip_position(map, place);
        float fall = corners[n].y - (float)frame_land(current).min.y;
        corners[n + 4] = vec3_muladd(corners[n], toward, -fall / toward.y);
    }
    mark_pixels(work, corners_on_screen(work->camera, corners), 4, TILE_INSTANCE_SHADOWS);
}

/* Each run of land in the mirror's picture, which is upside down. Waves move it a little. */
static void mark_mirror(const marking *work, const sea_mirror *mirror) {
    const float WAVE_ANGLE = 0.035f;
    const raster_camera *camera = work->camera, *small = &mirror->camera;
    float scale = small->pixel_angle / camera->pixel_angle;
    int margin = (int)(WAVE_ANGLE / camera->pixel_angle + 2 * scale);
    for (int y = 0; y < small->height; y++) {
        const uint32_t *row = mirror->pixels + y * small->width;
        int top = (int)((float)camera->height / 2 + ((float)small->height / 2 - (float)y) * scale);
        int first = 0, end = small->width;
        while (first < end && row[first] == 0)
            first++;
        while (end > first && row[end - 1] == 0)
            end--;
        float middle = (float)camera->width / 2 - (float)small->width / 2 * scale;
        if (first < end)
            mark_pixels(work,
                        (pixel_rectangle){(int)(middle + (float)first * scale), top,
                                          (int)(middle + (float)end * scale) + 1, top + 1},
                        margin, TILE_MIRROR);
    }
}

bool effect_tiles_mark(effect_tiles *tiles, const frame_data *current, const raster_camera *camera,
                       const sea_mirror *mirror) {
    marking work = {tiles, camera, camera->height / BAND_ROWS + 2};
    tiles->stride = camera->width / EFFECT_TILE_WIDTH + 3;
    size_t count = (size_t)work.rows * (size_t)tiles->stride;
    if (!RESERVE(&current->scene->world->engine->memory, tiles->flags, count))
        return false;
    memset(tiles->flags, current->frame.wrap ? TILE_ALL : 0, count);
    if (current->frame.wrap)
        return true;
    if (current->scene->lamps && current->light.lamp_level > 0)
        mark_lamps(&work, current->scene->lamps);
    if (current->cloud_shadows.is_used)
        mark_clouds(&work, current);
    if (current->instance_shadows.is_used)
        mark_instance_shadows(&work, current);
    if (mirror->pixels)
        mark_mirror(&work, mirror);
    return true;
}
