/* Sends a stream of rays to each kind of geometry in turn: voxels as a stream, triangles and boxes
 * by the vector, and the inside of glass singly. */
#include "render/photo/intersect.h"

#include "render/photo/bvh_walk.inl"
#include "render/photo/vectors.inl"

/* ---- Triangles ---- */

typedef struct chunk_visit {
    const smooth_chunk *part;
    int32_t index;
} chunk_visit;

/* Möller and Trumbore's test, with a margin so that no ray slips between two triangles. */
ALWAYS_INLINE ints meets_triangle(const bvh_rays *rays, const smooth_chunk *part, uint32_t number,
                                  floats *time) {
    const float margin = 1e-3f;
    const uint32_t *corners = part->triangles[number].corners;
    wide_vec3 first = splat3(vec3_from(part->vertices[corners[0]].position));
    wide_vec3 one = sub3(splat3(vec3_from(part->vertices[corners[1]].position)), first);
    wide_vec3 other = sub3(splat3(vec3_from(part->vertices[corners[2]].position)), first);
    wide_vec3 offset = sub3(rays->origin, first);
    wide_vec3 p = cross3(rays->direction, other), q = cross3(offset, one);
    floats scale = 1 / dot3(one, p);
    floats u = dot3(offset, p) * scale, v = dot3(rays->direction, q) * scale;
    *time = dot3(other, q) * scale;
    return (u > -margin) & (v > -margin) & (u + v < 1 + margin) & (*time > 0) &
           (*time < rays->time);
}

ALWAYS_INLINE void visit_triangles(const void *context, const bvh_box *leaf, ints mask,
                                   floats enter, bvh_rays *rays) {
    (void)enter;
    const chunk_visit *visit = context;
    for (uint32_t n = bvh_first(leaf); n < bvh_first(leaf) + bvh_count(leaf); n++) {
        floats time;
        ints hit = mask & meets_triangle(rays, visit->part, n, &time);
        rays->time = vselect(hit, time, rays->time);
        rays->found[0] = vselect_ints(hit, splat_int(visit->index), rays->found[0]);
        rays->found[1] = vselect_ints(hit, splat_int((int32_t)n), rays->found[1]);
    }
}

ALWAYS_INLINE void visit_chunk(const void *context, const bvh_box *leaf, ints mask, floats enter,
                               bvh_rays *rays) {
    (void)mask, (void)enter;
    const triangle_tree *tree = context;
    uint32_t index = tree->chunks.items.items[bvh_first(leaf)].link;
    chunk_visit visit = {&tree->mesh->chunks[index], (int32_t)index};
    bvh_walk(tree->chunk_nodes[index], rays, visit_triangles, &visit);
}

ALWAYS_INLINE bvh_rays rays_at(const ray_stream *stream, int first) {
    ints live = lane_numbers() < stream->count - first;
    return bvh_rays_from(origins_of(stream, first), directions_of(stream, first),
                         zero_unless(live, load_floats(&stream->time[first])));
}

ALWAYS_INLINE void store_hits(ray_stream *stream, int first, const bvh_rays *rays, hit_kind kind) {
    ints hit = rays->found[0] >= 0;
    store_where(&stream->time[first], hit, (words)rays->time);
    store_where(&stream->at[0][first], hit, (words)rays->found[0]);
    store_where(&stream->at[1][first], hit, (words)rays->found[1]);
    store_where(&stream->axis[first], hit, (words)splat_int(kind));
}

static void trace_triangles(const triangle_tree *tree, ray_stream *stream) {
    for (int first = 0; first < stream->count; first += LANES) {
        bvh_rays rays = rays_at(stream, first);
        if (tree->chunks.nodes.count > 0)
            bvh_walk(tree->chunks.nodes.items, &rays, visit_chunk, tree);
        store_words(&stream->axis[first], (words)splat_int(HIT_NOTHING));
        store_hits(stream, first, &rays, HIT_TRIANGLE);
    }
}

static void trace_boxes(const bvh *boxes, ray_stream *stream) {
    for (int first = 0; first < stream->count; first += LANES) {
        bvh_rays rays = rays_at(stream, first);
        find_boxes(boxes, &rays);
        store_hits(stream, first, &rays, HIT_BOX);
    }
}

/* ---- Inside glass ---- */

typedef struct glass_walk {
    const islet_world *world;
    voxel medium;
    bool is_smooth; /* then only a triangle leads out to the air */
} glass_walk;

/* For ray_walk(), to which the medium is empty space. */
static inline int medium_side(const void *context, cell at) {
    const glass_walk *walk = context;
    const chunk *part = world_chunk(walk->world, chunk_holding(at));
    voxel here = chunk_get(part, at.x & CHUNK_MASK, at.y & CHUNK_MASK, at.z & CHUNK_MASK);
    if (here != walk->medium && !(walk->is_smooth && here == AIR))
        return 0;
    return part->cells ? 1 : CHUNK_SIDE;
}

/* Where glass runs up to the world's side, the voxel of air beyond that. */
static ray_hit leaving_world(const ray *line, cell size) {
    ray_hit hit = {.time = INFINITY};
    for (int i = 0; i < 3; i++) {
        float time = ray_leaves(line, i, 0, size.axis[i]);
        if (time < hit.time)
            hit = (ray_hit){.axis = i, .time = max_float(time, 0)};
    }
    for (int i = 0; i < 3; i++) {
        int layer = floor_to_int(line->origin[i] + line->direction[i] * hit.time);
        hit.at.axis[i] = clamp_int(layer, 0, size.axis[i] - 1);
    }
    hit.at.axis[hit.axis] = line->inverse[hit.axis] < 0 ? -1 : size.axis[hit.axis];
    return hit;
}

static void trace_in_glass(const subject *seen, subject_rays *rays, int n) {
    ray_stream *stream = &rays->stream;
    float origin[3], direction[3];
    for (int i = 0; i < 3; i++) {
        origin[i] = stream->origin[i][n];
        direction[i] = stream->direction[i][n];
    }
    glass_walk walk = {seen->world, (voxel)rays->medium[n], seen->triangles != NULL};
    if (!walk.is_smooth)
        stream->time[n] = rays->reach[n];
    ray line = ray_from(origin, direction);
    ray_hit hit;
    if (!ray_walk(&line, seen->world->size, stream->time[n], medium_side, &walk, &hit)) {
        if (walk.is_smooth)
            return;
        hit = leaving_world(&line, seen->world->size);
    }
    if (hit.time >= stream->time[n])
        return;
    stream->time[n] = hit.time;
    stream->axis[n] = hit.axis;
    for (int i = 0; i < 3; i++)
        stream->at[i][n] = hit.at.axis[i];
}

void KERNEL(intersect)(const subject *seen, subject_rays *rays) {
    ray_stream *stream = &rays->stream;
    for (int first = 0; first < stream->count; first += LANES) {
        ints is_traced = seen->triangles ? splat_int(-1) : load_ints(&rays->medium[first]) == AIR;
        store_floats(&stream->time[first],
                     zero_unless(is_traced, load_floats(&rays->reach[first])));
    }
    if (seen->triangles)
        trace_triangles(seen->triangles, stream);
    else
        KERNEL(trace_stream)(seen->current.scene->tree, stream);
    for (int n = 0; seen->world->palette.strongest.glass > 0 && n < stream->count; n++)
        if (rays->medium[n] != AIR)
            trace_in_glass(seen, rays, n);
    if (seen->boxes.nodes.count > 0)
        trace_boxes(&seen->boxes, stream);
}
