/* A vector of paths: taking it from a queue, putting it on the next, and adding up its light. */
#pragma once

#include "render/photo/bvh_walk.inl"
#include "render/photo/sampler.inl"
#include "render/photo/wavefront.h"
#include "render/raytrace/compaction.inl"

/* A path's flags. Above them it counts its bounces. */
enum {
    PATH_DIFFUSED = 1,  /* by a matt surface: it is after light, and no longer shows a picture */
    PATH_REFLECTED = 2, /* by anything, so it no longer looks through to the backdrop */
    PATH_DIVING = 4,    /* under the sea, which has yet to tint it */
    PATH_OFF_SEA = 8,   /* which has just reflected it */
    PATH_BOUNCE = 16,
};

/* In place of a density, where no shadow ray has looked for the emitters that it may meet. */
static const float UNRIVALLED = 1e18f;

static const float TANK_INSET = 0.01f;

typedef struct paths {
    wide_vec3 origin, direction;
    ints medium;
    union {
        struct {
            wide_vec3 throughput;
            wide_vec3 last_normal; /* of the surface that it left */
            floats density;        /* with which its direction was chosen; 0 ignores emitters */
            floats sky_share; /* of a path off the sea, which mirrors the sky less than the land */
            words seed;
            words sample; /* radical_inverse() of its number, over its place in the wave */
            ints flags;
            ints backstop; /* the hit_kind at the end of its reach */
        };
        words fields[PATH_FIELDS];
    };
} paths;

ALWAYS_INLINE ints has_flag(const paths *path, int flag) {
    return (path->flags & flag) != 0;
}

/* Those that it has made off rough surfaces. */
ALWAYS_INLINE ints bounces_of(const paths *path) {
    return path->flags / PATH_BOUNCE;
}

ALWAYS_INLINE random_point path_random(const paths *path, uint32_t purpose) {
    return sobol_point(path->sample & 0xffff0000u, path->seed + purpose);
}

ALWAYS_INLINE ints pixel_of_path(const paths *path) {
    return (ints)path->sample & (TILE_PIXELS - 1);
}

/* Where in the wave's sums its light goes. */
ALWAYS_INLINE ints light_slot(const paths *path) {
    return vselect_ints(bounces_of(path) > 0, TILE_PIXELS + ((ints)path->sample & (WAVE_PATHS - 1)),
                        pixel_of_path(path));
}

/* Adds to `count` arrays that lie `stride` floats apart. Lanes may share a slot. */
ALWAYS_INLINE void add_at(float *sums, size_t stride, int count, ints mask, ints slots,
                          const floats *values) {
    if (all_lanes(slots == slots[0] + lane_numbers())) {
        for (int i = 0; i < count; i++) {
            float *to = sums + (size_t)i * stride + slots[0];
            store_floats(to, load_floats(to) + zero_unless(mask, values[i]));
        }
        return;
    }
    FOR_EACH_BIT (lane, lane_bits(mask))
        for (int i = 0; i < count; i++)
            sums[(size_t)i * stride + (size_t)slots[lane]] += values[i][lane];
}

/* The test leaves out NaN too, so that one bad path cannot spoil a pixel and all near it. */
ALWAYS_INLINE void add_light(wavefront *wave, ints mask, ints slots, wide_vec3 radiance) {
    add_at(wave->sums.light[0], LIGHT_SLOTS, 3, mask & (sum3(radiance) > 0), slots, radiance.axis);
}

ALWAYS_INLINE void add_to_planes(wavefront *wave, film_plane first, int count, ints mask,
                                 const paths *path, const floats *values) {
    add_at(wave->sums.planes[first], TILE_PIXELS, count, mask, pixel_of_path(path), values);
}

/* Light that has bounced more than once is held below a limit, or a rare path would leave a speck
 * that takes thousands of samples to fade. */
ALWAYS_INLINE wide_vec3 without_fireflies(const subject *seen, const paths *path,
                                          wide_vec3 radiance) {
    floats scale = 30 * seen->current.light.exposure / vmax(sum3(radiance), splat(1e-9f));
    return scale3(radiance, vselect((bounces_of(path) > 1) & (scale < 1), scale, splat(1)));
}

/* ---- The queue ---- */

/* All but its ray. Compilers copy a whole struct far more slowly than this. */
ALWAYS_INLINE void branch_off(paths *branch, const paths *path) {
    branch->medium = path->medium;
#pragma GCC unroll 16
    for (int i = 0; i < PATH_FIELDS; i++)
        branch->fields[i] = path->fields[i];
}

ALWAYS_INLINE void load_paths(const path_queue *queue, int first, paths *path) {
    path->origin = origins_of(&queue->rays.stream, first);
    path->direction = directions_of(&queue->rays.stream, first);
    path->medium = load_ints(&queue->rays.medium[first]);
#pragma GCC unroll 16
    for (int i = 0; i < PATH_FIELDS; i++)
        path->fields[i] = load_words(&queue->fields[i][first]);
}

/* Returns where the first went. */
ALWAYS_INLINE int append_rays(subject_rays *rays, compaction kept, wide_vec3 origin,
                              wide_vec3 direction, floats reach, ints medium) {
    int first = rays->stream.count;
    assert(first + kept.count <= STREAM_RAYS);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        store_compacted(&rays->stream.origin[i][first], kept, (words)origin.axis[i]);
        store_compacted(&rays->stream.direction[i][first], kept, (words)direction.axis[i]);
    }
    store_compacted(&rays->reach[first], kept, (words)reach);
    store_compacted(&rays->medium[first], kept, (words)medium);
    rays->stream.count += kept.count;
    return first;
}

/* When each comes down on a level plane; FAR_AWAY if never. */
ALWAYS_INLINE floats time_to_level(const paths *path, float height) {
    floats above = path->origin.y - height;
    return vselect((above > 0) & (path->direction.y < 0),
                   above / vmax(-path->direction.y, splat(1e-5f)), splat(FAR_AWAY));
}

/* Indoors the sea is a block of water, a little narrower than the world. */
ALWAYS_INLINE floats time_to_tank(const subject *seen, const paths *path) {
    vec3s size = cell_to_vec3(seen->world->size);
    bvh_box tank = {
        .low = VEC3(TANK_INSET, TANK_INSET, TANK_INSET),
        .high = VEC3(size.x - TANK_INSET, seen->current.light.sea_height, size.z - TANK_INSET)};
    bvh_rays rays = bvh_rays_from(path->origin, path->direction, splat(FAR_AWAY));
    floats enter;
    ints meets = meets_box(&rays, &tank, &enter);
    return vselect(meets & (enter > 0), enter, splat(FAR_AWAY));
}

/* A path need look no farther than the sea, the floor, or the depth at which the sea bed vanishes.
 */
ALWAYS_INLINE floats find_backstop(const subject *seen, paths *path) {
    const light *lighting = &seen->current.light;
    floats reach = seen->has_floor ? time_to_level(path, seen->floor_height) : splat(FAR_AWAY);
    path->backstop = vselect_ints(reach < FAR_AWAY, splat_int(HIT_FLOOR), splat_int(HIT_NOTHING));
    if (seen->world->sea_level == 0)
        return reach;
    floats sea =
        seen->is_outdoors ? time_to_level(path, lighting->sea_height) : time_to_tank(seen, path);
    ints is_nearer = (sea < reach) & (path->medium == AIR), is_diving = has_flag(path, PATH_DIVING);
    path->backstop = vselect_ints(is_nearer, splat_int(HIT_SEA), path->backstop) | is_diving;
    return vselect(is_diving, time_to_level(path, lighting->sea_height - 1 / lighting->turbidity),
                   vselect(is_nearer, sea, reach));
}

/* Queues the lanes of the mask for the next bounce. Only those of `sees_land` are traced. */
static void queue_paths(wavefront *wave, paths *path, ints mask, ints sees_land) {
    if (!any_lane(mask))
        return;
    floats reach = zero_unless(sees_land, find_backstop(wave->seen, path));
    path->backstop |= ~sees_land; /* HIT_NOTHING */
    compaction kept = compaction_for(mask);
    path->seed += SEED_STEP;
    int first =
        append_rays(&wave->next->rays, kept, path->origin, path->direction, reach, path->medium);
#pragma GCC unroll 16
    for (int i = 0; i < PATH_FIELDS; i++)
        store_compacted(&wave->next->fields[i][first], kept, path->fields[i]);
}
