/* A cloud's shadow is a soft rectangle for each puff, on a map of the sea's plane. The boxes' map
 * is an ordinary shadow map, fitted round them and filled by the slab test. */
#include "scene/moving_shadows.h"

#include "base/simd.h"
#include "scene/frustum.h"
#include "scene/tiling.h"

/* How far a box goes from its centre, along an axis. */
static float extent(vec3s direction, const scene_box *box) {
    return glms_vec3_dot(glms_vec3_abs(direction), glms_vec3_abs(box->half_size));
}

/* ---- Clouds ---- */

static const float PENUMBRA = 2.2f; /* in texels, either way from an edge */

static float soft_edge(int texel, float middle, float half) {
    return smoothstep(half + PENUMBRA, half - PENUMBRA, fabsf((float)texel - middle));
}

/* Returns the texels that it touched, along X and Z. */
static region draw_puff(cloud_map *map, const scene_box *puff, float opacity) {
    float middle[2], half[2], across[MOVING_MAP_SIDE];
    region box = {.max.y = 1};
    for (int i = 0; i < 2; i++) {
        middle[i] = map_axis_at(map->axes[i], puff->centre);
        half[i] = extent(map->axes[i].scale, puff);
        box.min.axis[2 * i] = (int)clamp(middle[i] - half[i] - PENUMBRA, 1, MOVING_MAP_SIDE - 1);
        box.max.axis[2 * i] =
            (int)clamp(middle[i] + half[i] + PENUMBRA + 1, 1, MOVING_MAP_SIDE - 1);
    }
    opacity *= 255 * min_float(half[0] * half[1], 1);
    for (int x = box.min.x; x < box.max.x; x++)
        across[x] = opacity * soft_edge(x, middle[0], half[0]);
    for (int z = box.min.z; z < box.max.z; z++) {
        float down = soft_edge(z, middle[1], half[1]);
        for (int x = box.min.x; x < box.max.x; x++)
            map->cover[z][x] = (uint8_t)max_int(map->cover[z][x], (int)(across[x] * down));
    }
    return box;
}

static region texels_under(const cloud_map *map, region land) {
    scene_box whole = {.centre = region_centre(land)};
    whole.half_size = glms_vec3_sub(cell_to_vec3(land.max), whole.centre);
    region box = {.max.y = 1};
    for (int i = 0; i < 2; i++) {
        float middle = map_axis_at(map->axes[i], whole.centre),
              reach = extent(map->axes[i].scale, &whole);
        box.min.axis[2 * i] = (int)clamp(middle - reach, 0, MOVING_MAP_SIDE) - 1;
        box.max.axis[2 * i] = (int)clamp(middle + reach, 0, MOVING_MAP_SIDE) + 2;
    }
    return box;
}

void cloud_map_draw(cloud_map *map, const islet_world *world, region land, const islet_frame *frame,
                    const light *lighting, vec3s eye) {
    /* A low light would stretch the shadows out of shape, so they fade first. */
    vec3s toward = lighting->key_direction;
    float opacity = CLOUD_OPACITY * smoothstep(0.17f, 0.35f, toward.y);
    map->is_used = frame->cloud_shadows && frame->clouds && frame->shadows && !frame->transparent &&
                   opacity > 0;
    map->shades_land = map->is_used && frame->wrap;
    if (!map->is_used)
        return;
    float texel = (frame->wrap ? 2 * TILED_CLOUD_REACH : 14 * world_span(world)) / MOVING_MAP_SIDE;
    map->texel = texel;
    for (int i = 0; i < 2; i++) {
        float middle = frame->wrap ? eye.raw[2 * i] : (float)world->size.axis[2 * i] / 2;
        vec3s scale = VEC3(i == 0, -toward.raw[2 * i] / toward.y, i == 1);
        map->axes[i] = (map_axis){glms_vec3_divs(scale, texel),
                                  MOVING_MAP_SIDE / 2.0f - roundf(middle / texel)};
    }
    /* From beneath, no cloud makes way for the eye. */
    scene_box puffs[CLOUD_COUNT * PUFFS_PER_CLOUD];
    int count = frame->wrap ? scenery_tiled_clouds(world, eye, frame->seconds, puffs)
                            : scenery_clouds(world, VEC3(0, 0, 0), frame->seconds, puffs);
    region over_land = texels_under(map, land);
    memset(map->cover, 0, sizeof map->cover);
    map->shadow_count = count / PUFFS_PER_CLOUD;
    for (int i = 0; i < map->shadow_count; i++) {
        region *texels = &map->shadows[i];
        *texels = (region){0};
        for (int n = 0; n < PUFFS_PER_CLOUD; n++)
            *texels =
                region_union(*texels, draw_puff(map, &puffs[i * PUFFS_PER_CLOUD + n], opacity));
        map->shades_land |= !region_is_empty(region_overlap(*texels, over_land));
    }
}

/* ---- The terrain's shadow on boxes ---- */

typedef struct corner_work {
    const islet_world *world;
    vec3s toward;
    scene_box *boxes;
    int count;
} corner_work;

enum { BOXES_PER_ITEM = 32 };

static bool is_in_shadow(const corner_work *work, vec3s point) {
    islet_hit blocker;
    return islet_world_cast(work->world, point.raw, work->toward.raw, INFINITY, &blocker);
}

/* The rays start a little inside, as a box may rest on the ground. A small box takes only one. */
static void shade_corners(void *context, int item, int worker) {
    (void)worker;
    const corner_work *work = context;
    for (int n = item * BOXES_PER_ITEM; n < min_int((item + 1) * BOXES_PER_ITEM, work->count);
         n++) {
        scene_box *box = &work->boxes[n];
        bool is_small = glms_vec3_max(box->half_size) < 0.5f;
        unsigned shaded = is_small && is_in_shadow(work, box->centre) ? 255 : 0;
        for (int i = 0; !is_small && i < 8; i++) {
            vec3s side = VEC3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
            vec3s corner = vec3_muladd(box->centre, glms_vec3_mul(box->half_size, side), 0.9f);
            shaded |= (unsigned)is_in_shadow(work, corner) << i;
        }
        box->shaded_corners = (float)shaded;
    }
}

/* ---- Boxes ---- */

static const float FINEST_BOX_TEXEL = 1.0f / 12;

static bool casts_shadow(const scene_box *box, vec3s eye, float pixel_angle) {
    float size = glms_vec3_norm(box->half_size), distance = glms_vec3_distance(box->centre, eye);
    return size < 1e5f && glms_vec3_min(box->half_size) > 0 && 2 * size > distance * pixel_angle;
}

static void draw_box(box_map *map, const vec3s basis[3], const scene_box *box) {
    float middle[2];
    int low[2], high[2];
    for (int i = 0; i < 2; i++) {
        float half = extent(map->axes[i].scale, box);
        middle[i] = map_axis_at(map->axes[i], box->centre);
        low[i] = max_int((int)ceilf(middle[i] - half), 1);
        high[i] = min_int((int)(middle[i] + half) + 1, (i == 0 ? map->width : map->height) - 1);
    }
    float centre = map_axis_at(map->axes[2], box->centre),
          scale = glms_vec3_norm(map->axes[2].scale);
    for (int y = low[1]; y < high[1]; y++)
        for (int x = low[0]; x < high[0]; x += LANES) {
            floats across = (to_floats(lane_numbers() + x) - middle[0]) * map->texel;
            floats enters = splat(-INFINITY), leaves = splat(INFINITY);
            for (int i = 0; i < 3; i++) {
                float inverse = 1 / (fabsf(basis[2].raw[i]) > 1e-6f ? basis[2].raw[i] : 1e-6f);
                floats level = -inverse * (basis[0].raw[i] * across +
                                           basis[1].raw[i] * ((float)y - middle[1]) * map->texel);
                enters = vmax(enters, level - box->half_size.raw[i] * fabsf(inverse));
                leaves = vmin(leaves, level + box->half_size.raw[i] * fabsf(inverse));
            }
            ints nearness = to_ints(vclamp(centre + leaves * scale, 1, UINT16_MAX));
            uint16_t *texels = &map->nearness[y * map->width + x];
            FOR_EACH_BIT (lane, lane_bits((enters < leaves) & (lane_numbers() + x < high[0])))
                texels[lane] = (uint16_t)max_int(texels[lane], nearness[lane]);
        }
}

void box_map_draw(box_map *map, const islet_world *world, const light *lighting, vec3s eye,
                  float pixel_angle, scene_box *boxes, int count) {
    enum { RIM = 2 };
    vec3s toward = lighting->key_direction;
    corner_work corners = {world, toward, boxes, count};
    parallel_for(world->engine->jobs, divide_up(count, BOXES_PER_ITEM), shade_corners, &corners);

    vec3s basis[3];
    light_space_basis(toward, basis);
    vec3s low = VEC3(INFINITY, INFINITY, INFINITY), high = glms_vec3_negate(low);
    for (const scene_box *box = boxes; box < boxes + count; box++)
        for (int i = 0; i < 3 && casts_shadow(box, eye, pixel_angle); i++) {
            float middle = glms_vec3_dot(basis[i], box->centre), half = extent(basis[i], box);
            low.raw[i] = min_float(low.raw[i], middle - half);
            high.raw[i] = max_float(high.raw[i], middle + half);
        }
    map->width = map->height = 0;
    if (!(low.x <= high.x))
        return;
    /* Texels double in size, and keep to one grid, so that a still box's shadow does not crawl. */
    vec3s sides = glms_vec3_sub(high, low);
    map->texel = FINEST_BOX_TEXEL;
    while (max_float(sides.x, sides.y) > map->texel * (MOVING_MAP_SIDE - 2 * RIM - 2))
        map->texel *= 2;
    for (int i = 0; i < 2; i++)
        map->axes[i] =
            (map_axis){glms_vec3_divs(basis[i], map->texel), RIM - floorf(low.raw[i] / map->texel)};
    float scale = (UINT16_MAX - 2) / (sides.z + 2);
    map->axes[2] = (map_axis){glms_vec3_scale(toward, scale), (1 - low.z) * scale};
    map->width = ((int)(sides.x / map->texel) + 2 * RIM + 2) & ~1; /* rows of whole words */
    map->height = (int)(sides.y / map->texel) + 2 * RIM + 2;
    memset(map->nearness, 0, (size_t)(map->width * (map->height + 1) + 2) * sizeof *map->nearness);
    for (const scene_box *box = boxes; box < boxes + count; box++)
        if (casts_shadow(box, eye, pixel_angle))
            draw_box(map, basis, box);
}
