/* Ray stream traversal. A pool of rays takes one step each, a vector at a time; those that end are
 * compacted away and new ones fill the gap, so lanes never idle and no branch depends on a ray.
 *
 * A step is to the next voxel if the ray's brick has anything ahead of it, and otherwise across the
 * cube that the leap map gives.
 *
 * Each ray is mirrored so that it runs up every axis. Voxel n of a mirrored axis becomes ~n, which
 * is negative, so a place shows by its signs how to undo that. */
#include "render/raytrace/stream.h"

#include "render/raytrace/compaction.inl"
#include "world/ray.h"

enum { POOL_RAYS = 224, POOL_ROOM = POOL_RAYS + MAX_LANES };

/* From the lowest bits up, a tag is the axis of the face that a ray last crossed, its number in the
 * stream, and its octant. */
enum { AXIS_BITS = 2, AXIS_MASK = 3, NUMBER_END = 16, OCTANT_SHIFT = 29 };

typedef union walking_rays {
    struct {
        floats origin[3], direction[3], end;
        ints at[3], tag;
    };
    words fields[11];
} walking_rays;

enum { FIELDS = sizeof(walking_rays) / sizeof(words) };

/* Where to look for each ray, and what is there. */
typedef struct brick_lookups {
    _Alignas(64) uint32_t chunks[POOL_ROOM]; /* an offset in the map's lookups */
    uint32_t bricks[POOL_ROOM];              /* these two index the arrays of a chunk_lookup */
    uint32_t leaps[POOL_ROOM];
    uint32_t voxels[POOL_ROOM];  /* and this one the map's `ahead` */
    uint8_t found[POOL_ROOM][4]; /* the leap; whether it may be taken; whether the voxel is solid */
} brick_lookups;

typedef struct stream_traversal {
    _Alignas(64) uint32_t pool[FIELDS][POOL_ROOM];
    brick_lookups lookups;
    uint32_t hits[2][POOL_ROOM]; /* of this step: x and z; then the tag and y */
    int count, hit_count;
    cell size, chunk_grid;
} stream_traversal;

ALWAYS_INLINE walking_rays rays_in_pool(const stream_traversal *walk, int first) {
    walking_rays rays;
#pragma GCC unroll 16
    for (int i = 0; i < FIELDS; i++)
        rays.fields[i] = load_words(&walk->pool[i][first]);
    return rays;
}

/* Returns where the next go. */
ALWAYS_INLINE int keep_rays(stream_traversal *walk, int first, const walking_rays *rays,
                            ints mask) {
    compaction kept = compaction_for(mask);
#pragma GCC unroll 16
    for (int i = 0; i < FIELDS; i++)
        store_compacted(&walk->pool[i][first], kept, rays->fields[i]);
    return first + kept.count;
}

/* Undoes the mirroring. */
ALWAYS_INLINE ints unmirrored(ints at) {
    return at ^ at >> 31;
}

ALWAYS_INLINE floats mirrored_by(ints mask, floats value) {
    return (floats)((ints)value ^ (mask & INT32_MIN));
}

/* Moves a vector of the stream's rays up to the world's box, and adds those that meet it. */
ALWAYS_INLINE void admit(stream_traversal *walk, ray_stream *stream, int first) {
    ints number = lane_numbers() + first, axis = splat_int(AXIS_INSIDE), lows[3];
    walking_rays rays = {.end = vmin(splat(RAY_NEVER / 4), load_floats(&stream->time[first]))};
    floats enter = splat(0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats direction = load_floats(&stream->direction[i][first]);
        ints backward = direction < 0;
        rays.origin[i] = mirrored_by(backward, load_floats(&stream->origin[i][first]));
        rays.direction[i] = vmax(splat(RAY_TINY), vabs(direction));
        rays.tag |= backward & (int32_t)(1u << (OCTANT_SHIFT + i));
        lows[i] = backward & -walk->size.axis[i];
        floats near = (to_floats(lows[i]) - rays.origin[i]) / rays.direction[i];
        floats far = (to_floats(lows[i] + walk->size.axis[i]) - rays.origin[i]) / rays.direction[i];
        axis = vselect_ints(near > enter, splat_int(i), axis);
        enter = vmax(near, enter);
        rays.end = vmin(rays.end, far);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ints layer = vfloor_to_ints(rays.origin[i] + rays.direction[i] * enter);
        rays.at[i] = vmin_ints(vmax_ints(layer, lows[i]), lows[i] + (walk->size.axis[i] - 1));
    }
    rays.tag |= number << AXIS_BITS | axis;
    store_words(&stream->axis[first], (words)splat_int(-1));
    walk->count =
        keep_rays(walk, walk->count, &rays, (enter < rays.end) & (number < stream->count));
}

ALWAYS_INLINE void address_bricks(stream_traversal *walk, int first) {
    walking_rays rays = rays_in_pool(walk, first);
    ints x = unmirrored(rays.at[0]), y = unmirrored(rays.at[1]), z = unmirrored(rays.at[2]);
    ints octant = (ints)((words)rays.tag >> OCTANT_SHIFT);
    ints chunk_index = ((y >> 5) * walk->chunk_grid.z + (z >> 5)) * walk->chunk_grid.x + (x >> 5);
    /* chunk_octant(), and child_number() at levels 1 and 0. */
    ints eighth = (x & 16) >> 2 | (z & 16) >> 1 | (y & 16);
    ints brick = eighth << 4 | (x & 12) >> 2 | (z & 12) | (y & 12) << 2;
    ints in_brick = (x & 3) | (z & 3) << 2 | (y & 3) << 4;
    brick_lookups *lookups = &walk->lookups;
    store_words(&lookups->chunks[first], (words)(chunk_index * (int)sizeof(chunk_lookup)));
    store_words(&lookups->bricks[first], (words)brick);
    store_words(&lookups->leaps[first], (words)(brick * OCTANTS + octant));
    store_words(&lookups->voxels[first], (words)(octant * 64 + in_brick));
}

/* The one part that goes a ray at a time, as no vector unit loads any faster. */
ALWAYS_INLINE void read_bricks(const leap_map *map, brick_lookups *lookups, size_t count) {
    const char *chunks = (const char *)map->lookups;
#pragma GCC unroll 4
    for (size_t n = 0; n < count; n++) {
        const chunk_lookup *part = (const chunk_lookup *)(chunks + lookups->chunks[n]);
        uint64_t brick = part->bricks[lookups->bricks[n]];
        uint32_t place = lookups->voxels[n];
        volatile uint8_t *found = lookups->found[n]; /* three stores are quicker than packing */
        found[0] = part->leaps[lookups->leaps[n]];
        found[1] = (brick & map->ahead[place]) == 0;
        found[2] = (uint8_t)(brick >> (place & 63));
    }
}

/* Moves each ray into the first voxel past a cube. Only one axis leaves the cube, whatever rounding
 * says of the others, and none goes back. Returns the time. */
ALWAYS_INLINE floats leap(walking_rays *rays, ints found, cell size) {
    ints may_leap = (ints)((words)found << 23) >> 31, length = found & 255 & may_leap;
    ints to_brick_end = may_leap & 3, to_limit = length | CHUNK_MASK;
    ints last[3];
    floats times[3];
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        last[i] = vmin_ints((rays->at[i] | to_brick_end) + length, rays->at[i] | to_limit);
        times[i] = (to_floats(last[i] + 1) - rays->origin[i]) / rays->direction[i];
    }
    floats time = vmin(times[0], vmin(times[1], times[2]));
    ints leaves[3] = {times[0] == time};
    leaves[1] = ~leaves[0] & (times[1] == time);
    leaves[2] = ~(leaves[0] | leaves[1]);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        ints layer = vfloor_to_ints(rays->origin[i] + rays->direction[i] * time);
        layer = vmin_ints(vmax_ints(layer, rays->at[i]), last[i]);
        layer = vselect_ints(leaves[i], last[i] + 1, layer);
        rays->at[i] = vmin_ints(layer, splat_int(size.axis[i] - 1));
    }
    rays->tag = (rays->tag & ~AXIS_MASK) | (leaves[1] & 1) | (leaves[2] & 2);
    return time;
}

ALWAYS_INLINE void step_rays(stream_traversal *walk) {
    int count = walk->count, kept = 0, hit_count = 0;
    cell size = walk->size;
    for (int first = 0; first < count; first += LANES) {
        walking_rays rays = rays_in_pool(walk, first);
        ints found = load_ints(walk->lookups.found[first]), live = lane_numbers() < count - first;
        ints solid = (ints)((words)found << 15) >> 31;
        compaction hits = compaction_for(live & solid);
        store_compacted(&walk->hits[0][hit_count], hits,
                        (words)unmirrored(rays.at[0]) | (words)unmirrored(rays.at[2]) << 16);
        store_compacted(&walk->hits[1][hit_count], hits,
                        ((words)rays.tag & 0xffff) | (words)unmirrored(rays.at[1]) << NUMBER_END);
        hit_count += hits.count;
        floats time = leap(&rays, found, size);
        kept = keep_rays(walk, kept, &rays, live & ~solid & (time < rays.end));
    }
    walk->count = kept;
    walk->hit_count = hit_count;
}

ALWAYS_INLINE void record_hits(const stream_traversal *walk, ray_stream *stream) {
    for (int n = 0, count = walk->hit_count; n < count; n++) {
        uint32_t across = walk->hits[0][n], rest = walk->hits[1][n];
        uint32_t number = (rest & 0xffff) >> AXIS_BITS;
        stream->at[0][number] = (int32_t)(across & 0xffff);
        stream->at[1][number] = (int32_t)(rest >> NUMBER_END);
        stream->at[2][number] = (int32_t)(across >> 16);
        stream->axis[number] = (int32_t)(rest & AXIS_MASK);
    }
}

ALWAYS_INLINE void time_hits(ray_stream *stream, int first) {
    ints axis = load_ints(&stream->axis[first]);
    floats gap = splat(0), speed = splat(1);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        floats direction = load_floats(&stream->direction[i][first]);
        floats plane = to_floats(load_ints(&stream->at[i][first]) - (direction < 0));
        gap = vselect(axis == i, plane - load_floats(&stream->origin[i][first]), gap);
        speed = vselect(axis == i, direction, speed);
    }
    store_where(&stream->time[first], axis >= 0, (words)(gap / speed));
}

void KERNEL(trace_stream)(const leap_map *map, ray_stream *stream) {
    assert(stream->count <= STREAM_RAYS);
    stream_traversal walk;
    walk.count = 0;
    walk.size = map->changes.world->size;
    walk.chunk_grid = map->changes.world->grid;
    for (int next = 0; next < stream->count || walk.count > 0;) {
        for (; next < stream->count && walk.count + LANES <= POOL_RAYS; next += LANES)
            admit(&walk, stream, next);
        for (int i = 0; i < FIELDS; i++) /* so that the last vector's spare lanes hold numbers */
            store_words(&walk.pool[i][walk.count], (words){0});
        for (int first = 0; first < walk.count; first += LANES)
            address_bricks(&walk, first);
        read_bricks(map, &walk.lookups, (size_t)walk.count);
        step_rays(&walk);
        record_hits(&walk, stream);
    }
    for (int first = 0; first < stream->count; first += LANES)
        time_hits(stream, first);
}
