/* A vector of rays is a block of pixels, four wide, since neighbours take much the same steps. */
#include "render/instances/draw.h"

#include "render/instances/cast.inl"

enum { BLOCK_WIDTH = 4, BLOCK_HEIGHT = LANES / BLOCK_WIDTH };

/* Blocks keep to a grid, so none leaves its band. */
#define FOR_EACH_BLOCK(x, y, bounds)                                                   \
    for (int y = (bounds).top & -BLOCK_HEIGHT; y < (bounds).bottom; y += BLOCK_HEIGHT) \
        for (int x = (bounds).left & -BLOCK_WIDTH; x < (bounds).right; x += BLOCK_WIDTH)

ALWAYS_INLINE ints columns_from(int x) {
    return lane_numbers() % BLOCK_WIDTH + x;
}

ALWAYS_INLINE ints rows_from(int y) {
    return lane_numbers() / BLOCK_WIDTH + y;
}

ALWAYS_INLINE ints block_within(pixel_rectangle bounds, int x, int y) {
    return (columns_from(x) >= bounds.left) & (columns_from(x) < bounds.right) &
           (rows_from(y) >= bounds.top) & (rows_from(y) < bounds.bottom);
}

/* first + across * x + down * y, for each pixel of a block. */
ALWAYS_INLINE wide_vec3 over_block(vec3s first, vec3s across, vec3s down, int x, int y) {
    return muladd3(muladd3(splat3(first), splat3(down), to_floats(rows_from(y))), splat3(across),
                   to_floats(columns_from(x)));
}

/* ---- The view ---- */

typedef uint32_t block_row __attribute__((vector_size(4 * BLOCK_WIDTH)));

ALWAYS_INLINE words load_block(const void *first, int stride) {
    block_row rows[BLOCK_HEIGHT];
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        memcpy(&rows[i], (const uint32_t *)first + i * stride, sizeof *rows);
#if defined(X86) && LANES == 16
    return (words)_mm512_inserti32x8(
        _mm512_castsi256_si512(_mm256_setr_m128i((__m128i)rows[0], (__m128i)rows[1])),
        _mm256_setr_m128i((__m128i)rows[2], (__m128i)rows[3]), 1);
#elif defined(X86) && LANES == 8
    return (words)_mm256_setr_m128i((__m128i)rows[0], (__m128i)rows[1]);
#else
    return load_words(rows);
#endif
}

ALWAYS_INLINE void store_block(void *first, int stride, ints mask, words value) {
    block_row rows[BLOCK_HEIGHT];
    store_words(rows, (words)vselect_ints(mask, (ints)value, (ints)load_block(first, stride)));
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        memcpy((uint32_t *)first + i * stride, &rows[i], sizeof *rows);
}

ALWAYS_INLINE void put_faces(const instance_set *set, const visibility_band *band, int pixel,
                             ints mask, const model_faces *faces) {
    words shape = (words)to_ints(faces->ao * 255 + 0.5f) << SHAPE_OCCLUSION;
    for (int i = 0; i < 3; i++)
        shape |= (words)(to_ints(faces->normal.axis[i] * NORMAL_SCALE + 256.5f) & 255) << 8 * i;
    store_block(band->shapes + pixel, band->stride, mask, shape);
    store_block(band->paints + pixel, band->stride, mask,
                faces->colour | faces->grain << PAINT_GRAIN | PAINT_IS_COLOUR | PAINT_IS_INSTANCE |
                    ((words)(faces->finish != 0) & PAINT_HAS_FINISH));
    if (set->has_finishes)
        store_block(band->finishes + pixel, band->stride, mask, faces->finish);
}

static void draw_sprite(const instance_set *set, instance_sprite sprite,
                        const raster_camera *camera, float lowest, const visibility_band *band) {
    const uint32_t *pool = model_cache_words(&set->cache);
    const placed_instance own = *sprite.instance, *instance = &own; /* no store aliases it */
    const vec3s eye = instance_position(instance, camera->eye),
                corner = instance_direction(instance, camera->corner),
                across = instance_direction(instance, camera->across),
                down = instance_direction(instance, camera->down);
    FOR_EACH_BLOCK(x, y, sprite.bounds) {
        int pixel = (y - band->top) * band->stride + x;
        floats behind = zero_unless(block_within(sprite.bounds, x, y),
                                    (floats)load_block(band->depths + pixel, band->stride));
        floats from = splat(NEAREST_INSTANCE_DEPTH);
        if (lowest > camera->eye.y)
            from = (lowest - camera->eye.y) /
                   vmax(camera->corner.y + camera->down.y * to_floats(rows_from(y)), splat(1e-9f));
        model_rays rays =
            rays_into(instance, splat3(eye), over_block(corner, across, down, x, y), from, behind);
        if (!any_lane(cast(pool, instance, &rays)))
            continue;
        floats depth = rays.entered + rays.time;
        model_faces faces = faces_hit(pool, instance, &rays, depth * camera->pixel_angle);
        store_block(band->depths + pixel, band->stride, rays.is_hit, (words)depth);
        put_faces(set, band, pixel, rays.is_hit, &faces);
    }
}

void KERNEL(draw_instances)(const instance_set *set, const instance_sprites *sprites,
                            const raster_camera *camera, float lowest,
                            const visibility_band *band) {
    assert(band->top % BLOCK_HEIGHT == 0);
    for (size_t i = 0; i < sprites->count; i++) {
        instance_sprite part = sprite_in_rows(sprites->items[i], band->top, band->bottom);
        if (!rectangle_is_empty(part.bounds))
            draw_sprite(set, part, camera, lowest, band);
    }
}

/* ---- Shadows ---- */

typedef uint16_t block_texels __attribute__((vector_size(2 * LANES)));

/* Keeps the greater of each pair. */
ALWAYS_INLINE void raise_texels(uint16_t *first, ints nearness) {
    uint64_t rows[BLOCK_HEIGHT];
    block_texels old, raised = __builtin_convertvector(nearness, block_texels);
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        memcpy(&rows[i], first + i * CLIP_SIDE, sizeof *rows);
    memcpy(&old, rows, sizeof old);
    raised ^= (raised ^ old) & (block_texels)(old > raised);
    memcpy(rows, &raised, sizeof rows);
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        memcpy(first + i * CLIP_SIDE, &rows[i], sizeof *rows);
}

/* A ray's time is how far its nearness has fallen from the greatest. */
void KERNEL(draw_instance_shadow)(const instance_set *set, const instance_sprite *sprite,
                                  const instance_shadows *map, int level) {
    const uint32_t *pool = model_cache_words(&set->cache);
    const placed_instance own = *sprite->instance, *instance = &own;
    const pixel_rectangle bounds = sprite->bounds;
    const float width = (float)(1 << level);
    const float first[3] = {-width * (CLIP_SIDE / 2.0f), -width * (CLIP_SIDE / 2.0f), UINT16_MAX};
    vec3s corner = {0}, steps[3];
    for (int i = 0; i < 3; i++) {
        map_axis axis = map->axes[i];
        steps[i] =
            instance_direction(instance, glms_vec3_divs(axis.scale, glms_vec3_norm2(axis.scale)));
        corner = vec3_muladd(corner, steps[i], first[i] - map_axis_at(axis, instance->origin));
    }
    const vec3s across = glms_vec3_scale(steps[0], width), down = glms_vec3_scale(steps[1], width);
    FOR_EACH_BLOCK(x, y, bounds) {
        model_rays rays = rays_into(instance, over_block(corner, across, down, x, y),
                                    splat3(glms_vec3_negate(steps[2])), splat(0),
                                    zero_unless(block_within(bounds, x, y), splat(UINT16_MAX - 1)));
        if (any_lane(cast(pool, instance, &rays)))
            raise_texels(clip_row(map, level, y) + x,
                         to_ints(zero_unless(rays.is_hit, UINT16_MAX - rays.entered - rays.time)));
    }
}
