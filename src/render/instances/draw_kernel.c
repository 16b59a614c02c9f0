/* Draws instances a tile at a time. Where it is worth it, an outline is rasterised, which tells
 * each ray where it lands. Other rays leap all the way. */
#include "render/instances/draw.h"

#include "render/instances/faces.inl"
#include "render/instances/outline.inl"

/* Moves a tile to the part of a band's rectangle from `left` on. False if there is none. */
static bool place_tile(depth_tile *tile, pixel_rectangle bounds, int left) {
    tile->left = left;
    tile->top = bounds.top & -BLOCK_HEIGHT;
    tile->columns = min_int(divide_up(bounds.right - tile->left, BLOCK_WIDTH), TILE_COLUMNS);
    tile->rows = divide_up(bounds.bottom - tile->top, BLOCK_HEIGHT);
    return left < bounds.right;
}

/* With more rectangles than this, most would cover no pixel. */
static bool is_worth_outlining(const instance_sprite *sprite) {
    const model_level *outline = &sprite->instance->model->outline;
    pixel_rectangle bounds = sprite->bounds;
    return outline->range.count > 0 &&
           (int)outline->first[FACE_COUNT] <
               2 * (bounds.right - bounds.left) * (bounds.bottom - bounds.top);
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
#if defined(X86) && LANES == 16
    const __m512i all = (__m512i)value;
    const __m128i rows[] = {_mm512_castsi512_si128(all), _mm512_extracti32x4_epi32(all, 1),
                            _mm512_extracti32x4_epi32(all, 2), _mm512_extracti32x4_epi32(all, 3)};
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        _mm_mask_storeu_epi32((uint32_t *)first + i * stride,
                              (__mmask8)(lane_bits(mask) >> BLOCK_WIDTH * i), rows[i]);
#else
    block_row rows[BLOCK_HEIGHT];
    store_words(rows, (words)vselect_ints(mask, (ints)value, (ints)load_block(first, stride)));
#pragma GCC unroll 4
    for (int i = 0; i < BLOCK_HEIGHT; i++)
        memcpy((uint32_t *)first + i * stride, &rows[i], sizeof *rows);
#endif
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

/* One instance's rays in one band. */
typedef struct band_work {
    placed_instance instance;
    ray_sheet sheet;
    const raster_camera *camera;
    float lowest;
    bool is_outlined;
    const visibility_band *band;
} band_work;

/* The rays of an eye that is below `lowest` start where they come up through it. */
ALWAYS_INLINE floats start_times(const band_work *work, int y) {
    const raster_camera *camera = work->camera;
    if (work->lowest <= camera->eye.y)
        return splat(NEAREST_INSTANCE_DEPTH);
    return (work->lowest - camera->eye.y) /
           vmax(camera->corner.y + camera->down.y * block_rows(y), splat(1e-9f));
}

ALWAYS_INLINE void draw_block(const instance_set *set, const band_work *work, int x, int y,
                              floats nearness) {
    const uint32_t *pool = model_cache_words(&set->cache);
    const visibility_band *band = work->band;
    const int pixel = (y - band->top) * band->stride + x;
    floats behind = (floats)load_block(band->depths + pixel, band->stride);
    wide_vec3 eye = splat3(work->sheet.shared), direction = over_block(&work->sheet.other, x, y);
    voxel_hits hits;
    hits.mask = nearness * behind > 1;
    hits.time = 1 / vmax(nearness, splat(1 / FAR_AWAY));
    if (!any_lane(hits.mask))
        return;
    if (!work->is_outlined ||
        !hits_on_planes(&hits, pool, &work->instance, eye, direction, (ints)nearness & AXIS_MASK)) {
        model_rays rays;
        rays_into(&rays, &work->instance, eye, direction, start_times(work, y), behind);
        if (!any_lane(cast(pool, &work->instance, &rays)))
            return;
        hits_of_rays(&hits, &work->instance, &rays);
    }
    model_faces faces;
    find_faces(&faces, pool, &work->instance, &hits, work->camera->pixel_angle);
    store_block(band->depths + pixel, band->stride, hits.mask, (words)hits.time);
    put_faces(set, band, pixel, hits.mask, &faces);
}

/* It lists the blocks first, as a branch on each would be hard to predict. */
ALWAYS_INLINE void draw_tile(const instance_set *set, const band_work *work,
                             const depth_tile *tile) {
    int open[TILE_COLUMNS * TILE_ROWS], count = 0;
    for (int row = 0; row < tile->rows; row++)
        for (int column = 0; column < tile->columns; column++) {
            open[count] = row * TILE_COLUMNS + column;
            count += !work->is_outlined || any_lane(tile->nearness[column][row] > 0);
        }
    for (int i = 0; i < count; i++) {
        int row = open[i] / TILE_COLUMNS, column = open[i] % TILE_COLUMNS;
        draw_block(set, work, tile->left + column * BLOCK_WIDTH, tile->top + row * BLOCK_HEIGHT,
                   work->is_outlined ? tile->nearness[column][row]
                                     : splat(1 / NEAREST_INSTANCE_DEPTH));
    }
}

/* An outline is not clipped, by the eye's plane or the mirror's. */
static bool is_uncut(const instance_sprite *sprite, float lowest) {
    return sprite->least_depth > NEAREST_INSTANCE_DEPTH &&
           (float)sprite->instance->box.min.y > lowest;
}

/* Occlusion culling: a sprite's part of a band, less the columns at each end that are hidden. */
static pixel_rectangle open_part(const instance_sprite *sprite, const visibility_band *band) {
    const pixel_rectangle bounds = rectangle_in_rows(sprite->bounds, band->top, band->bottom);
    pixel_rectangle open = {bounds.right, bounds.top, bounds.left, bounds.bottom};
    for (int x = bounds.left; x < bounds.right; x += LANES) {
        floats farthest = splat(0);
        for (int y = bounds.top; y < bounds.bottom; y++)
            farthest =
                vmax(load_floats(band->depths + (y - band->top) * band->stride + x), farthest);
        uint32_t shows =
            lane_bits((farthest > sprite->least_depth) & (lane_numbers() < bounds.right - x));
        if (shows == 0)
            continue;
        open.left = min_int(open.left, x + lowest_bit(shows));
        open.right = x + highest_bit(shows) + 1;
    }
    return open;
}

void KERNEL(draw_instance)(const instance_set *set, const instance_sprite *sprite,
                           const raster_camera *camera, float lowest, const visibility_band *band) {
    const pixel_rectangle bounds = open_part(sprite, band);
    if (rectangle_is_empty(bounds))
        return;
    const placed_instance *instance = sprite->instance;
    const gradient rays = {instance_direction(instance, camera->corner),
                           instance_direction(instance, camera->across),
                           instance_direction(instance, camera->down)};
    const band_work work = {
        *instance, {instance_position(instance, camera->eye), rays},       camera,
        lowest,    is_worth_outlining(sprite) && is_uncut(sprite, lowest), band};
    depth_tile tile;
    assert(band->top % BLOCK_HEIGHT == 0);
    for (int left = bounds.left & -BLOCK_WIDTH; place_tile(&tile, bounds, left);
         left += TILE_COLUMNS * BLOCK_WIDTH) {
        if (work.is_outlined)
            draw_outline(&tile, model_cache_words(&set->cache), instance, &work.sheet, false);
        draw_tile(set, &work, &tile);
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

/* For a level's texels. A ray's time is how far its nearness has fallen from the greatest. */
static ray_sheet rays_from_light(const placed_instance *instance, const instance_shadows *map,
                                 int level) {
    const float width = (float)(1 << level), edge = -width * (CLIP_SIDE / 2.0f);
    const float lengths[3] = {width * map->texel, width * map->texel,
                              -1 / glms_vec3_norm(map->axes[2].scale)};
    vec3s steps[3];
    for (int i = 0; i < 3; i++)
        steps[i] = instance_direction(instance, glms_vec3_scale(map->basis[i], lengths[i]));
    vec3s corner = instance_position(instance, clip_position(map, VEC3(edge, edge, UINT16_MAX)));
    return (ray_sheet){steps[2], {corner, steps[0], steps[1]}};
}

ALWAYS_INLINE floats cast_from_light(const uint32_t *pool, const placed_instance *instance,
                                     const ray_sheet *sheet, int x, int y) {
    model_rays rays;
    rays_into(&rays, instance, over_block(&sheet->other, x, y), splat3(sheet->shared), splat(0),
              splat(UINT16_MAX));
    cast(pool, instance, &rays);
    return zero_unless(rays.is_hit, UINT16_MAX - rays.entered - rays.time);
}

void KERNEL(draw_instance_shadow)(const instance_set *set, const instance_sprite *sprite,
                                  const instance_shadows *map, int level, int top) {
    const uint32_t *pool = model_cache_words(&set->cache);
    const placed_instance own = *sprite->instance;
    const ray_sheet sheet = rays_from_light(&own, map, level);
    const bool is_outlined = is_worth_outlining(sprite);
    const pixel_rectangle bounds = rectangle_in_rows(sprite->bounds, top, top + BAND_ROWS);
    depth_tile tile;
    for (int left = bounds.left & -BLOCK_WIDTH; place_tile(&tile, bounds, left);
         left += TILE_COLUMNS * BLOCK_WIDTH) {
        if (is_outlined)
            draw_outline(&tile, pool, &own, &sheet, true);
        for (int row = 0; row < tile.rows; row++)
            for (int column = 0; column < tile.columns; column++) {
                int x = tile.left + column * BLOCK_WIDTH, y = tile.top + row * BLOCK_HEIGHT;
                floats nearness = is_outlined ? tile.nearness[column][row]
                                              : cast_from_light(pool, &own, &sheet, x, y);
                raise_texels(clip_row(map, level, y) + x,
                             to_ints(vmin(nearness, splat(UINT16_MAX))));
            }
    }
}
