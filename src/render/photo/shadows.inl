/* Shadow rays. Each carries the light that it will add to a pixel if nothing is in its way. Glass
 * tints it but does not bend it, which stands for caustics. */
#pragma once

#include "render/photo/glass.h"
#include "render/photo/paths.inl"
#include "render/photo/surface.inl"

enum { SHADOWS_AT_ONCE = 1024, MAX_PANES = 32 };

/* A smooth lamp is sampled as its voxels, so its own surface may come this much sooner. */
static const float SMOOTH_LAMP_SLACK = 2.5f;

typedef struct shadow_rays {
    wide_vec3 origin, direction;
    floats reach;
    ints medium;
    union {
        struct {
            wide_vec3 radiance;
            floats weight; /* dropped in glass, where no path will count the same light */
            ints slot;
        };
        words fields[SHADOW_FIELDS];
    };
} shadow_rays;

ALWAYS_INLINE void append_shadows(shadow_queue *queue, const shadow_rays *rays, ints mask) {
    compaction kept = compaction_for(mask);
    int first =
        append_rays(&queue->rays, kept, rays->origin, rays->direction, rays->reach, rays->medium);
#pragma GCC unroll 8
    for (int i = 0; i < SHADOW_FIELDS; i++)
        store_compacted(&queue->fields[i][first], kept, rays->fields[i]);
}

ALWAYS_INLINE void load_shadows(const shadow_queue *queue, int first, shadow_rays *rays) {
    rays->origin = origins_of(&queue->rays.stream, first);
    rays->direction = directions_of(&queue->rays.stream, first);
    rays->reach = load_floats(&queue->rays.reach[first]);
    rays->medium = load_ints(&queue->rays.medium[first]);
#pragma GCC unroll 8
    for (int i = 0; i < SHADOW_FIELDS; i++)
        rays->fields[i] = load_words(&queue->fields[i][first]);
}

ALWAYS_INLINE void arrive(wavefront *wave, bool is_to_key, const shadow_rays *rays, ints mask) {
    const subject *seen = wave->seen;
    floats weight = rays->weight;
    if (is_to_key && seen->current.frame.cloud_shadows && seen->clouds.nodes.count > 0) {
        bvh_rays upward =
            bvh_rays_from(rays->origin, rays->direction, zero_unless(mask, rays->reach));
        find_boxes(&seen->clouds, &upward);
        weight = vselect(upward.found[0] >= 0, weight * (1 - CLOUD_OPACITY), weight);
    }
    add_light(wave, mask, rays->slot, scale3(rays->radiance, weight));
}

/* Moves the rays of the mask into the glass or the air that they have met. */
static void pass_through(const palette *colours, const surface *hit, ints mask, shadow_rays *rays) {
    FOR_EACH_BIT (lane, lane_bits(mask)) {
        voxel left = (voxel)rays->medium[lane], entered = (voxel)hit->entry[lane];
        vec3s share = left == AIR ? glass_transmittance(colours, entered, GLASS_SKIN_DEPTH)
                                  : glass_transmittance(colours, left, hit->time[lane]);
        if (left == AIR)
            share = glms_vec3_scale(share, 1 - glass_cloudiness(colours->finishes[entered]));
        if (left == AIR || entered == AIR)
            share = glms_vec3_scale(share, 0.96f); /* the rest is reflected */
        set_lane(&rays->radiance, lane, glms_vec3_mul(lane_of(&rays->radiance, lane), share));
    }
    rays->origin = muladd3(hit->position, hit->facing, splat(-FLAT_GAP));
    rays->reach -= hit->time;
    rays->medium = hit->entry;
    rays->weight = splat(1);
}

/* On a smooth surface a ray aims at a voxel's face, so for its last stretch it goes by the voxels,
 * and not by the emitter's own triangles. `is_clear` is for those that have met no triangle. */
static ints reach_smooth_lamps(const islet_world *world, const shadow_rays *rays,
                               const surface *hit, ints is_clear) {
    floats start = rays->reach - SMOOTH_LAMP_SLACK;
    ints arrives = is_clear | ((FINISH_OF(hit->finish, glow) > 0) & (hit->time > start));
    start = vmax(start, splat(1)); /* it may have set out from within a voxel */
    wide_vec3 from = muladd3(rays->origin, rays->direction, start);
    FOR_EACH_BIT (lane, lane_bits(arrives & (start < rays->reach))) {
        vec3s origin = lane_of(&from, lane), direction = lane_of(&rays->direction, lane);
        islet_hit blocker;
        if (islet_world_cast(world, origin.raw, direction.raw, rays->reach[lane] - start[lane],
                             &blocker)) {
            cell at = cell_from(blocker.voxel);
            arrives[lane] = -(world_finish(world, at).glass > 0);
        }
    }
    return arrives;
}

/* Those that stop at glass are queued again, in place: they never overtake the reading. */
static void trace_shadows_once(wavefront *wave, shadow_queue *queue) {
    const subject *seen = wave->seen;
    const palette *colours = &seen->world->palette;
    ray_stream *stream = &queue->rays.stream;
    bool meets_own_lamp = !queue->is_to_key && seen->triangles;
    bool reads_surfaces = colours->strongest.glass > 0 || meets_own_lamp;
    KERNEL(intersect)(seen, &queue->rays);
    if (reads_surfaces)
        KERNEL(find_entries)(seen, &queue->rays);
    int count = stream->count, kept = 0;
    for (int first = 0; first < count; first += LANES) {
        shadow_rays rays;
        surface hit;
        stream->count = count;
        load_shadows(queue, first, &rays);
        load_hits(&queue->rays, first, &hit);
        ints arrives = (hit.kind == HIT_NOTHING) & (lane_numbers() < count - first);
        if (!reads_surfaces || !any_lane(hit.kind != HIT_NOTHING)) {
            arrive(wave, queue->is_to_key, &rays, arrives);
            continue;
        }
        read_surface(seen, rays.origin, rays.direction, rays.medium, &hit);
        if (meets_own_lamp)
            arrives = reach_smooth_lamps(seen->world, &rays, &hit, arrives);
        arrive(wave, queue->is_to_key, &rays, arrives);
        ints goes_on = hit.is_clear & ~arrives;
        pass_through(colours, &hit, goes_on, &rays);
        stream->count = kept;
        append_shadows(queue, &rays, goes_on);
        kept = stream->count;
    }
    stream->count = kept;
}

static void trace_shadows(wavefront *wave, shadow_queue *queue) {
    for (int i = 0; i < 2 * MAX_PANES && queue->rays.stream.count > 0; i++)
        trace_shadows_once(wave, queue);
    queue->rays.stream.count = 0;
}

static void queue_shadows(wavefront *wave, shadow_queue *queue, const shadow_rays *rays,
                          ints mask) {
    mask &= sum3(rays->radiance) > 0;
    if (!wave->seen->current.frame.shadows) {
        add_light(wave, mask, rays->slot, scale3(rays->radiance, rays->weight));
        return;
    }
    append_shadows(queue, rays, mask);
    if (queue->rays.stream.count >= SHADOWS_AT_ONCE)
        trace_shadows(wave, queue);
}

/* From where the paths are, with no direction or light as yet. */
ALWAYS_INLINE void start_shadows(shadow_rays *rays, const paths *path, wide_vec3 origin) {
    rays->origin = origin;
    rays->reach = splat(FAR_AWAY);
    rays->medium = path->medium;
    rays->weight = splat(1);
    rays->slot = light_slot(path);
}

/* Toward somewhere on the key light's disc. */
ALWAYS_INLINE wide_vec3 toward_key(const subject *seen, const paths *path) {
    wide_basis axes = basis_round(splat3(seen->current.light.key_direction));
    wide_vec3 local = scale3(in_disc(path_random(path, FOR_KEY)), splat(seen->key_radius));
    local.z = vsqrt(1 - dot3(local, local));
    return from_basis(&axes, local);
}

/* Adds light that is there only if the key light reaches a point. */
static void add_if_sunlit(wavefront *wave, const paths *path, ints mask, wide_vec3 point,
                          wide_vec3 radiance) {
    shadow_rays rays;
    start_shadows(&rays, path, point);
    rays.direction = toward_key(wave->seen, path);
    rays.radiance = mul3(path->throughput, radiance);
    queue_shadows(wave, &wave->key_shadows, &rays, mask);
}
