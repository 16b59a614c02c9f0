/* Draws instances a tile at a time. Where it is worth it, an outline is rasterised first. That is
 * all of a shadow, and it starts each ray of the view at its voxel. Other rays leap all the way. */
#include "render/instances/draw.h"

#include "render/instances/cast.inl"
#include "render/instances/outline.inl"
#include "scene/frustum.h"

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

/* One instance's rays in one band. */
typedef struct band_work {
    placed_instance instance;
    ray_sheet sheet;
    const raster_camera *camera;
    float lowest;
    const visibility_band *band;
} band_work;

/* A block of a tile that may show the instance. */
typedef struct open_block {
    floats nearness, behind;
    int x, y;
} open_block;

ALWAYS_INLINE int pixel_in_band(const visibility_band *band, const open_block *block) {
    return (block->y - band->top) * band->stride + block->x;
}

/* Returns how many. */
static int list_blocks(open_block *blocks, const depth_tile *tile, bool is_outlined,
                       const visibility_band *band) {
    int count = 0;
    for (int row = 0; row < tile->rows; row++)
        for (int column = 0; column < tile->columns; column++) {
            open_block *block = &blocks[count];
            block->x = tile->left + column * BLOCK_WIDTH;
            block->y = tile->top + row * BLOCK_HEIGHT;
            floats nearness =
                is_outlined ? tile->nearness[column][row] : splat(1 / NEAREST_INSTANCE_DEPTH);
            floats behind =
                (floats)load_block(band->depths + pixel_in_band(band, block), band->stride);
            block->nearness = nearness;
            block->behind = behind;
            count += any_lane(nearness * behind > 1);
        }
    return count;
}

/* The rays of an eye that is below `lowest` start no sooner than they come up through it. */
ALWAYS_INLINE floats start_times(const band_work *work, const open_block *block) {
    const float overshoot = 1 + 4e-6f; /* into the voxel, whatever the rounding */
    const raster_camera *camera = work->camera;
    floats times = overshoot / vmax(block->nearness, splat(0.5f / FAR_AWAY));
    if (work->lowest <= camera->eye.y)
        return times;
    floats rise = vmax(camera->corner.y + camera->down.y * block_rows(block->y), splat(1e-9f));
    return vmax((work->lowest - camera->eye.y) / rise, times);
}

ALWAYS_INLINE void draw_block(const instance_set *set, const band_work *work,
                              const open_block *block) {
    const uint32_t *pool = model_cache_words(&set->cache);
    const visibility_band *band = work->band;
    model_rays rays;
    rays_into(&rays, &work->instance, splat3(work->sheet.shared),
              over_block(&work->sheet.other, block->x, block->y), start_times(work, block),
              block->behind);
    if (!any_lane(cast(pool, &work->instance, &rays)))
        return;
    model_faces faces;
    find_faces(&faces, pool, &work->instance, &rays, work->camera->pixel_angle);
    int pixel = pixel_in_band(band, block);
    store_block(band->depths + pixel, band->stride, rays.is_hit, (words)time_of_hits(&rays));
    put_faces(set, band, pixel, rays.is_hit, &faces);
}

static bool is_wholly_ahead(const placed_instance *instance, const raster_camera *camera) {
    vec3s backward = glms_vec3_negate(camera->forward);
    return region_reach(instance->box, camera->eye, backward) < -NEAREST_INSTANCE_DEPTH;
}

void KERNEL(draw_instance)(const instance_set *set, const instance_sprite *sprite,
                           const raster_camera *camera, float lowest, const visibility_band *band) {
    const placed_instance *instance = sprite->instance;
    const band_work work = {*instance,
                            {instance_position(instance, camera->eye),
                             {instance_direction(instance, camera->corner),
                              instance_direction(instance, camera->across),
                              instance_direction(instance, camera->down)}},
                            camera,
                            lowest,
                            band};
    const bool is_outlined = is_worth_outlining(sprite) && is_wholly_ahead(instance, camera);
    const pixel_rectangle bounds = rectangle_in_rows(sprite->bounds, band->top, band->bottom);
    depth_tile tile;
    open_block blocks[TILE_COLUMNS * TILE_ROWS];
    assert(band->top % BLOCK_HEIGHT == 0);
    for (int left = bounds.left & -BLOCK_WIDTH; place_tile(&tile, bounds, left);
         left += TILE_COLUMNS * BLOCK_WIDTH) {
        if (is_outlined)
            draw_outline(&tile, model_cache_words(&set->cache), instance, &work.sheet, false);
        int count = list_blocks(blocks, &tile, is_outlined, band);
        for (int i = 0; i < count; i++)
            draw_block(set, &work, &blocks[i]);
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

/* The rays of a level's texels. A ray's time is how far its nearness has fallen from the greatest.
 */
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
    return zero_unless(rays.is_hit, UINT16_MAX - time_of_hits(&rays));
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
